"""Which runs the tables need, and each one's recipe."""

import hashlib
import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tfvis.experiments.paper import AMAZON, DATASETS
from tfvis.training.recipe import Recipe

_ALL, _WITH_POINTER = tuple(DATASETS), ("sst2", "trec", *AMAZON)
_TF_DCNN = {"transformable": (2, 2), "transformable_pooling": True}
_TF_MCCNN, _POINTER = {"transformable": (20,)}, {"predictor": "pointer"}


@dataclass(frozen=True)
class Variant:
    title: str
    architecture: str  # whose settings it takes; also the name of its plain twin
    datasets: tuple[str, ...] = _ALL
    network: dict[str, Any] = field(default_factory=dict)
    seeds: int = 3


VARIANTS = {
    "dcnn": Variant("DCNN", "dcnn"),
    "tf-dcnn": Variant("TF-DCNN", "dcnn", _ALL, _TF_DCNN),
    "mccnn": Variant("MCCNN", "mccnn"),
    "tf-mccnn": Variant("TF-MCCNN", "mccnn", _ALL, _TF_MCCNN),
    "dcnn-2-2": Variant("DCNN (2,2)", "dcnn", AMAZON, {"transformable": (2, 2)}),
    "dcnn-pooling": Variant("+TF-pooling", "dcnn", AMAZON, {"transformable_pooling": True}),
    "dcnn-2-0": Variant("DCNN (2,0)", "dcnn", AMAZON, {"transformable": (2, 0)}),
    "dcnn-0-2": Variant("DCNN (0,2)", "dcnn", AMAZON, {"transformable": (0, 2)}),
    "mccnn-10": Variant("MCCNN (10)", "mccnn", AMAZON, {"transformable": (10,)}),
    "tf-dcnn-pointer": Variant("TF-DCNN, pointer", "dcnn", _WITH_POINTER, _TF_DCNN | _POINTER),
    "tf-mccnn-pointer": Variant("TF-MCCNN, pointer", "mccnn", _WITH_POINTER, _TF_MCCNN | _POINTER),
    "tf-dcnn-all": Variant(
        "TF-DCNN, every filter", "dcnn", ("sst2",), _TF_DCNN | {"transformable": (64, 64)}
    ),
    "nbow": Variant("NBOW", "dcnn", seeds=1),
    "lstm": Variant("LSTM", "dcnn", seeds=1),
    "bilstm": Variant("BiLSTM", "dcnn", seeds=1),
    "mccnn-dilated": Variant("MCCNN, dilated", "mccnn", seeds=1),
}


class Run(NamedTuple):
    model: str
    dataset: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.dataset}-{self.model}-seed{self.seed}"


def plan() -> list[Run]:
    """Seed by seed, so that a part of the work already fills the tables."""
    runs = [
        Run(model, dataset, seed)
        for dataset in DATASETS
        for model, variant in VARIANTS.items()
        if dataset in variant.datasets
        for seed in range(1 if dataset == "imdb" else variant.seeds)
    ]
    return sorted(runs, key=lambda run: run.seed)


def recipe_of(run: Run) -> Recipe:
    variant, protocol = VARIANTS[run.model], _protocol()
    for_dataset = dict(protocol["amazon" if run.dataset in AMAZON else run.dataset])
    special = {name: for_dataset.pop(name, {}) for name in ("dcnn", "mccnn")}
    own = {
        "data": {"dataset": run.dataset},
        "network": variant.network,
        "training": {"seed": run.seed},
    }
    shared = (protocol["common"], protocol[variant.architecture], for_dataset)
    settings: dict[str, dict[str, Any]] = defaultdict(dict)
    for layer in (*shared, special[variant.architecture], own):
        for table, values in layer.items():
            settings[table] |= values
    description = f"{variant.title} on {DATASETS[run.dataset]}, as tfvis reproduce trains it."
    return Recipe.model_validate({"description": description, **settings})


def fingerprint(run: Run) -> str:
    """Of the recipe, whatever the seed. A setting that is added later leaves it unchanged."""
    settings = recipe_of(run._replace(seed=0)).model_dump_json(
        exclude={"description"}, exclude_defaults=True
    )
    return hashlib.sha256(settings.encode()).hexdigest()[:8]


@cache
def _protocol() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "protocol.toml").read_text("utf-8"))
