"""The hidden folder in which a run keeps its progress. Only files that tfvis wrote are deleted."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from tfvis.errors import TfvisError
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
        for folder in folders:
            stack.enter_context(_claimed(folder))
        torch.set_flush_denormal(True)  # Vanishing gradients otherwise slow a CPU severalfold.
        stack.callback(torch.set_flush_denormal, False)
        yield


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Leaves no empty work folder."""
    work = work_folder(folder)
    try:
        work.mkdir(parents=True, exist_ok=True)
        lock = FileLock(work / _LOCK).acquire(blocking=False)
    except Timeout:
        raise TfvisError(f"Another run is already training {folder}.") from None
    except OSError as error:
        raise TfvisError(f"Cannot write {folder}: {error.strerror}.") from error
    try:
        with lock:
            yield
            for path in _states(work):
                path.unlink(missing_ok=True)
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
