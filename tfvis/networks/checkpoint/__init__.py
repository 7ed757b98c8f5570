"""The checkpoint folder: safetensors and JSON, with a format version."""

from importlib import import_module
from typing import TYPE_CHECKING

from tfvis.networks.checkpoint.removal import (
    removable,
    remove_checkpoint,
    remove_unfinished,
    unfinished,
)
from tfvis.networks.checkpoint.shelf import (
    ATLAS,
    DEFAULT_MODEL,
    default_destination,
    locate,
    shipped,
)

if TYPE_CHECKING:
    from tfvis.networks.checkpoint.read import load_checkpoint
    from tfvis.networks.checkpoint.write import save_atlas, save_checkpoint

__all__ = [
    "ATLAS",
    "DEFAULT_MODEL",
    "default_destination",
    "load_checkpoint",
    "locate",
    "removable",
    "remove_checkpoint",
    "remove_unfinished",
    "save_atlas",
    "save_checkpoint",
    "shipped",
    "unfinished",
]

_HOMES = {"load_checkpoint": "read", "save_atlas": "write", "save_checkpoint": "write"}


def __getattr__(name: str) -> object:
    # Lazily, so that a command's --help needs no torch.
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
