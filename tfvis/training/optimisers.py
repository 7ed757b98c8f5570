"""Updates: an adaptive optimiser for the weights, the normalised gradient for static offsets."""

from typing import Any

import torch
from torch import Tensor, nn, optim

from tfvis.models.networks import Network
from tfvis.nn import normalised_step
from tfvis.training.recipe import TrainingSettings


def rate_factor(schedule: str, progress: float) -> float:
    if schedule == "linear":
        return min(1.0, 2 * (1 - progress))
    return 0.1 if schedule == "paper" and progress >= 2 / 3 else 1.0


class Updater:
    def __init__(self, network: Network, settings: TrainingSettings) -> None:
        self.network, self.settings = network, settings
        apart = {"words.weight"} | {
            n for n, _ in network.named_parameters() if n.endswith("static_offsets")
        }
        weights = [
            p for name, p in network.named_parameters() if p.requires_grad and name not in apart
        ]
        self.rates = (settings.learning_rate, settings.word_learning_rate or settings.learning_rate)
        self.optimisers = self._build(weights, network.words)

    def step(self, progress: float) -> None:
        for optimiser, rate in zip(self.optimisers, self.rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * rate_factor(self.settings.schedule, progress)
            optimiser.step()
        for layer in self.network.convs.values():
            normalised_step(layer, self.settings.static_step, self.settings.static_limit)
        for pool in self.network.pools.values():
            normalised_step(pool, self.settings.pooling_static_step)

    def state(self) -> dict[str, Tensor]:
        return {
            f"{number}/{index}/{name}": torch.as_tensor(value)
            for number, optimiser in enumerate(self.optimisers)
            for index, state in optimiser.state_dict()["state"].items()
            for name, value in state.items()
        }

    def restore(self, saved: dict[str, Tensor]) -> None:
        states: list[dict[str, Any]] = [
            optimiser.state_dict() | {"state": {}} for optimiser in self.optimisers
        ]
        for key, value in saved.items():
            number, index, name = key.split("/")
            # SparseAdam counts its steps in a plain int.
            restored = value if value.is_floating_point() else value.item()
            states[int(number)]["state"].setdefault(int(index), {})[name] = restored
        for optimiser, state in zip(self.optimisers, states, strict=True):
            optimiser.load_state_dict(state)

    def _build(self, weights: list[nn.Parameter], words: nn.Embedding) -> list[optim.Optimizer]:
        if self.settings.optimizer == "adam":
            words.sparse = True  # a batch touches few of the table's rows
            return [optim.Adam(weights, fused=True), optim.SparseAdam([words.weight])]
        kind = optim.Adadelta if self.settings.optimizer == "adadelta" else optim.Adagrad
        return [kind(weights), kind([words.weight])]
