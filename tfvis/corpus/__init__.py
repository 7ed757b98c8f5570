"""A model on many texts: accuracy, patterns, captures, suspect labels and two models compared."""

from tfvis.corpus.accuracy import Evaluation, evaluate
from tfvis.corpus.comparison import Comparison
from tfvis.corpus.exploration import Exploration, explore, part_of
from tfvis.corpus.labels import disputed, suspects, suspects_in, suspects_table
from tfvis.corpus.scored import POOR_FIT, Scored, score

__all__ = [
    "POOR_FIT",
    "Comparison",
    "Evaluation",
    "Exploration",
    "Scored",
    "disputed",
    "evaluate",
    "explore",
    "part_of",
    "score",
    "suspects",
    "suspects_in",
    "suspects_table",
]
