"""The models that an app may show, by name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from threading import Lock

from tfvis.errors import TfvisError
from tfvis.model import Model, load
from tfvis.networks.checkpoint.contents import Manifest
from tfvis.networks.checkpoint.read import read_manifest
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL, folders_in, shipped
from tfvis.networks.checkpoint.twins import is_plain_twin

__all__ = ["DEFAULT_MODEL", "Library"]

_OPENING = Lock()  # so that a class arriving together opens each model once


@dataclass(frozen=True)
class _Entry:
    name: str
    folder: Path
    stamp: tuple[int, ...]  # changes when the checkpoint does

    @classmethod
    def of(cls, name: str, folder: Path) -> "_Entry":
        files = (path for path in sorted(folder.glob("[!.]*")) if path.is_file())
        return cls(name, folder, tuple(path.stat().st_mtime_ns for path in files))


class Library:
    """Shipped models, then those in users' folders. Damaged ones become `problems`."""

    def __init__(self, shelves: Iterable[Path]) -> None:
        self._folders = shipped()
        self.problems: list[str] = []
        for shelf in shelves:
            for name, folder in folders_in(shelf).items():
                if self.name_of(folder) is None:
                    self._add(name, folder)

    @cached_property
    def names(self) -> list[str]:
        return list(self._folders)

    def name_of(self, folder: Path) -> str | None:
        return next((n for n, f in self._folders.items() if f.resolve() == folder.resolve()), None)

    def folder_of(self, name: str) -> Path:
        return self._folders[name]

    def open(self, name: str) -> Model:
        with _OPENING:
            return _open(self._entry(name))

    def twin_of(self, model: Model) -> str | None:
        twins = (n for n in self.names if is_plain_twin(self._manifest(n).recipe, model.recipe))
        return next(twins, None)

    def is_twin(self, name: str) -> bool:
        """Whether it is the plain twin of another model here."""
        manifest = self._manifest(name)
        if manifest.network.has_offsets:
            return False
        return any(is_plain_twin(manifest.recipe, self._manifest(n).recipe) for n in self.names)

    def comparable_to(self, model: Model) -> list[str]:
        others = (name for name in self.names if name != model.name)
        return [name for name in others if self._manifest(name).labels == model.labels]

    def _add(self, name: str, folder: Path) -> None:
        candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
        entry = _Entry.of(next(c for c in candidates if c not in self._folders), folder)
        if problem := _problem(entry):
            self.problems.append(problem)
        else:
            self._folders[entry.name] = folder

    def _entry(self, name: str) -> _Entry:
        return _Entry.of(name, self._folders[name])

    def _manifest(self, name: str) -> Manifest:
        return _manifest(self._entry(name))


@lru_cache(maxsize=10)
def _open(entry: _Entry) -> Model:
    return replace(load(entry.folder), name=entry.name)


@lru_cache(maxsize=1024)
def _manifest(entry: _Entry) -> Manifest:
    return read_manifest(entry.folder)


@lru_cache(maxsize=1024)
def _problem(entry: _Entry) -> str:
    try:
        _open(entry)
    except TfvisError as error:
        return str(error)
    return ""
