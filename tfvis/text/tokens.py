"""Tokenizers, by version. A model reads text with the one that it was trained with."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import regex

from tfvis.errors import TfvisError
from tfvis.text.ignoring import Phrases
from tfvis.text.rewrites import HASTY_TYPING, MARKUP, TYPING, Mapped, Rewrite
from tfvis.text.speller import Speller
from tfvis.text.vocabulary import Token as Token
from tfvis.text.vocabulary import Vocabulary

MAX_TOKENS = 10_000
MAX_CHARACTERS = 200_000

_TOKEN_RULES = r"""
      [a-z]++(?![\w'])(?<!nt)(?<!not)       # only for speed: a word that no rule below would cut
    | -[lr]rb- | \\[/*]                     # SST's brackets and escapes
    | \b(?:do|does|did|is|was|are|were|could|would|should|has|have|had|ai|ca|wo)(?=nt\b)
    | \bcan(?=not\b)
    | \w+?(?=n't\b) | n't\b
    | '(?:s|re|ve|ll|d|m)\b
    | \d+(?:[.,]\d+)+
    | \w+
    | '' | \.{2,} | -{2,}
"""
# An emoji of several code points is one token. Only `regex` knows that, but `re` is faster.
_TOKEN = regex.compile(rf"(?=\S)(?:{_TOKEN_RULES} | \X)", regex.VERBOSE)
_ASCII_TOKEN = re.compile(rf"\s*+({_TOKEN_RULES} | .)", re.VERBOSE | re.ASCII)
_SPELLINGS = {"-lrb-": "(", "-rrb-": ")", "\\/": "/", "\\*": "*", "''": '"', "nt": "n't"}
_LONG_MARKS = {"..": "...", "--": "--"}


@dataclass(frozen=True)
class Tokenizer:
    """A checkpoint records its version. Other rules need another, and these must stay."""

    version: int
    before: tuple[Rewrite, ...] = field(default=(), repr=False)  # of the text as typed
    after: tuple[Rewrite, ...] = field(default=(), repr=False)  # once it is in its plain form
    forgives_spelling: bool = False
    ignored: tuple[str, ...] = ()
    phrases: Phrases | None = field(default=None, repr=False, compare=False)  # `ignored`, cut up
    speller: Speller | None = field(default=None, repr=False)

    def with_words(self, vocabulary: Vocabulary | None) -> "Tokenizer":
        """From version 3 on, it reads a misspelt word as one of these. With None, it does not."""
        if not self.forgives_spelling or (vocabulary is None and self.speller is None):
            return self
        return replace(self, speller=None if vocabulary is None else Speller(vocabulary))

    def ignoring(self, phrases: str | Iterable[str]) -> "Tokenizer":
        """It also takes these out of every text. In a phrase, "…" stands for a few words."""
        listed = [phrases] if isinstance(phrases, str) else list(phrases)
        for phrase in listed:
            if not isinstance(phrase, str) or set(self._forms_of(phrase)) <= {"..."}:
                raise TfvisError(f"A phrase to ignore must be text with a word, not {phrase!r}.")
        if not listed:
            return self
        tidy = (" ".join(phrase.split()) for phrase in listed)
        ignored = tuple(dict.fromkeys([*self.ignored, *tidy]))
        cut = Phrases(map(self._forms_of, ignored))
        return replace(self, ignored=ignored, phrases=cut)

    def split(self, text: str) -> list[str]:
        """The words to look up: lower case, with clitics split off as in SST (ca, n't)."""
        return self.corrected(text)[0]

    def corrected(self, text: str) -> tuple[list[str], Sequence[Token]]:
        """`split`'s words, and the tokens whose spelling it corrected."""
        plain, pieces = self._cut(text)
        forms = _forms(plain, pieces)
        if self.speller and self.speller.may_correct(forms):
            tokens = self._tokens(text, plain, pieces, forms)
            return [each.read_as for each in tokens], [each for each in tokens if each.correction]
        return [forms[index] for index in self.phrases.kept(forms)] if self.phrases else forms, ()

    def locate(self, text: str) -> list[Token]:
        """A token for each of `split`'s words."""
        plain, pieces = self._cut(text)
        return self._tokens(text, plain, pieces, _forms(plain, pieces))

    def _forms_of(self, phrase: str) -> list[str]:
        return _forms(*self._cut(phrase))

    def _cut(self, text: str) -> tuple[Mapped, list[str]]:
        if len(text) > MAX_CHARACTERS:
            raise TfvisError(
                f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,} "
                f"characters and {MAX_TOKENS:,} tokens."
            )
        plain = Mapped(text).rewritten(self.before).normalised().rewritten(self.after)
        if plain.text.isascii():
            pieces = _ASCII_TOKEN.findall(plain.text.rstrip())
        else:
            pieces = _TOKEN.findall(plain.text)
        if len(pieces) > MAX_TOKENS:
            raise TfvisError(f"The text is over the limit of {MAX_TOKENS:,} tokens.")
        return plain, pieces

    def _tokens(self, text: str, plain: Mapped, pieces: list[str], forms: list[str]) -> list[Token]:
        tokens, end, find = [], 0, plain.text.find
        for piece, form in zip(pieces, forms, strict=True):
            start = find(piece, end)  # only spaces lie between two pieces
            end = start + len(piece)
            # Token(...) would take twice as long, and this loop is much of `explain`.
            tokens.append(tuple.__new__(Token, (form, start, end, None)))
        if plain.origins:
            tokens = [Token(form, *plain.as_typed(start, end)) for form, start, end, _ in tokens]
        if self.phrases:
            kept = self.phrases.kept(forms)
            tokens, forms = [tokens[index] for index in kept], [forms[index] for index in kept]
        if self.speller and self.speller.may_correct(forms):
            for index, word in self.speller.corrections(text, tokens).items():
                tokens[index] = tokens[index]._replace(correction=word)
        return tokens


TOKENIZERS = {
    1: Tokenizer(1),
    2: Tokenizer(2, before=MARKUP, after=TYPING),
    3: Tokenizer(3, before=MARKUP, after=TYPING + HASTY_TYPING, forgives_spelling=True),
}
LATEST_TOKENIZER = TOKENIZERS[max(TOKENIZERS)]


def is_word(token: str) -> bool:
    return token.isalnum() or any(character.isalnum() for character in token)


def _forms(plain: Mapped, pieces: list[str]) -> list[str]:
    """One spelling for each bracket, quote, dash and row of dots."""
    forms = list(map(_SPELLINGS.get, pieces, pieces))
    if ".." in plain.text or "---" in plain.text:
        return [_LONG_MARKS.get(form[:2], form) for form in forms]
    return forms
