# ruff: noqa
# Moved.
from tfvis.checkpoint import FORMAT_VERSION, Manifest
from tfvis.model import Model as Checkpoint, text_hash
