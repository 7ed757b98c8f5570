"""One run, from its name to its row."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tfvis.atlas.static_shapes import conv_shapes, layer_summary
from tfvis.cards.metrics import with_card_and_atlas
from tfvis.checkpoint.contents import Checkpoint
from tfvis.checkpoint.write import save_checkpoint
from tfvis.datasets.readers import Dataset, load_dataset
from tfvis.experiments.networks.peaks import PeakMCCNN, recast
from tfvis.experiments.networks.rivals import RIVALS
from tfvis.experiments.runs.plan import Run, fingerprint, recipe_of
from tfvis.experiments.runs.results import pack
from tfvis.models.networks import MCCNN
from tfvis.negation.sweep import run_sweep
from tfvis.scoring.predictions import correct
from tfvis.training.fit import fit
from tfvis.training.recipe import Recipe


def _train(run: Run, recipe: Recipe, dataset: Dataset, data_dir: Path | None) -> Checkpoint:
    # On one thread, so that a result does not depend on how many runs share the machine.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    config = recipe.network
    if run.model in RIVALS or config.architecture == "dcnn" or config.predictor == "pointer":
        return fit(run.name, recipe, dataset, data_dir, rival=RIVALS.get(run.model))
    model = fit(run.name, recipe, dataset, data_dir, rival=partial(recast, kind=PeakMCCNN))
    return replace(model, network=recast(model.network, MCCNN).requires_grad_(False))


def perform(run: Run, data_dir: Path | None, checkpoints: Path | None) -> dict[str, Any]:
    start, dataset = time.process_time(), load_dataset(run.dataset, data_dir)
    model = _train(run, recipe_of(run), dataset, data_dir)
    right = correct(model, dataset.test)
    row = run._asdict() | pack(right)
    row |= {
        "test_accuracy": _percent(right),
        "dev_accuracy": round(max(check["dev_accuracy"] for check in model.metrics["curve"]), 2),
        "recipe": fingerprint(run),
    }
    if model.network.config.has_offsets:
        row |= _mechanism(model, dataset, with_captures=run.dataset == "sst2")
    row["seconds"] = round(time.process_time() - start)
    if checkpoints and run.model not in RIVALS:
        save_checkpoint(with_card_and_atlas(model, dataset), checkpoints / run.name, overwrite=True)
    return row


def _mechanism(model: Checkpoint, dataset: Dataset, with_captures: bool) -> dict[str, float]:
    figures = {
        "test_dynamic_off": _percent(correct(model, dataset.test, "static")),
        "test_offsets_off": _percent(correct(model, dataset.test, "none")),
    }
    for layer, change in layer_summary(conv_shapes(model))["dilation"].items():
        figures[f"{layer}_span_change"] = round(change, 3)
    if with_captures:
        captured = run_sweep(model, model.labels.index("positive"))["captured"].dropna()
        figures["skip_captures"] = _percent(captured.to_numpy(bool))
    return figures


def _percent(flags: np.ndarray) -> float:
    return round(100 * float(flags.mean()), 2)
