"""Rows in, a Model out: the one trainer, and the job that runs it on a user's file."""

from tfvis.training.background import BackgroundRun, RunSlot, new_model_folder
from tfvis.training.fit import Examples, Run, fit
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
from tfvis.training.resuming import STATE_FILE, remove_unfinished, training_into, unfinished
from tfvis.training.start import pretrained_vectors, untrained
from tfvis.training.updater import Updater

__all__ = [
    "RECIPES",
    "STATE_FILE",
    "BackgroundRun",
    "Choices",
    "Examples",
    "Recipe",
    "Run",
    "RunSlot",
    "Updater",
    "class_table",
    "fit",
    "held_out_summary",
    "new_model_folder",
    "plan",
    "pretrained_vectors",
    "read_recipe",
    "remove_unfinished",
    "right_answers",
    "scores_on",
    "suggested_start",
    "train",
    "training_into",
    "training_report",
    "unfinished",
    "untrained",
]
