"""Finding checkpoint folders by name. Imports no torch."""

from pathlib import Path

from tfvis.errors import TfvisError
from tfvis.files import bundled, default_models_folder

DEFAULT_MODEL = "sst2-tf-dcnn"


def folders_in(shelf: Path) -> dict[str, Path]:
    """The checkpoints in a folder, by name. The folder may itself be one."""
    if _looks_like_checkpoint(shelf):
        return {shelf.resolve().name: shelf}
    found = (path for path in sorted(shelf.glob("[!.]*")) if _looks_like_checkpoint(path))
    return {path.name: path for path in found}


def shipped() -> dict[str, Path]:
    return folders_in(bundled("checkpoints"))


def displaced(folder: Path) -> Path:
    """Where a checkpoint waits during the instant in which another replaces it."""
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.previous"


def twin_folder(folder: Path) -> Path:
    folder = folder.resolve()
    return folder.with_name(f"{folder.name}-twin")


def work_folder(folder: Path) -> Path:
    """Where the run that is making this checkpoint keeps its progress."""
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.training"


def locate(name_or_folder: str | Path) -> Path:
    if isinstance(name_or_folder, str) and name_or_folder in shipped():
        return shipped()[name_or_folder]
    folder = Path(name_or_folder).expanduser()
    for candidate in (folder, displaced(folder)):
        if candidate.is_dir():
            return candidate
    trained = folders_in(default_models_folder())
    if isinstance(name_or_folder, str) and name_or_folder in trained:
        return trained[name_or_folder]
    names = ", ".join(shipped() | trained)
    raise TfvisError(f"{name_or_folder} is neither a folder nor a model's name ({names}).")


def _looks_like_checkpoint(folder: Path) -> bool:
    return (folder / "config.json").exists() or (folder / "model.safetensors").exists()
