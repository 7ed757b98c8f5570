"""The hidden folder in which a run keeps its progress. Only files that tfvis wrote are deleted."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from tfvis.errors import TfvisError
from tfvis.files import default_models_folder
from tfvis.folders import check_folder, work_folder

STATE_FILE, _LOCK = "state.safetensors", "lock"
TRIAL = "measured"  # in a work folder: the run that leaves the held-out rows out


def check_run(folders: Collection[Path], device: str, overwrite: bool) -> None:
    for folder in folders:
        check_folder(folder, overwrite)
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise TfvisError(f"The device {device} cannot be used: {cause}") from error


@contextmanager
def training_into(folders: Collection[Path], device: str, overwrite: bool) -> Iterator[None]:
    """Holds the folders of a run. Its progress is deleted only if all goes well."""
    check_run(folders, device, overwrite)
    with ExitStack() as stack:
        states = [stack.enter_context(_claimed(folder)) for folder in folders]
        torch.set_flush_denormal(True)  # Vanishing gradients otherwise slow a CPU severalfold.
        stack.callback(torch.set_flush_denormal, False)
        yield
        for work in states:
            _delete_progress(work)


def unfinished() -> dict[str, int]:
    """The runs that were cancelled in the models folder, with the bytes that each has kept."""
    models, sizes = default_models_folder(), {}
    for work in sorted(models.glob(".?*.training")):
        name = work.stem.removeprefix(".")
        if not work.is_symlink() and _states(work):
            with suppress(TfvisError), _claimed(models / name):  # unless it is still running
                sizes[name] = sum(path.stat().st_size for path in _states(work))
    return sizes


def remove_unfinished(name: str) -> None:
    if name not in unfinished():
        raise TfvisError(f"There is no cancelled run called {name}.")
    with _claimed(default_models_folder() / name) as work:
        _delete_progress(work)


@contextmanager
def _claimed(folder: Path) -> Iterator[Path]:
    """Gives the work folder of the run that makes this checkpoint, and leaves no empty one."""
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
            yield work
    finally:
        if not _states(work):
            (work / _LOCK).unlink(missing_ok=True)
            for each in (work / TRIAL, work):
                with suppress(OSError):  # It holds something else.
                    each.rmdir()


def _states(work: Path) -> list[Path]:
    """With any draft of one that a kill left behind."""
    names = (f"*{STATE_FILE}", f".*{STATE_FILE}.*")  # A recipe in stages keeps one for each.
    return [path for place in (work, work / TRIAL) for name in names for path in place.glob(name)]


def _delete_progress(work: Path) -> None:
    try:
        for path in _states(work):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise TfvisError(f"{error.filename} cannot be removed: {error.strerror}.") from error
