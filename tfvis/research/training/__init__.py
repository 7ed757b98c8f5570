"""Trains the shipped models, and any other recipe for a public dataset."""

from tfvis.research.training.recipe import recipe_names, recipe_path
from tfvis.research.training.run import atlas_texts, measure_again, train_recipe

__all__ = ["atlas_texts", "measure_again", "recipe_names", "recipe_path", "train_recipe"]
