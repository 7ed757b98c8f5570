"""The paper's Tables 2 and 3, and the trials on dev splits that chose their settings."""

import time
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tfvis.corpus.atlas import span_changes
from tfvis.model import Model
from tfvis.paper import AMAZON, DATASETS, TITLES, UNTUNED, pack
from tfvis.research.datasets import load_dataset
from tfvis.research.experiments.rivals import RIVALS
from tfvis.research.experiments.running import Rows, Run, checkpoint_folder
from tfvis.research.measure import measured
from tfvis.research.probes import negation_sentences
from tfvis.research.train import train_on
from tfvis.training import Recipe, right_answers

PROTOCOL = tomllib.loads(Path(__file__).with_name("protocol.toml").read_text("utf-8"))


class Variant(NamedTuple):
    architecture: str  # whose settings it takes
    network: dict[str, Any]  # what it changes
    datasets: tuple[str, ...] = tuple(DATASETS)


_POOLING, _POINTER = {"transformable_pooling": True}, {"predictor": "pointer"}
_TF_DCNN, _TF_MCCNN = {"transformable": (2, 2)} | _POOLING, {"transformable": (20,)}
VARIANTS = {
    "dcnn": Variant("dcnn", {}),
    "tf-dcnn": Variant("dcnn", _TF_DCNN),
    "mccnn": Variant("mccnn", {}),
    "tf-mccnn": Variant("mccnn", _TF_MCCNN),
    "dcnn-2-2": Variant("dcnn", {"transformable": (2, 2)}, AMAZON),
    "dcnn-pooling": Variant("dcnn", _POOLING, AMAZON),
    "dcnn-2-0": Variant("dcnn", {"transformable": (2, 0)}, AMAZON),
    "dcnn-0-2": Variant("dcnn", {"transformable": (0, 2)}, AMAZON),
    "mccnn-10": Variant("mccnn", {"transformable": (10,)}, AMAZON),
    "dcnn-max": Variant("dcnn", {"ending": "max"}, AMAZON),
    "dcnn-pooling-max": Variant("dcnn", _POOLING | {"ending": "max"}, AMAZON),
    "dcnn-mean": Variant("dcnn", {"ending": "mean"}, AMAZON),
    "dcnn-pooling-mean": Variant("dcnn", _POOLING | {"ending": "mean"}, AMAZON),
    "tf-dcnn-pointer": Variant("dcnn", _TF_DCNN | _POINTER, ("sst2", "trec", *AMAZON)),
    "tf-mccnn-pointer": Variant("mccnn", _TF_MCCNN | _POINTER, ("sst2", "trec", *AMAZON)),
    "tf-dcnn-all": Variant("dcnn", _TF_DCNN | {"transformable": (64, 64)}, ("sst2",)),
    "nbow": Variant("dcnn", {}),
    "lstm": Variant("dcnn", {}),
    "bilstm": Variant("dcnn", {}),
    "mccnn-dilated": Variant("mccnn", {}),
}
_TRIAL_SEED = 100  # which no table uses, so that a lucky start is not chosen and then reported


def runs() -> list[Run]:
    """Seed by seed, so that a part of the work already fills the tables."""
    return [
        {"model": model, "dataset": dataset, "seed": seed}
        for seed in range(3)
        for dataset in DATASETS
        for model, variant in VARIANTS.items()
        if dataset in variant.datasets
        and (seed == 0 or (dataset != "imdb" and model not in RIVALS))
    ]


def trials() -> list[Run]:
    """A DCNN tries each ending. Then, with the chosen one, a model changes a setting at a time."""
    planned = []
    for model, changes in PROTOCOL["tuning"]["changes"].items():
        start = {"ending": "max"} | PROTOCOL["tuning"]["start"]
        settings = [start]
        if VARIANTS[model].architecture == "dcnn":
            settings += [start | {"ending": ending} for ending in ("mean", "chunks")]
            start = start | {"ending": PROTOCOL["dcnn"]["network"]["ending"]}
        settings += [start | {name: value} for name, value in changes.items()]
        planned += [{"model": model, "dataset": d} | each for each in settings for d in AMAZON]
    return planned


def layered_recipe(*layers: dict[str, Any]) -> Recipe:
    """A later layer's settings replace an earlier one's."""
    settings: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            settings[name] = settings.get(name, {}) | value if isinstance(value, dict) else value
    return Recipe.model_validate(settings)


def recipe_of(model: str, dataset: str, seed: int, *changes: dict[str, Any]) -> Recipe:
    variant = VARIANTS[model]
    own = {
        "description": f"{TITLES[model]} on {DATASETS[dataset]}, as tfvis reproduce trains it.",
        "data": {"dataset": dataset},
        "network": variant.network,
        "training": {"seed": seed},
    }
    return layered_recipe(
        PROTOCOL["common"],
        PROTOCOL[variant.architecture],
        PROTOCOL["earlier"][variant.architecture] if model in UNTUNED else {},
        PROTOCOL["amazon" if dataset in AMAZON else dataset],
        own,
        *changes,
    )


def perform(run: Run, data_dir: Path | None, checkpoints: Path | None = None) -> Rows:
    start, dataset = time.process_time(), load_dataset(run["dataset"], data_dir)
    model = train_on(
        run["model"], recipe_of(**run), dataset, data_dir, rival=RIVALS.get(run["model"])
    )
    right = right_answers(model, dataset.test, "all")
    row = pack(right) | {"test_accuracy": _percent(right), "dev_accuracy": _dev_accuracy(model)}
    if model.has_offsets:
        row["test_dynamic_off"] = _percent(right_answers(model, dataset.test, "static"))
        row["test_offsets_off"] = _percent(right_answers(model, dataset.test, "none"))
        for layer, change in span_changes(model.shapes()).groupby("layer").mean().items():
            row[f"{layer}_span_change"] = round(change, 3)
        if run["dataset"] == "sst2":
            row["skip_captures"] = _percent(_lands_on_both(model))
    row["seconds"] = round(time.process_time() - start)
    if folder := checkpoint_folder(run, checkpoints):
        measured(model, data_dir).save(folder, overwrite=True)
    return [row]


def perform_trial(trial: Run, data_dir: Path | None) -> Rows:
    start = time.process_time()
    changes = {
        "network": {name: trial[name] for name in ("ending", "dropout", "pooling_mu")},
        "training": {name: trial[name] for name in ("learning_rate", "static_step")},
    }
    recipe = recipe_of(trial["model"], trial["dataset"], _TRIAL_SEED, changes)
    dataset = replace(load_dataset(trial["dataset"], data_dir), test=[])
    accuracy = _dev_accuracy(train_on(trial["model"], recipe, dataset, data_dir))
    return [{"dev_accuracy": accuracy, "seconds": round(time.process_time() - start)}]


def _lands_on_both(model: Model) -> np.ndarray:
    """For each negated sentence, whether a filter's taps land on "not" and on its adjective."""
    found = []
    for trace in map(model.trace, negation_sentences(gaps=(2, 3, 4)).query("negated")["text"]):
        pairs = trace.captures()[["first", "second"]].to_numpy().tolist()
        found.append([trace.tokens.index("not"), len(trace.tokens) - 2] in pairs)
    return np.array(found)


def _dev_accuracy(model: Model) -> float:
    return float(round(max(check["dev_accuracy"] for check in model.metrics["curve"]), 2))


def _percent(flags: np.ndarray) -> float:
    return round(100 * float(flags.mean()), 2)
