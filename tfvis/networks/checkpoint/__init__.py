"""The checkpoint folder: safetensors and JSON, with a format version. These names need no torch."""

from tfvis.networks.checkpoint.removal import (
    removable,
    remove_checkpoint,
    remove_unfinished,
    unfinished,
)
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL, shipped

__all__ = [
    "DEFAULT_MODEL",
    "removable",
    "remove_checkpoint",
    "remove_unfinished",
    "shipped",
    "unfinished",
]
