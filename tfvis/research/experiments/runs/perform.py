"""One run of the tables or of tuning, from its name to its row."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tfvis.corpus.atlas.static_shapes import layer_summary
from tfvis.corpus.predictions import correct
from tfvis.model import Model
from tfvis.negation.sweep import run_sweep
from tfvis.networks.architectures import MCCNN
from tfvis.networks.checkpoint.write import save_checkpoint
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.experiments.networks.peaks import PeakMCCNN, recast
from tfvis.research.experiments.networks.rivals import RIVALS
from tfvis.research.experiments.runs.plan import Run
from tfvis.research.experiments.runs.results import PlannedRun, Row, pack
from tfvis.research.experiments.runs.tuning import Trial
from tfvis.research.training.fit import fit
from tfvis.research.training.run import measured
from tfvis.text.labelled import Dataset


def perform_run(run: Run, data_dir: Path | None, checkpoints: Path | None) -> list[Row]:
    start, dataset = time.process_time(), load_dataset(run.dataset, data_dir)
    model = _train(run, dataset, data_dir)
    right = correct(model, dataset.test)
    row = pack(right) | {"test_accuracy": _percent(right), "dev_accuracy": _dev_accuracy(model)}
    if model.network.config.has_offsets:
        row |= _mechanism(model, dataset, with_captures=run.dataset == "sst2")
    row["seconds"] = round(time.process_time() - start)
    if checkpoints:
        save_checkpoint(measured(model, data_dir), checkpoints / run.name, overwrite=True)
    return [row]


def perform_trial(trial: Trial, data_dir: Path | None, checkpoints: None) -> list[Row]:
    start = time.process_time()
    dataset = replace(load_dataset(trial.dataset, data_dir), test=[])
    accuracy = _dev_accuracy(_train(trial, dataset, data_dir))
    return [{"dev_accuracy": accuracy, "seconds": round(time.process_time() - start)}]


def _train(job: PlannedRun, dataset: Dataset, data_dir: Path | None) -> Model:
    recipe, rival = job.to_recipe(), RIVALS.get(job.model)
    if rival or recipe.network.architecture == "dcnn" or recipe.network.predictor == "pointer":
        return fit(job.name, recipe, dataset, data_dir, rival=rival)
    model = fit(job.name, recipe, dataset, data_dir, rival=partial(recast, kind=PeakMCCNN))
    return replace(model, network=recast(model.network, MCCNN).requires_grad_(False))


def _dev_accuracy(model: Model) -> float:
    return float(round(max(check["dev_accuracy"] for check in model.metrics["curve"]), 2))


def _mechanism(model: Model, dataset: Dataset, with_captures: bool) -> dict[str, float]:
    figures = {
        "test_dynamic_off": _percent(correct(model, dataset.test, "static")),
        "test_offsets_off": _percent(correct(model, dataset.test, "none")),
    }
    for layer, change in layer_summary(model.shapes())["dilation"].items():
        figures[f"{layer}_span_change"] = round(change, 3)
    if with_captures:
        captured = run_sweep(model, model.labels.index("positive"))["captured"].dropna()
        figures["skip_captures"] = _percent(captured.to_numpy(bool))
    return figures


def _percent(flags: np.ndarray) -> float:
    return round(100 * float(flags.mean()), 2)
