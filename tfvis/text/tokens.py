"""Tokenizers, by version. A model reads text with the one that it was trained with."""

import unicodedata
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import regex

from tfvis.errors import TfvisError
from tfvis.text.rewrites import MARKUP, SPELLING, Mapped, Rewrite

MAX_TOKENS = 10_000
MAX_CHARACTERS = 200_000

_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ´`", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("–—―", "--")
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("\u200b\x1c\x1d\x1e\x1f", " ")
    | dict.fromkeys("\u00ad\u200e\u200f\u2060\ufeff", "")
)
_AUXILIARY = r"(?:do|does|did|is|was|are|were|could|would|should|has|have|had|ai|ca|wo)"
_TOKEN = regex.compile(
    rf"""
      -[lr]rb- | \\[/*]                     # SST's brackets and escapes
    | \b{_AUXILIARY}(?=nt\b) | (?<=\b{_AUXILIARY})nt\b
    | \bcan(?=not\b)
    | \w+?(?=n't\b) | n't\b
    | '(?:s|re|ve|ll|d|m)\b
    | \d+(?:[.,]\d+)+
    | \w+
    | '' | \.{{2,}} | -{{2,}}
    | (?=\S)\X                              # an emoji of several code points is one token
    """,
    regex.VERBOSE,
)
_SPELLINGS = {"-lrb-": "(", "-rrb-": ")", "\\/": "/", "\\*": "*", "''": '"', "nt": "n't"}


class Token(NamedTuple):
    """What the model sees, and where it stands in the text as typed."""

    form: str
    start: int
    end: int


@dataclass(frozen=True)
class Tokenizer:
    """A checkpoint records its version. Other rules need another, and these must stay."""

    version: int
    before: tuple[Rewrite, ...] = ()  # of the text as typed
    after: tuple[Rewrite, ...] = ()  # once it is in lower case, with plain quotes

    def split(self, text: str) -> list[str]:
        """Lower-case tokens, with clitics split off as in SST: can't gives ca, n't."""
        return [token.form for token in self.locate(text)]

    def locate(self, text: str) -> list[Token]:
        if len(text) > MAX_CHARACTERS:
            raise TfvisError(
                f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,} "
                f"characters and {MAX_TOKENS:,} tokens."
            )
        plain = _normalise(Mapped(text).rewritten(self.before)).rewritten(self.after)
        matches = list(islice(_TOKEN.finditer(plain.text), MAX_TOKENS + 1))
        if len(matches) > MAX_TOKENS:
            raise TfvisError(f"The text is over the limit of {MAX_TOKENS:,} tokens.")
        return [Token(_spell(match[0]), *plain.as_typed(*match.span())) for match in matches]


TOKENIZERS = {1: Tokenizer(1), 2: Tokenizer(2, before=MARKUP, after=SPELLING)}
LATEST_TOKENIZER = TOKENIZERS[max(TOKENIZERS)]


def is_word(token: str) -> bool:
    return any(character.isalnum() for character in token)


def _spell(form: str) -> str:
    if form.startswith(".."):
        return "..."
    if form.startswith("--"):
        return "--"
    return _SPELLINGS.get(form, form)


def _normalise(source: Mapped) -> Mapped:
    if source.text.isascii():
        return Mapped(source.text.lower().translate(_PLAIN_FORMS), source.spans)
    pieces: list[str] = []
    spans: list[tuple[int, int]] = []
    for cluster in regex.finditer(r"\X", source.text):
        # Quotes go first, since NFKC turns an acute accent into a space and a combining mark.
        piece = unicodedata.normalize("NFKC", cluster[0].translate(_PLAIN_FORMS))
        piece = piece.casefold().translate(_PLAIN_FORMS)
        pieces.append(piece)
        spans += [source.as_typed(*cluster.span())] * len(piece)
    return Mapped("".join(pieces), spans)
