"""Recipes, training text and the loop."""
