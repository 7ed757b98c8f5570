"""Updates: an adaptive optimiser for the weights, the normalised gradient for static offsets."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn, optim

from tfvis.models.networks import Network
from tfvis.training.recipe import TrainingSettings


@torch.no_grad()
def normalised_step(offsets: Iterable[Tensor], size: float, limit: float | None = None) -> None:
    """Δp ← Δp - size · (∂L/∂Δp) / |∂L/∂Δp|  (Eq. 9), with no step where the gradient is zero."""
    for offset in offsets:
        if offset.grad is not None:
            offset -= size * offset.grad.sign()
        if limit is not None:
            offset.clamp_(-limit, limit)


def rate_factor(schedule: str, progress: float) -> float:
    if schedule == "linear":
        return min(1.0, 2 * (1 - progress))
    return 0.1 if schedule == "paper" and progress >= 2 / 3 else 1.0


class Updater:
    def __init__(self, network: Network, settings: TrainingSettings) -> None:
        self.settings = settings
        self.conv_offsets = [
            conv.static_offsets
            for layer in network.convs.values()
            for _, conv in layer.numbered_banks()
        ]
        self.pool_offsets = [pool.static_offsets for pool in network.pools.values()]
        apart = {id(p) for p in (*self.conv_offsets, *self.pool_offsets, network.words.weight)}
        weights = [p for p in network.parameters() if p.requires_grad and id(p) not in apart]
        self.rates = (settings.learning_rate, settings.word_learning_rate or settings.learning_rate)
        self.optimisers = self._build(weights, network.words)

    def step(self, progress: float) -> None:
        for optimiser, rate in zip(self.optimisers, self.rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * rate_factor(self.settings.schedule, progress)
            optimiser.step()
        normalised_step(self.conv_offsets, self.settings.static_step, self.settings.static_limit)
        normalised_step(self.pool_offsets, self.settings.pooling_static_step)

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
