"""Rows in, a Model out: the one trainer, and the job that runs it on a user's file."""

from tfvis.training.background import BackgroundRun, RunSlot, new_model_folder
from tfvis.training.fit import Examples, fit
from tfvis.training.job import training_into
from tfvis.training.measuring import (
    class_table,
    held_out_summary,
    right_answers,
    scores_on,
    training_report,
)
from tfvis.training.origin import suggested_start
from tfvis.training.planning import Choices, plan, train
from tfvis.training.recipe import RECIPES, Recipe, read_recipe
from tfvis.training.start import pretrained_vectors, untrained

__all__ = [
    "RECIPES",
    "BackgroundRun",
    "Choices",
    "Examples",
    "Recipe",
    "RunSlot",
    "class_table",
    "fit",
    "held_out_summary",
    "new_model_folder",
    "plan",
    "pretrained_vectors",
    "read_recipe",
    "right_answers",
    "scores_on",
    "suggested_start",
    "train",
    "training_into",
    "training_report",
    "untrained",
]
