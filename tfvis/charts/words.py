"""Words and figures as a chart prints them."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

ELLIPSIS = "…"
SPACE, NARROWEST_SLOT = 1.5, 3.5  # characters
_LONGEST_LABEL, _CAPTION_LINE = 40, 90
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # in an SVG


def signed(number: float, digits: int = 1) -> str:
    return f"{number:+.{digits}f}".replace("-", "−") if round(number, digits) else f"{0:.{digits}f}"


def clipped(text: str, limit: int = _LONGEST_LABEL) -> str:
    text = _printable(text[: 2 * limit])
    return text if len(text) <= limit else text[: limit - 1] + ELLIPSIS


def caption_lines(caption: Sequence[str]) -> list[str]:
    return [line for text in caption for line in textwrap.wrap(_printable(text), _CAPTION_LINE)]


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def characters(word: str) -> int:
    """Emoji and East Asian letters take two."""
    return sum(2 if ord(character) >= 0x2E80 else 1 for character in word)


def slot_of(word: str) -> float:
    return max(NARROWEST_SLOT, characters(word) + SPACE)


def with_ellipses(tokens: Sequence[int], count: int) -> list[float]:
    """The tokens, with the middle of each run that is left out."""
    skipped = [(a + b) / 2 for a, b in pairwise([-1, *tokens, count]) if b - a > 1]
    return sorted([*tokens, *skipped])


def runs_right_to_left(words: Iterable[str]) -> bool:
    """The first letter decides, as it does for a line of text in a browser."""
    directions = (unicodedata.bidirectional(character) for word in words for character in word)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
