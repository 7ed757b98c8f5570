# ruff: noqa
# Moved.
from tfvis.checkpoint import read_manifest
from tfvis.model import load as load_checkpoint
