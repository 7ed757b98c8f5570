"""Which runs the tables need, and each one's recipe."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from tfvis.networks.config import Ending
from tfvis.research.experiments.paper import AMAZON, DATASETS
from tfvis.research.experiments.runs.protocol import Layer, layered_recipe, protocol
from tfvis.research.training.recipe import Recipe

ENDINGS: tuple[Ending, ...] = get_args(Ending)
CHOSEN_ENDING: Ending = protocol()["dcnn"]["network"]["ending"]
_ALL, _WITH_POINTER = tuple(DATASETS), ("sst2", "trec", *AMAZON)
_POOLING = {"transformable_pooling": True}
_TF_DCNN, _TF_MCCNN = {"transformable": (2, 2)} | _POOLING, {"transformable": (20,)}
_POINTER = {"predictor": "pointer"}


@dataclass(frozen=True)
class Variant:
    title: str
    architecture: str  # whose settings it takes; also the name of its plain twin
    datasets: tuple[str, ...] = _ALL
    network: dict[str, Any] = field(default_factory=dict)
    seeds: int = 3
    earlier: bool = False  # keeps the settings from before tuning

    @property
    def label(self) -> str:
        return f"{self.title} †" if self.earlier else self.title


def with_ending(model: str, ending: Ending) -> str:
    """The name of "dcnn" or "dcnn-pooling" when it has that ending."""
    return model if ending == CHOSEN_ENDING else f"{model}-{ending}"


def _other_endings() -> dict[str, Variant]:
    plain: dict[str, bool] = {}
    models = (("dcnn", "DCNN", plain), ("dcnn-pooling", "+TF-pooling", _POOLING))
    return {
        with_ending(model, ending): Variant(
            f"{title}, {ending} ending", "dcnn", AMAZON, network | {"ending": ending}
        )
        for ending in ENDINGS
        if ending != CHOSEN_ENDING
        for model, title, network in models
    }


VARIANTS = {
    "dcnn": Variant("DCNN", "dcnn"),
    "tf-dcnn": Variant("TF-DCNN", "dcnn", _ALL, _TF_DCNN),
    "mccnn": Variant("MCCNN", "mccnn"),
    "tf-mccnn": Variant("TF-MCCNN", "mccnn", _ALL, _TF_MCCNN),
    "dcnn-2-2": Variant("DCNN (2,2)", "dcnn", AMAZON, {"transformable": (2, 2)}),
    "dcnn-pooling": Variant("+TF-pooling", "dcnn", AMAZON, _POOLING),
    "dcnn-2-0": Variant("DCNN (2,0)", "dcnn", AMAZON, {"transformable": (2, 0)}),
    "dcnn-0-2": Variant("DCNN (0,2)", "dcnn", AMAZON, {"transformable": (0, 2)}),
    "mccnn-10": Variant("MCCNN (10)", "mccnn", AMAZON, {"transformable": (10,)}),
    **_other_endings(),
    "tf-dcnn-pointer": Variant(
        "TF-DCNN, pointer", "dcnn", _WITH_POINTER, _TF_DCNN | _POINTER, earlier=True
    ),
    "tf-mccnn-pointer": Variant(
        "TF-MCCNN, pointer", "mccnn", _WITH_POINTER, _TF_MCCNN | _POINTER, earlier=True
    ),
    "tf-dcnn-all": Variant(
        "TF-DCNN, every filter",
        "dcnn",
        ("sst2",),
        _TF_DCNN | {"transformable": (64, 64)},
        earlier=True,
    ),
    "nbow": Variant("NBOW", "dcnn", seeds=1, earlier=True),
    "lstm": Variant("LSTM", "dcnn", seeds=1, earlier=True),
    "bilstm": Variant("BiLSTM", "dcnn", seeds=1, earlier=True),
    "mccnn-dilated": Variant("MCCNN, dilated", "mccnn", seeds=1, earlier=True),
}


class Run(NamedTuple):
    model: str
    dataset: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.dataset}-{self.model}-seed{self.seed}"

    def to_recipe(self, *changes: Layer) -> Recipe:
        variant, tables = VARIANTS[self.model], protocol()
        layers = [tables["common"], tables[variant.architecture]]
        if variant.earlier:
            layers.append(tables["earlier"][variant.architecture])
        layers.append(tables["amazon" if self.dataset in AMAZON else self.dataset])
        title = f"{variant.title} on {DATASETS[self.dataset]}"
        own = {
            "description": f"{title}, as tfvis reproduce trains it.",
            "data": {"dataset": self.dataset},
            "network": variant.network,
            "training": {"seed": self.seed},
        }
        return layered_recipe(*layers, own, *changes)


def table_runs() -> list[Run]:
    """Seed by seed, so that a part of the work already fills the tables."""
    runs = [
        Run(model, dataset, seed)
        for dataset in DATASETS
        for model, variant in VARIANTS.items()
        if dataset in variant.datasets
        for seed in range(1 if dataset == "imdb" else variant.seeds)
    ]
    return sorted(runs, key=lambda run: run.seed)
