"""What each colour means, on every page and in every file. They suit a light page and a dark one.

No colour works alone: a sign, a shape or a word always says the same.
"""

from collections.abc import Sequence

TAP = "#2f86d6"  # where a tap reads; among models, the one whose taps move
ACTIVATION = "#e0452b"
GREY = "#8a8f98"  # what takes no side and does not move: neutral, padding, a plain twin
INK = "currentColor"  # the page's own text colour, so that no chart needs to know the theme

# These stand for classes, and for nothing else.
NEGATIVE, POSITIVE = "#b97f00", "#12917e"
_CLASSES = (NEGATIVE, POSITIVE, "#a05bd0", "#d6569f", "#7c9a1e", "#9a6a4f")
_ONE_OF_MANY = "#6f76c9"  # for classes that are too many to tell apart by colour
_BY_NAME = {"negative": NEGATIVE, "neutral": GREY, "positive": POSITIVE}


def class_colour(labels: Sequence[str], label: str) -> str:
    """It depends only on the model's labels, so a class keeps its colour when the answer flips."""
    if label not in labels:
        return GREY
    named = {each: _BY_NAME[each.lower()] for each in labels if each.lower() in _BY_NAME}
    if label in named:
        return named[label]
    others = [each for each in labels if each not in named]
    free = [colour for colour in _CLASSES if colour not in named.values()]
    return free[others.index(label)] if len(others) <= len(free) else _ONE_OF_MANY
