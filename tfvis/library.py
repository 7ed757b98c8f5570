"""The models that an app may show, by name, and which is whose plain twin."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any

from tfvis.checkpoint import Manifest, read_manifest
from tfvis.errors import TfvisError
from tfvis.folders import DEFAULT_MODEL, folders_in, shipped
from tfvis.model import Model, load

__all__ = ["DEFAULT_MODEL", "Library"]

_OPENING = Lock()  # so that a class arriving together opens each model once
# What the first release meant by not recording these. A setting that is off may be missing too.
_UNRECORDED = {"tokenizer": 1, "ending": "max", "pooling_mu": 0.1, "focus_ramp": 1, "scope_gap": 8}
_TWINS_DIFFER_IN = ("description", "transformable", "guide", "product_teacher")


class Library:
    """Shipped models, then those in users' folders. Damaged ones become `problems`."""

    def __init__(self, parents: Iterable[Path] = ()) -> None:
        self._folders = shipped()
        self.problems: list[str] = []
        for parent in parents:
            for name, folder in folders_in(parent).items():
                if self.name_of(folder) is None:
                    self._add(name, folder)
        self.names = list(self._folders)

    def name_of(self, folder: Path) -> str | None:
        return next((n for n, f in self._folders.items() if f.resolve() == folder.resolve()), None)

    def open(self, name: str) -> Model:
        folder = self._folders[name]
        with _OPENING:
            return _open(name, folder, _stamp(folder))

    def twin_of(self, model: Model) -> str | None:
        twins = (n for n in self.names if _is_plain_twin(self._manifest(n).recipe, model.recipe))
        return next(twins, None)

    def is_twin(self, name: str) -> bool:
        """Whether it is the plain twin of another model here."""
        manifest = self._manifest(name)
        if manifest.network.has_offsets:
            return False
        return any(_is_plain_twin(manifest.recipe, self._manifest(n).recipe) for n in self.names)

    def _add(self, name: str, folder: Path) -> None:
        candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
        name = next(each for each in candidates if each not in self._folders)
        if problem := _problem(name, folder, _stamp(folder)):
            self.problems.append(problem)
        else:
            self._folders[name] = folder

    def _manifest(self, name: str) -> Manifest:
        return _manifest(self._folders[name], _stamp(self._folders[name]))


def _stamp(folder: Path) -> tuple[int, ...]:
    """It changes when the checkpoint does, and so renews the caches below."""
    return tuple(path.stat().st_mtime_ns for path in sorted(folder.glob("[!.]*")) if path.is_file())


@lru_cache(maxsize=10)
def _open(name: str, folder: Path, stamp: tuple[int, ...]) -> Model:
    return replace(load(folder), name=name)


@lru_cache(maxsize=1024)
def _manifest(folder: Path, stamp: tuple[int, ...]) -> Manifest:
    return read_manifest(folder)


@lru_cache(maxsize=1024)
def _problem(name: str, folder: Path, stamp: tuple[int, ...]) -> str:
    try:
        _open(name, folder, stamp)
    except TfvisError as error:
        return str(error)
    return ""


def _is_plain_twin(candidate: dict[str, Any], of: dict[str, Any]) -> bool:
    """Whether two recorded recipes differ only in that the candidate has no offsets."""
    try:
        return _moves(of) and not _moves(candidate) and _shared(candidate) == _shared(of)
    except (LookupError, TypeError, AttributeError):  # a record may hold anything
        return False


def _moves(recipe: dict[str, Any]) -> bool:
    network = recipe["network"]
    return any(network["transformable"]) or bool(network.get("transformable_pooling"))


def _shared(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _shared(value) if isinstance(value, dict) else value
        for name, value in settings.items()
        if value and value != _UNRECORDED.get(name) and not name.startswith(_TWINS_DIFFER_IN)
    }
