"""Transformable CNNs for text, and where their filters read."""

from importlib import import_module
from typing import TYPE_CHECKING

from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.corpus import explore, suspects
    from tfvis.explain.trace import Trace
    from tfvis.model import Model, load
    from tfvis.modules import shapes, trace
    from tfvis.training import train
    from tfvis.web.report import report

__all__ = [
    "Model",
    "TfvisError",
    "Trace",
    "explore",
    "load",
    "report",
    "shapes",
    "suspects",
    "trace",
    "train",
]

_HOMES = {
    "Model": "model",
    "load": "model",
    "Trace": "explain.trace",
    "train": "training",
    "shapes": "modules",
    "trace": "modules",
    "explore": "corpus",
    "suspects": "corpus",
    "report": "web.report",
}


def __getattr__(name: str) -> object:
    # Lazily, so that `tfvis.nn` needs only torch and `tfvis.charts` needs none.
    if name in _HOMES:
        return getattr(import_module(f"tfvis.{_HOMES[name]}"), name)
    if name in ("nn", "charts", "corpus"):
        return import_module(f"tfvis.{name}")
    raise AttributeError(f"module 'tfvis' has no attribute {name!r}")
