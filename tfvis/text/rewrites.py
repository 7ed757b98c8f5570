"""What tokenizer 2 changes in a text before cutting it up, keeping each character's origin."""

import html
from collections.abc import Callable, Iterable
from html.entities import html5
from typing import NamedTuple

import regex

# What to find, and what gives its replacement. In a `format`, {} is what was found.
Rewrite = tuple[regex.Pattern[str], Callable[[str], str]]


def _entity(found: str) -> str:
    # html.unescape would also read the start of an unknown name: "&notes;" as "¬es;".
    return html.unescape(found) if found[1] == "#" else html5.get(found[1:], found)


_ENTITY = regex.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z0-9]{2,32});")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_STYLE_OR_SKIN_TONE = r"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]"

MARKUP: tuple[Rewrite, ...] = (
    (_ENTITY, _entity),
    (_ENTITY, _entity),  # exports often escape twice: &amp;#39;
    (regex.compile(r"<[bB][rR] ?/?>"), " ".format),
)
SPELLING: tuple[Rewrite, ...] = (
    (regex.compile(r"(?<=n) (?=' ?t\b)|(?<=n ?') (?=t\b)"), "".format),  # isn 't
    (regex.compile(rf"(?={_UNSPACED})\X"), " {} ".format),
    (regex.compile(rf"(?<=\p{{Extended_Pictographic}}){_STYLE_OR_SKIN_TONE}+"), "".format),
    (regex.compile(r"[:;]-?\)+"), "🙂".format),
    (regex.compile(r":-?\(+(?!\w)"), "🙁".format),
)


class Mapped(NamedTuple):
    """A text, and each of its characters' span in the text as typed (None: its own place)."""

    text: str
    spans: list[tuple[int, int]] | None = None

    def as_typed(self, start: int, end: int) -> tuple[int, int]:
        if self.spans is None:
            return start, end
        return self.spans[start][0], self.spans[end - 1][1]

    def rewritten(self, rewrites: Iterable[Rewrite]) -> "Mapped":
        result = self
        for pattern, replace in rewrites:
            if pattern.search(result.text):
                result = result._replaced(pattern, replace)
        return result

    def _replaced(self, pattern: regex.Pattern[str], replace: Callable[[str], str]) -> "Mapped":
        old = self.spans or [(index, index + 1) for index in range(len(self.text))]
        pieces, spans, done = [], [], 0
        for match in pattern.finditer(self.text):
            new = replace(match[0])
            if new != match[0]:
                pieces += [self.text[done : match.start()], new]
                spans += old[done : match.start()] + [self.as_typed(*match.span())] * len(new)
                done = match.end()
        return Mapped("".join(pieces) + self.text[done:], spans + old[done:])
