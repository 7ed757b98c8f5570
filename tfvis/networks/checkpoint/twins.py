"""Telling a model's plain twin from the recipes that the two checkpoints record."""

from typing import Any

# What the first release meant by not recording these. A setting that is off may be missing too.
_UNRECORDED = {"tokenizer": 1, "ending": "max", "pooling_mu": 0.1, "focus_ramp": 1, "scope_gap": 8}
_IGNORED = ("description", "transformable", "guide", "product_teacher")


def is_plain_twin(candidate: dict[str, Any], of: dict[str, Any]) -> bool:
    """Whether two recorded recipes differ only in that the candidate has no offsets."""
    try:
        return _moves(of) and not _moves(candidate) and _shared(candidate) == _shared(of)
    except (LookupError, TypeError, AttributeError):  # a record may hold anything
        return False


def _moves(recipe: dict[str, Any]) -> bool:
    network = recipe["network"]
    return any(network["transformable"]) or bool(network.get("transformable_pooling"))


def _shared(settings: dict[str, Any]) -> dict[str, Any]:
    """What twins have in common. A guide teaches offsets, so a plain twin has none."""
    return {
        name: _shared(value) if isinstance(value, dict) else value
        for name, value in settings.items()
        if value and value != _UNRECORDED.get(name) and not name.startswith(_IGNORED)
    }
