"""Train, measure, build the atlas, save."""

import hashlib
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from tfvis.analysis.atlas import build_atlas
from tfvis.analysis.metrics import measure
from tfvis.checkpoint.contents import Checkpoint
from tfvis.checkpoint.shelf import work_folder
from tfvis.checkpoint.write import check_destination, save_checkpoint, stored_weights
from tfvis.data.datasets import Dataset
from tfvis.data.own import text_hash
from tfvis.errors import TfvisError
from tfvis.training.corpus import Corpus
from tfvis.training.loop import Trainer
from tfvis.training.recipe import Recipe
from tfvis.training.start import untrained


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
        models = {
            path: _fit(each, dataset, path, data_dir, where) for path, each in recipes.items()
        }
        for folder, model in models.items():
            save_checkpoint(model, folder, overwrite)
    for folder in recipes:
        shutil.rmtree(work_folder(folder), ignore_errors=True)
    return models


def for_file(recipe: Recipe, name: str, dataset: Dataset) -> Recipe:
    """The recipe with its data set to a user's file. The hash tells a true twin from a namesake."""
    digest = hashlib.sha256(repr(dataset).encode()).hexdigest()[:12]
    data = {"dataset": "file", "file": f"{name} ({digest})", "repeats": recipe.data.repeats}
    return Recipe.model_validate(
        recipe.with_training(guided_filters=0).model_dump() | {"data": data}
    )


def _fit(
    recipe: Recipe, dataset: Dataset, folder: Path, data_dir: Path | None, device: torch.device
) -> Checkpoint:
    corpus = Corpus(dataset, recipe.data, data_dir)
    network, vocabulary = untrained(recipe, corpus, data_dir)
    progress = Trainer(network.to(device), vocabulary, corpus, recipe).fit(work_folder(folder))
    # Measured as it will be stored.
    network.cpu().requires_grad_(False).load_state_dict(stored_weights(network))
    history = progress.paths
    if recipe.data.dataset == "file":
        seen = sorted({text_hash(example.tokens) for example in corpus.train + corpus.dev})
        history = history | {"seen": torch.tensor(seen)}
    record = recipe.model_dump(mode="json")
    model = Checkpoint(folder.name, network, vocabulary, dataset.labels, record, history=history)
    metrics = measure(model, dataset) | {
        "chosen_epoch": progress.best_check.epoch,
        "curve": [asdict(check) for check in progress.checks],
    }
    atlas = build_atlas(model, [row.text for row in dataset.train])
    return replace(model, metrics=metrics, atlas=atlas)


def _device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise TfvisError(f"The device {name} cannot be used: {error}".splitlines()[0]) from error
