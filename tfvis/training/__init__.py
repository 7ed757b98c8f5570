"""Rows in, a Model out: the one trainer, and the job that runs it on a user's file."""

from tfvis.training.background import BackgroundRun as BackgroundRun
from tfvis.training.background import RunSlot as RunSlot
from tfvis.training.fit import Examples as Examples
from tfvis.training.fit import Run as Run
from tfvis.training.fit import fit as fit
from tfvis.training.measuring import class_table as class_table
from tfvis.training.measuring import held_out_summary as held_out_summary
from tfvis.training.measuring import right_answers as right_answers
from tfvis.training.measuring import scores_on as scores_on
from tfvis.training.measuring import training_report as training_report
from tfvis.training.planning import Choices as Choices
from tfvis.training.planning import plan as plan
from tfvis.training.planning import train as train
from tfvis.training.recipe import RECIPES as RECIPES
from tfvis.training.recipe import Recipe as Recipe
from tfvis.training.recipe import read_recipe as read_recipe
from tfvis.training.resuming import STATE_FILE as STATE_FILE
from tfvis.training.resuming import training_into as training_into
from tfvis.training.start import pretrained_vectors as pretrained_vectors
from tfvis.training.start import untrained as untrained
from tfvis.training.updater import Updater as Updater
