"""What a tokenizer changes in a text before cutting it up, keeping each character's origin."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5
from itertools import pairwise
from typing import NamedTuple

import regex


class Rewrite(NamedTuple):
    sign: str | None  # what every match needs, to spare most searches. None: anything but ASCII
    pattern: regex.Pattern[str]
    replace: Callable[[str], str]  # in a `format`, {} is what was found


def _entity(found: str) -> str:
    # html.unescape would also read the start of an unknown name: "&notes;" as "¬es;".
    return html.unescape(found) if found[1] == "#" else html5.get(found[1:], found)


_ENTITY = regex.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z0-9]{2,32});")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_STYLE_OR_SKIN_TONE = r"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]"
# "<3 days" and "<3.5" are amounts.
NO_AMOUNT = (
    r"(?!\w|[.,:/-][0-9]| ?[%$€£]| (?:sec|second|min|minute|hr|hour|day|week|month|yr|year"
    r"|star|time|mile|km|cm|mm|kg|lb|mb|gb|inch|inche|feet|dollar|buck|euro|pound)s?(?!\w))"
)

MARKUP = (
    Rewrite("&", _ENTITY, _entity),
    Rewrite("&", _ENTITY, _entity),  # exports often escape twice: &amp;#39;
    Rewrite("<", regex.compile(r"<[bB][rR] ?/?>"), " ".format),
)
TYPING = (
    Rewrite("n '", regex.compile(r"(?<=n) (?=' ?t\b)"), "".format),  # isn 't
    Rewrite("n' t", regex.compile(r"(?<=n') (?=t\b)"), "".format),
    Rewrite(None, regex.compile(rf"(?={_UNSPACED})\X"), " {} ".format),
    Rewrite(
        None, regex.compile(rf"(?<=\p{{Extended_Pictographic}}){_STYLE_OR_SKIN_TONE}+"), "".format
    ),
    Rewrite(")", regex.compile(r"[:;]-?\)+"), "🙂".format),
    Rewrite("(", regex.compile(r":-?\(+(?!\w)"), "🙁".format),
)
HASTY_TYPING = (
    Rewrite("'t", regex.compile(r"'(?<=[a-z][a-mo-z]')t\b"), "n't".format),  # did't, doens't
    Rewrite("</3", regex.compile(r"</3+(?!\w)"), "💔".format),
    Rewrite("<3", regex.compile(rf"(?<![0-24-9])<3+{NO_AMOUNT}"), "❤".format),
)

_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ´`", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("–—―", "--")
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("\u200b\x1c\x1d\x1e\x1f", " ")
    | dict.fromkeys("\u00ad\u200e\u200f\u2060\ufeff", "")
)
# The same, and lower case, for the ASCII bytes of UTF-8. Bytes translate many times faster.
_PLAIN_ASCII = bytes(range(128)).decode().lower().translate(_PLAIN_FORMS).encode()
_PLAIN_ASCII += bytes(range(128, 256))
_BEYOND_ASCII = re.compile(r"[^\0-\x7f](?:[\0-\x7f]?[^\0-\x7f])*")
_CLUSTER = regex.compile(r"\X")


class Mapped(NamedTuple):
    """A text, with the span that each character had in the text as typed."""

    text: str
    origins: list[tuple[int, int]] | None = None  # None until it is rewritten

    def as_typed(self, start: int, end: int) -> tuple[int, int]:
        return (self.origins[start][0], self.origins[end - 1][1]) if self.origins else (start, end)

    def rewritten(self, rewrites: Iterable[Rewrite]) -> "Mapped":
        result = self
        for sign, pattern, replace in rewrites:
            if sign in result.text if sign else not result.text.isascii():
                found = ((each, replace(each[0])) for each in pattern.finditer(result.text))
                changes = [(*each.span(), new) for each, new in found if new != each[0]]
                result = result._replaced(changes) if changes else result
        return result

    def normalised(self) -> "Mapped":
        """In lower case, with plain quotes, dashes and letter forms."""
        text, origins = self if self.text.isascii() else self._replaced(_plain_clusters(self.text))
        encoded = text.encode(errors="surrogatepass").translate(_PLAIN_ASCII)
        return Mapped(encoded.decode(errors="surrogatepass"), origins)

    def _replaced(self, changes: Iterable[tuple[int, int, str]]) -> "Mapped":
        before = self.origins or [*pairwise(range(len(self.text) + 1))]
        pieces, origins, done = [], [], 0
        for start, end, new in changes:
            pieces += [self.text[done:start], new]
            origins += before[done:start] + [self.as_typed(start, end)] * len(new)
            done = end
        return Mapped("".join(pieces) + self.text[done:], origins + before[done:])


def _plain_clusters(text: str) -> Iterator[tuple[int, int, str]]:
    for run in _BEYOND_ASCII.finditer(text):
        # A cluster, such as a letter with its accent, may take in the character on either side.
        start = max(0, run.start() - 1)
        for cluster in _CLUSTER.findall(text[start : run.end() + 1]):
            if not cluster.isascii():
                yield start, start + len(cluster), _plain(cluster)
            start += len(cluster)


def _plain(cluster: str) -> str:
    # Quotes go first, since NFKC turns an acute accent into a space and a combining mark.
    composed = unicodedata.normalize("NFKC", cluster.translate(_PLAIN_FORMS))
    return composed.casefold().translate(_PLAIN_FORMS)
