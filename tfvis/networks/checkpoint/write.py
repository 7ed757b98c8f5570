# ruff: noqa
# Moved.
from tfvis.checkpoint import save_atlas, stored_weights
from tfvis.folders import check_folder as check_destination
from tfvis.model import Model

save_checkpoint = Model.save
