"""Deleting checkpoints and the progress of runs. Only files that tfvis wrote are ever deleted."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tfvis.errors import TfvisError
from tfvis.files import default_models_folder
from tfvis.folders import removable, remove_checkpoint, work_folder  # noqa: F401

STATE_FILE, _LOCK = "state.safetensors", "lock"
MEASURED = "measured"  # in a work folder: the run that leaves the held-out rows out


def unfinished() -> dict[str, int]:
    """The runs that were cancelled in the models folder, with the bytes that each has kept."""
    shelf, sizes = default_models_folder(), {}
    for work in sorted(shelf.glob(".?*.training")):
        name = work.stem.removeprefix(".")
        with suppress(TfvisError, OSError):  # It is still running.
            if not work.is_symlink() and _states(work):
                with claimed(shelf / name):
                    sizes[name] = sum(path.stat().st_size for path in _states(work))
    return sizes


def remove_unfinished(name: str) -> None:
    if name not in unfinished():
        raise TfvisError(f"There is no cancelled run called {name}.")
    with claimed(default_models_folder() / name):
        delete_progress(default_models_folder() / name)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Holds the work folder of the run that makes this checkpoint, and leaves no empty one."""
    work = work_folder(folder)
    try:
        work.mkdir(parents=True, exist_ok=True)
        # `unfinished` holds it for an instant, which must not turn a run away.
        lock = FileLock(work / _LOCK).acquire(timeout=0.1)
    except Timeout:
        raise TfvisError(f"Another run is already training {folder}.") from None
    except OSError as error:
        raise TfvisError(f"Cannot write {folder}: {error.strerror}.") from error
    try:
        with lock:
            yield
    finally:
        if not _states(work):
            _delete([], work / MEASURED)
            _delete([work / _LOCK], work)


def delete_progress(folder: Path) -> None:
    """Of the run that makes this checkpoint, which the caller has `claimed`."""
    work = work_folder(folder)
    _delete(_states(work), work / MEASURED)


def _states(work: Path) -> list[Path]:
    """With any draft of one that a kill left behind."""
    names = (STATE_FILE, f".{STATE_FILE}.*")
    return [
        path for place in (work, work / MEASURED) for name in names for path in place.glob(name)
    ]


def _delete(files: list[Path], folder: Path) -> None:
    """The folder goes too, if that leaves it empty."""
    try:
        for path in files:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise TfvisError(f"{error.filename} cannot be removed: {error.strerror}.") from error
    with suppress(OSError):
        folder.rmdir()
