"""A user's rows in, a Model out, in this process or in the background."""

from tfvis.training.running.background import BackgroundRun, RunSlot, new_model_folder
from tfvis.training.running.pairing import suggested_start
from tfvis.training.running.planning import Choices, plan

__all__ = ["BackgroundRun", "Choices", "RunSlot", "new_model_folder", "plan", "suggested_start"]
