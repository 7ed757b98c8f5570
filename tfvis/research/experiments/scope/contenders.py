"""The scope experiment's networks and runs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from tfvis.networks.architectures import Network
from tfvis.research.experiments.networks.rivals import RIVALS, SpreadMCCNN
from tfvis.research.experiments.runs.protocol import layered_recipe, protocol
from tfvis.research.training.recipe import Recipe

REACH = 12
TESTED_GAPS = range(REACH + 1)
LONGEST_SEEN: int = protocol()["scope"]["data"]["scope_gap"]
BETWEEN: str = protocol()["scope"]["data"]["scope_between"]
_SEEDS = 3

_MCCNN = {"architecture": "mccnn", "filters": [48], "transformable": [0], "reach": [REACH]}
_DCNN = {"architecture": "dcnn", "filters": [64, 64], "transformable": [0, 0], "reach": [1, 1]}
_TF_MCCNN = _MCCNN | {"transformable": [48]}
_POINTER = _TF_MCCNN | {"predictor": "pointer"}


@dataclass(frozen=True)
class Contender:
    title: str
    network: dict[str, Any]
    rival: Callable[[Network], Network] | None = None
    guided_filters: int = 0

    @property
    def moving(self) -> bool:
        return any(self.network["transformable"])


CONTENDERS = {
    "mccnn": Contender("Plain MCCNN", _MCCNN),
    "mccnn-wide": Contender("Wide MCCNN", _MCCNN, partial(SpreadMCCNN, wider_by=REACH)),
    "mccnn-dilated": Contender("Dilated MCCNN", _MCCNN, RIVALS["mccnn-dilated"]),
    "dcnn": Contender("Two-layer DCNN", _DCNN),
    "bilstm": Contender("BiLSTM", _DCNN, RIVALS["bilstm"]),
    "tf-mccnn": Contender("TF, paper's predictor", _TF_MCCNN),
    "tf-mccnn-pointer": Contender("TF, pointer", _POINTER),
    "tf-mccnn-guided": Contender("TF, guided pointer", _POINTER, guided_filters=4),
}


class ScopeRun(NamedTuple):
    model: str
    seed: int

    @property
    def name(self) -> str:
        return f"scope-{self.model}-seed{self.seed}"

    def to_recipe(self) -> Recipe:
        contender = CONTENDERS[self.model]
        training = {"seed": self.seed, "guided_filters": contender.guided_filters}
        own = {"network": contender.network, "training": training}
        return layered_recipe(protocol()["scope"], own)


def scope_runs() -> list[ScopeRun]:
    return [ScopeRun(model, seed) for seed in range(_SEEDS) for model in CONTENDERS]
