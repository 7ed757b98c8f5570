"""Recipes from protocol.toml, and the fingerprints that tie a result to its recipe."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from tfvis.research.training.recipe import Recipe

FOLDER = Path(__file__).parents[1]  # of the protocol and the shipped results
Layer = Mapping[str, Any]  # some of a recipe's settings
# No experiment used this setting, but every stored result's fingerprint includes it.
_RETIRED = {"product_teacher": "nlptown/bert-base-multilingual-uncased-sentiment"}


@cache
def protocol() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "protocol.toml").read_text("utf-8"))


def layered_recipe(*layers: Layer) -> Recipe:
    """A later layer's settings replace an earlier one's."""
    settings: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            settings[name] = settings.get(name, {}) | value if isinstance(value, dict) else value
    return Recipe.model_validate(settings)


def fingerprint(recipe: Recipe) -> str:
    """Of every setting in force, defaults too, whatever the seed.

    Settings that are off (zero, false or empty) are left out, so that a new one outdates no result
    until it is turned on.
    """
    settings = recipe.model_dump(mode="json", exclude={"description": True, "training": {"seed"}})
    settings["data"] |= _RETIRED
    return hashlib.sha256(json.dumps(_in_force(settings), sort_keys=True).encode()).hexdigest()[:8]


def _in_force(settings: Layer) -> Layer:
    return {
        name: _in_force(value) if isinstance(value, dict) else value
        for name, value in settings.items()
        if value
    }
