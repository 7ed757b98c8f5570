"""Updates: an adaptive optimiser for the weights, the normalised gradient for static offsets."""

import re
from collections import defaultdict
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn, optim

from tfvis.networks.architectures import Network
from tfvis.nn import normalised_step
from tfvis.training.recipe import TrainingSettings

_KINDS: dict[str, Any] = {"adadelta": optim.Adadelta, "adagrad": optim.Adagrad}
_KINDS["adam"] = partial(optim.Adam, fused=True)


class Updater:
    def __init__(self, network: Network, settings: TrainingSettings, sparse: bool = True) -> None:
        """A small batch touches few of the word table's rows, so `sparse` updates only those."""
        self.network, self.settings = network, settings
        by_rate: dict[float, list[nn.Parameter]] = defaultdict(list)
        for name, parameter in network.named_parameters():
            if parameter.requires_grad and not name.endswith(("words.weight", "static_offsets")):
                is_bias = re.fullmatch(r"conv.*\.(bias|prior)|neutral", name)
                own_rate = settings.bias_learning_rate if is_bias else None
                by_rate[own_rate or settings.learning_rate].append(parameter)
        groups = [{"params": own, "full_rate": rate} for rate, own in by_rate.items()]
        word_rate = settings.word_learning_rate or settings.learning_rate
        words = [{"params": [network.words.weight], "full_rate": word_rate}]
        network.words.sparse = sparse and settings.optimizer == "adam"
        apart = [optim.SparseAdam(words)] if network.words.sparse else []
        self.optimisers = [_KINDS[settings.optimizer](groups if apart else groups + words), *apart]

    def step(self, done: float) -> None:
        """`done` is the share of training that lies behind."""
        settings = self.settings
        factors = {"linear": min(1.0, 2 * (1 - done)), "paper": 0.1 if done >= 2 / 3 else 1.0}
        banks = self.network.convs["conv1"].numbered_banks() if settings.side_damping else []
        before = [(conv, conv.weight.detach().clone()) for _, conv in banks]
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["full_rate"] * factors.get(settings.schedule, 1.0)
            optimiser.step()
        # An adaptive optimiser undoes any scaling of the gradient, so the step itself is damped.
        for conv, old in before:
            old[..., conv.layout.centre] = conv.weight.data[..., conv.layout.centre]
            conv.weight.data.lerp_(old, settings.side_damping)
        for layer in self.network.convs.values():
            normalised_step(layer, settings.static_step, settings.static_limit)
        for pool in self.network.pools.values():
            normalised_step(pool, settings.pooling_static_step)

    def state(self) -> dict[str, Tensor]:
        return {
            f"{number}/{index}/{name}": torch.as_tensor(value)
            for number, optimiser in enumerate(self.optimisers)
            for index, state in optimiser.state_dict()["state"].items()
            for name, value in state.items()
        }

    def restore(self, saved: dict[str, Tensor]) -> None:
        states: list[Any] = [each.state_dict() | {"state": {}} for each in self.optimisers]
        for key, value in saved.items():
            number, index, name = key.split("/")
            # SparseAdam counts its steps in a plain int.
            restored = value if value.is_floating_point() else value.item()
            states[int(number)]["state"].setdefault(int(index), {})[name] = restored
        for optimiser, state in zip(self.optimisers, states, strict=True):
            optimiser.load_state_dict(state)
