"""Finding and filling checkpoint folders. Only files that tfvis wrote are deleted."""

import json
import reprlib
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tfvis.errors import TfvisError
from tfvis.files import bundled, default_models_folder, draft_of, write_file

DEFAULT_MODEL = "sentiment-tf-mccnn"
VECTOR_DONOR = "sst2-tf-mccnn"  # its frozen table holds the vectors as they were pretrained

CONFIG, VOCABULARY, WEIGHTS = "config.json", "vocabulary.json", "model.safetensors"
HISTORY, ATLAS = "history.safetensors", "atlas.json"
FILES = (CONFIG, VOCABULARY, WEIGHTS, HISTORY, ATLAS)


def folders_in(parent: Path) -> dict[str, Path]:
    """The checkpoints in a folder, by name. The folder may itself be one."""
    if _looks_like_checkpoint(parent):
        return {parent.resolve().name: parent}
    waiting = {path.stem.removeprefix("."): path for path in parent.glob(".*.previous")}
    in_place = {path.name: path for path in parent.glob("[!.]*")}
    found = sorted((waiting | in_place).items())
    return {name: path for name, path in found if _looks_like_checkpoint(path)}


def shipped() -> dict[str, Path]:
    return folders_in(bundled("checkpoints"))


def locate(name_or_folder: str | Path) -> Path:
    """A string means a shipped model, else a checkpoint's folder, else a trained model."""
    name = name_or_folder if isinstance(name_or_folder, str) else None
    if name in shipped():
        return shipped()[name]
    try:
        folder = Path(name_or_folder).expanduser()
        for candidate in (folder, _displaced(folder)):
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


def destinations(folder: Path, twin: bool) -> list[Path]:
    """The folders that a run fills: the model's, and its plain twin's if it has one."""
    whole = folder.resolve()
    return [folder, whole.with_name(f"{whole.name}-twin")] if twin else [folder]


def default_destination(name: str, twin: bool) -> Path:
    """In the models folder, under a name that no shipped model would hide."""
    folder = default_models_folder() / name
    if any(each.name in shipped() for each in destinations(folder, twin)):
        return folder.with_name(f"my-{name}")
    return folder


def work_folder(folder: Path) -> Path:
    """Where the run that is making this checkpoint keeps its progress."""
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.training"


def check_folder(folder: Path, overwrite: bool) -> None:
    """Refuses what `write_folder` would. Hidden files, such as .gitignore, are no obstacle."""
    if folder.exists() and not folder.is_dir():
        raise TfvisError(f"{folder} is a file; a checkpoint needs a folder.")
    for place in (folder, _displaced(folder)):
        ours = FILES if _is_ours(place) else ()
        if others := [path.name for path in place.glob("[!.]*") if path.name not in ours]:
            raise TfvisError(
                f"{place} holds {min(others)}, which is no part of a tfvis checkpoint. "
                "Choose another folder."
            )
        if ours and not overwrite:
            raise TfvisError(f"{folder} already holds a checkpoint.", flag="--overwrite")


def write_folder(folder: Path, files: Mapping[str, bytes], overwrite: bool) -> None:
    """A kill or a full disk never damages the checkpoint that is already there."""
    try:
        folder = folder.expanduser().resolve()
        check_folder(folder, overwrite)
        with draft_of(folder) as draft:
            draft.mkdir(parents=True)
            for name, content in files.items():
                write_file(draft / name, content)
            if folder.exists():
                shutil.copymode(folder, draft)  # A private folder stays private.
                _clear_displaced(folder)
                folder.rename(_displaced(folder))
            draft.rename(folder)
        _clear_displaced(folder)
    except OSError as error:
        raise TfvisError(f"Cannot write {folder}: {error.strerror}.") from error


def _displaced(folder: Path) -> Path:
    """Where a checkpoint waits during the instant in which another replaces it."""
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.previous"


def _clear_displaced(folder: Path) -> None:
    """Deletes the old checkpoint, and gives the folder back whatever else it held."""
    old = _displaced(folder)
    for path in list(old.glob(".*")):
        if not (folder / path.name).exists():
            path.rename(folder / path.name)
    # The manifest goes last, so that what a kill leaves is still known to be ours.
    for name in reversed(FILES):
        (old / name).unlink(missing_ok=True)
    with suppress(OSError):  # It holds something else.
        old.rmdir()


def _is_ours(folder: Path) -> bool:
    """Whether tfvis wrote its manifest. Other programs also write files of the same names."""
    try:
        manifest = json.loads((folder / CONFIG).read_bytes())
        return {"format_version", "tokenizer_version", "labels", "network"} <= manifest.keys()
    except (OSError, ValueError, AttributeError, RecursionError):
        return False


def _looks_like_checkpoint(folder: Path) -> bool:
    """One whose manifest is damaged is still found, so that opening it can say so."""
    return ((folder / HISTORY).exists() and (folder / VOCABULARY).exists()) or _is_ours(folder)
