"""Recipes from protocol.toml."""

import tomllib
from pathlib import Path
from typing import Any

from tfvis.training import Recipe

PROTOCOL = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def layered_recipe(*layers: dict[str, Any]) -> Recipe:
    """A later layer's settings replace an earlier one's."""
    settings: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            settings[name] = settings.get(name, {}) | value if isinstance(value, dict) else value
    return Recipe.model_validate(settings)
