"""A line of words as a chart's axis."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

ELLIPSIS = "…"
SPACE, NARROWEST_SLOT = 1.5, 3.5  # characters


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
