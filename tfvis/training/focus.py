"""What makes an MCCNN readable: few filters behind each answer, and taps that move only for gain.

A filter's effect is its highest activation times the spread of its output weights. With two
classes, that is the size of its term in the log-odds.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tfvis.networks.architectures import Network
from tfvis.networks.layer import BankPass

LEADING_FILTERS = 4


def focus_losses(banks: Sequence[BankPass], output: nn.Linear) -> tuple[Tensor, Tensor]:
    """Two terms, each summed over the batch.

    tail       Σ effect, over all but each text's leading filters
    stay home  Σ effect · log(1 + |offset|), over each filter's dynamic taps where it peaks
    """
    features, travel = [], []
    for bank in banks:
        feature, peak = bank.activation.max(-1)
        offsets = bank.trace.offsets.take_along_dim(peak[..., None, None], -1).squeeze(-1)
        features.append(feature)
        travel.append(offsets[..., bank.conv.layout.dynamic].abs().log1p().sum(-1))
    effects = torch.cat(features, -1) * _spread(output)
    tail = effects.sort(descending=True).values[:, LEADING_FILTERS:].sum()
    return tail, (effects.detach() * torch.cat(travel, -1)).sum()


@torch.no_grad()
def scale_filters(network: Network) -> None:
    """Makes each filter's activation its effect. ReLU and max commute with it: no answer moves."""
    scale = _spread(network.output).clamp(min=1e-6)
    for first, conv in network.convs["conv1"].numbered_banks():
        own = scale[first : first + conv.out_channels]
        conv.weight *= own[:, None, None]
        assert conv.bias is not None
        conv.bias *= own
    network.output.weight.copy_((network.output.weight - network.output.weight.mean(0)) / scale)


def _spread(output: nn.Linear) -> Tensor:
    return output.weight.amax(0) - output.weight.amin(0)
