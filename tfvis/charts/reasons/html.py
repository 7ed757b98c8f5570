"""Going, once the live page has left it."""

from tfvis.charts.answer import ACCOUNT_STYLE as STYLE
from tfvis.charts.answer import NOTES, SKIP

PAIR_TEST = "It takes both words. The answer when ▢ hides one, or both:"
__all__ = ["NOTES", "PAIR_TEST", "SKIP", "STYLE"]
