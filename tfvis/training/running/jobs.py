"""A training job, as plain data: train, measure, build the atlas, save."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from tfvis.cards.metrics import with_card_and_atlas
from tfvis.errors import TfvisError
from tfvis.model import Model
from tfvis.networks.checkpoint.shelf import work_folder
from tfvis.networks.checkpoint.write import check_destination, save_checkpoint
from tfvis.text.labelled import Dataset
from tfvis.training.fit import fit
from tfvis.training.origin import Origin
from tfvis.training.recipe import Recipe
from tfvis.training.state import Check


@dataclass(frozen=True)
class Job:
    recipes: dict[Path, Recipe]  # by the folder that each fills
    dataset: Dataset
    origin: Origin | None = None
    notes: list[str] = field(default_factory=list)  # what its user should know

    def check(self, device: str = "cpu", overwrite: bool = False) -> None:
        """Raises what `run` would raise at once."""
        for folder in self.recipes:
            check_destination(folder, overwrite)
        try:
            torch.zeros(1, device=device)
        except (RuntimeError, AssertionError, TypeError) as error:
            cause = str(error).splitlines()[0]
            raise TfvisError(f"The device {device} cannot be used: {cause}") from error

    def run(
        self,
        data_dir: Path | None = None,
        device: str = "cpu",
        overwrite: bool = False,
        report: Callable[[str, list[Check]], None] | None = None,
    ) -> dict[Path, Model]:
        """None is saved until all are trained, so the same job again resumes an interrupted one.

        `report` is given a model's name and its dev checks so far, in place of a progress bar.
        """
        self.check(device, overwrite)
        models = {}
        with ExitStack() as stack:
            for folder in self.recipes:
                stack.enter_context(_claimed(folder))
            stack.enter_context(_torch_for_training())
            for folder, recipe in self.recipes.items():
                model = fit(
                    folder.name,
                    recipe,
                    self.dataset,
                    data_dir,
                    device,
                    work_folder(folder),
                    origin=self.origin,
                    report=partial(report, folder.name) if report else None,
                )
                models[folder] = with_card_and_atlas(model, self.dataset)
            for folder, model in models.items():
                save_checkpoint(model, folder, overwrite)
        for folder in self.recipes:
            shutil.rmtree(work_folder(folder), ignore_errors=True)
        return models


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    work_folder(folder).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(work_folder(folder) / "lock").acquire(blocking=False)
    except Timeout:
        raise TfvisError(f"Another run is already training {folder}.") from None
    with lock:
        yield


@contextmanager
def _torch_for_training() -> Iterator[None]:
    """Leaves the caller's random seed as it was."""
    torch.set_flush_denormal(True)  # vanishing gradients otherwise slow a CPU severalfold
    try:
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            yield
    finally:
        torch.set_flush_denormal(False)
