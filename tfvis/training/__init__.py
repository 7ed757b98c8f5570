"""A user's rows in, a Model out, in this process or in the background."""

from tfvis.training.recipe import RECIPES, is_recipe_for_a_file
from tfvis.training.running.background import BackgroundRun, RunSlot, new_model_folder
from tfvis.training.running.pairing import suggested_start
from tfvis.training.running.planning import Choices, plan

__all__ = [
    "RECIPES",
    "BackgroundRun",
    "Choices",
    "RunSlot",
    "is_recipe_for_a_file",
    "new_model_folder",
    "plan",
    "suggested_start",
]
