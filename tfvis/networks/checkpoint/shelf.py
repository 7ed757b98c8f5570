"""Finding checkpoint folders by name. Imports no torch."""

import json
import reprlib
from pathlib import Path

from tfvis.errors import TfvisError
from tfvis.files import bundled, default_models_folder

DEFAULT_MODEL = "sentiment-tf-mccnn"
VECTOR_DONOR = "sst2-tf-mccnn"  # its frozen table holds the vectors as they were pretrained

CONFIG, VOCABULARY, WEIGHTS = "config.json", "vocabulary.json", "model.safetensors"
HISTORY, ATLAS = "history.safetensors", "atlas.json"
FILES = (CONFIG, VOCABULARY, WEIGHTS, HISTORY, ATLAS)


def folders_in(shelf: Path) -> dict[str, Path]:
    """The checkpoints in a folder, by name. The folder may itself be one."""
    if _looks_like_checkpoint(shelf):
        return {shelf.resolve().name: shelf}
    waiting = {path.stem.removeprefix("."): path for path in shelf.glob(".*.previous")}
    in_place = {path.name: path for path in shelf.glob("[!.]*")}
    found = sorted((waiting | in_place).items())
    return {name: path for name, path in found if _looks_like_checkpoint(path)}


def shipped() -> dict[str, Path]:
    return folders_in(bundled("checkpoints"))


def displaced(folder: Path) -> Path:
    """Where a checkpoint waits during the instant in which another replaces it."""
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.previous"


def twin_folder(folder: Path) -> Path:
    folder = folder.resolve()
    return folder.with_name(f"{folder.name}-twin")


def destinations(folder: Path, twin: bool) -> list[Path]:
    """The folders that a run fills: the model's, and its plain twin's if it has one."""
    return [folder, twin_folder(folder)] if twin else [folder]


def work_folder(folder: Path) -> Path:
    """Where the run that is making this checkpoint keeps its progress."""
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.training"


def default_destination(name: str, twin: bool) -> Path:
    """In the models folder, under a name that no shipped model would hide."""
    folder = default_models_folder() / name
    if any(each.name in shipped() for each in destinations(folder, twin)):
        return folder.with_name(f"my-{name}")
    return folder


def locate(name_or_folder: str | Path) -> Path:
    """A string means a shipped model, else a checkpoint's folder, else a trained model."""
    name = name_or_folder if isinstance(name_or_folder, str) else None
    if name in shipped():
        return shipped()[name]
    try:
        folder = Path(name_or_folder).expanduser()
        for candidate in (folder, displaced(folder)):
            if _looks_like_checkpoint(candidate):
                return candidate
    except (TypeError, ValueError, OSError, RuntimeError) as error:
        given = reprlib.repr(name_or_folder)
        raise TfvisError(f"{given} cannot be a model's name or folder.") from error
    trained = folders_in(default_models_folder())
    if name in trained:
        return trained[name]
    if folder.is_dir():
        return folder  # opening it will name the file that is missing
    names = ", ".join(shipped() | trained)
    raise TfvisError(f"{name_or_folder} is neither a folder nor a model's name ({names}).")


def is_ours(folder: Path) -> bool:
    """Whether tfvis wrote its manifest. Other programs also write files of the same names."""
    try:
        manifest = json.loads((folder / CONFIG).read_bytes())
        return {"format_version", "tokenizer_version", "labels", "network"} <= manifest.keys()
    except (OSError, ValueError, AttributeError, RecursionError):
        return False


def _looks_like_checkpoint(folder: Path) -> bool:
    """One whose manifest is damaged is still found, so that opening it can say so."""
    return ((folder / HISTORY).exists() and (folder / VOCABULARY).exists()) or is_ours(folder)
