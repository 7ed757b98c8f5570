"""Train, measure, build the atlas, save."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from tfvis.cards.metrics import with_card_and_atlas
from tfvis.checkpoint.contents import Checkpoint
from tfvis.checkpoint.shelf import work_folder
from tfvis.checkpoint.write import check_destination, save_checkpoint
from tfvis.datasets.readers import Dataset
from tfvis.errors import TfvisError
from tfvis.training.fit import fit
from tfvis.training.recipe import Recipe


def train(
    recipes: Mapping[Path, Recipe],
    dataset: Dataset,
    *,
    data_dir: Path | None = None,
    device: str = "cpu",
    overwrite: bool = False,
) -> dict[Path, Checkpoint]:
    """Trains a model into each folder.

    None is saved until all are trained, so the same call again resumes an interrupted run.
    """
    where = _device(device)
    with ExitStack() as locks:
        for folder in recipes:
            check_destination(folder, overwrite)
            work_folder(folder).mkdir(parents=True, exist_ok=True)
            try:
                locks.enter_context(FileLock(work_folder(folder) / "lock", blocking=False))
            except Timeout:
                raise TfvisError(f"Another run is already training {folder}.") from None
        models = {}
        for folder, recipe in recipes.items():
            model = fit(folder.name, recipe, dataset, data_dir, where, work_folder(folder))
            models[folder] = with_card_and_atlas(model, dataset)
        for folder, model in models.items():
            save_checkpoint(model, folder, overwrite)
    for folder in recipes:
        shutil.rmtree(work_folder(folder), ignore_errors=True)
    return models


def for_file(recipe: Recipe, name: str, columns: Sequence[str], dataset: Dataset) -> Recipe:
    """The recipe with its data set to a user's file. The hash tells a true twin from a namesake."""
    digest = hashlib.sha256(repr(dataset).encode()).hexdigest()[:12]
    data = {"dataset": "file", "file": f"{name} ({digest})", "repeats": recipe.data.repeats}
    data |= {"text_columns": tuple(columns)}
    return Recipe.model_validate(
        recipe.with_training(guided_filters=0).model_dump() | {"data": data}
    )


def _device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise TfvisError(f"The device {name} cannot be used: {error}".splitlines()[0]) from error
