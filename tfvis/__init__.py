"""Transformable CNNs for text, and where their filters read."""

from importlib import import_module
from typing import TYPE_CHECKING

from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.api.model import Model, load
    from tfvis.api.modules import shapes, trace
    from tfvis.api.trace import Trace
    from tfvis.api.training import train

__all__ = ["Model", "TfvisError", "Trace", "load", "shapes", "trace", "train"]

_HOMES = {
    "Model": "model",
    "load": "model",
    "Trace": "trace",
    "train": "training",
    "shapes": "modules",
    "trace": "modules",
}


def __getattr__(name: str) -> object:
    # Lazily, so that `tfvis.nn` needs only torch and `tfvis.charts` needs none.
    if name in _HOMES:
        return getattr(import_module(f"tfvis.api.{_HOMES[name]}"), name)
    if name in ("nn", "charts"):
        return import_module(f"tfvis.{name}")
    raise AttributeError(f"module 'tfvis' has no attribute {name!r}")
