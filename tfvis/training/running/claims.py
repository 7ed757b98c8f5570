"""What a run holds while it trains: its folders, and torch's global settings."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch

from tfvis.errors import TfvisError
from tfvis.networks.checkpoint.removal import claimed, delete_progress
from tfvis.networks.checkpoint.write import check_destination


def check_run(folders: Collection[Path], device: str, overwrite: bool) -> None:
    """Raises what `training_into` would raise at once."""
    for folder in folders:
        check_destination(folder, overwrite)
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise TfvisError(f"The device {device} cannot be used: {cause}") from error


@contextmanager
def training_into(folders: Collection[Path], device: str, overwrite: bool) -> Iterator[None]:
    """Progress is deleted only if all goes well, so the same run again resumes."""
    check_run(folders, device, overwrite)
    with ExitStack() as stack:
        for folder in folders:
            stack.enter_context(claimed(folder))
        stack.enter_context(_torch_for_training())
        yield
        for folder in folders:
            delete_progress(folder)


@contextmanager
def _torch_for_training() -> Iterator[None]:
    """Leaves the caller's random seed as it was."""
    torch.set_flush_denormal(True)  # vanishing gradients otherwise slow a CPU severalfold
    try:
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            yield
    finally:
        torch.set_flush_denormal(False)
