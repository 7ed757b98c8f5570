"""Updates: an adaptive optimiser for the weights, the normalised gradient for static offsets."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn, optim

from tfvis.networks.architectures import Network
from tfvis.nn import normalised_step
from tfvis.training.settings import TrainingSettings


def rate_factor(schedule: str, progress: float) -> float:
    if schedule == "linear":
        return min(1.0, 2 * (1 - progress))
    return 0.1 if schedule == "paper" and progress >= 2 / 3 else 1.0


class Updater:
    def __init__(
        self, network: Network, settings: TrainingSettings, rate_of: Callable[[str], float]
    ) -> None:
        self.network, self.settings = network, settings
        self.optimisers = self._build(rate_of)
        self.rates = [group["lr"] for group in self._groups()]

    def step(self, progress: float) -> None:
        for group, rate in zip(self._groups(), self.rates, strict=True):
            group["lr"] = rate * rate_factor(self.settings.schedule, progress)
        with self._sides_damped():
            for optimiser in self.optimisers:
                optimiser.step()
        for layer in self.network.convs.values():
            normalised_step(layer, self.settings.static_step, self.settings.static_limit)
        for pool in self.network.pools.values():
            normalised_step(pool, self.settings.pooling_static_step)

    @contextmanager
    def _sides_damped(self) -> Iterator[None]:
        """A few rows teach which words matter, but hardly which words stand beside them.

        An adaptive optimiser undoes any scaling of the gradient, so the step itself is scaled.
        """
        damping = self.settings.side_damping
        convs = (
            [conv for _, conv in self.network.convs["conv1"].numbered_banks()] if damping else []
        )
        before = [conv.weight.detach().clone() for conv in convs]
        yield
        for conv, old in zip(convs, before, strict=True):
            old[..., conv.layout.centre] = conv.weight.data[..., conv.layout.centre]
            conv.weight.data.lerp_(old, damping)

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

    def _groups(self) -> list[dict[str, Any]]:
        return [group for optimiser in self.optimisers for group in optimiser.param_groups]

    def _build(self, rate_of: Callable[[str], float]) -> list[optim.Optimizer]:
        settings, words = self.settings, self.network.words
        by_rate: dict[float, list[nn.Parameter]] = defaultdict(list)
        for name, parameter in self.network.named_parameters():
            if parameter.requires_grad and not name.endswith(("words.weight", "static_offsets")):
                by_rate[rate_of(name)].append(parameter)
        groups = [{"params": parameters, "lr": rate} for rate, parameters in by_rate.items()]
        word_rate = rate_of("words.weight")
        if settings.optimizer == "adam":
            words.sparse = True  # a batch touches few of the table's rows
            return [optim.Adam(groups, fused=True), optim.SparseAdam([words.weight], word_rate)]
        kind = optim.Adadelta if settings.optimizer == "adadelta" else optim.Adagrad
        return [kind(groups), kind([words.weight], word_rate)]
