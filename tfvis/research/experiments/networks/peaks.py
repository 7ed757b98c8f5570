"""A quicker way to train an MCCNN of the paper's size.

Behind a maximum over time, only each filter's peak counts. So the peaks are found roughly, with no
gradient, and Eq. 4 is then computed in full at those positions alone.
"""

from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.nn.functional import conv2d, linear, max_pool2d, pad

from tfvis.networks.architectures import MCCNN, UNCHANGED, Network, Pass
from tfvis.networks.record import Intervention
from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.fused import SumTaps

ROUGH = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class PeakMCCNN(MCCNN):
    """An MCCNN's weights and logits, with no traces. For the paper's predictor only."""

    def forward(self, rows: Tensor, lengths: Tensor, change: Intervention = UNCHANGED) -> Pass:
        # (table, batch, length, channel). The padding's vector is zero.
        x = self.word_dropout(torch.stack([self.pretrained(rows), self.words(rows)]))
        rough, summed = x.detach().to(ROUGH), x[0].detach() + x[1]
        banks = [conv for _, conv in self.conv1.numbered_banks()]
        widest = max(conv.layout.width for conv in banks)
        weights, locations = [], []
        for conv in banks:
            spare = (0, widest - conv.layout.width)  # a tap of zero weight changes nothing
            weights.append(pad(conv.weight, spare))
            locations.append(pad(_peak_locations(conv, rough, summed, lengths), spare, value=-2))
        scores = _ScoresAt.apply(x, torch.cat(weights).mT, torch.cat(locations, 1))
        features = (scores + torch.cat([_bias(conv) for conv in banks])).relu().sum(0)
        return Pass(self.output(self.dropout(features)), {}, {})


def recast(network: Network, kind: type[MCCNN]) -> MCCNN:
    """The same weights, in the other kind of MCCNN."""
    other = kind(network.config, network.words.weight.data, network.classes)
    other.load_state_dict(network.state_dict())
    return other.train(network.training)


def _peak_locations(
    conv: TransformableConv1d, rough: Tensor, summed: Tensor, lengths: Tensor
) -> Tensor:
    """Where each filter's taps are at its peak: (batch, filter, tap)."""
    moving, width, padding = conv.transformable, conv.layout.width, conv.layout.padding
    weight, bias = conv.weight.detach().to(ROUGH), _bias(conv).detach().to(ROUGH)
    grid = torch.arange(width, dtype=summed.dtype) - padding
    image = rough.flatten(0, 1).mT[:, :, None]
    plain = conv2d(image, weight[moving:, :, None], bias[moving:], padding=(0, padding))
    locations = _peaks(plain[:, :, 0].mT.unflatten(0, (2, -1)), lengths + padding)[..., None] + grid
    if not moving:
        return locations
    projected = linear(rough, weight[:moving].permute(2, 0, 1).flatten(0, 1))
    projected = projected.unflatten(-1, (width, moving)).float()
    offsets, _ = conv._offsets(summed.mT, projected, (len(lengths), plain.shape[-1]), "all")
    moved = SumTaps.apply(projected, offsets.detach(), conv.layout, None) + bias[:moving]
    peaks = _peaks(moved, lengths + padding)
    at_peaks = offsets.gather(1, peaks[:, None, None].expand(-1, 1, width, -1))[:, 0].mT
    return torch.cat([peaks[..., None] + grid + at_peaks, locations], 1)


def _bias(conv: TransformableConv1d) -> Tensor:
    assert conv.bias is not None
    return conv.bias


def _peaks(output: Tensor, lengths: Tensor) -> Tensor:
    """From (table, batch, position, filter), the position of each highest activation (Eq. 10)."""
    first, second = output.relu_()
    inside = torch.arange(first.shape[1]) < lengths[:, None]
    image = first.add_(second).mul_(inside[..., None].to(first.dtype)).mT[:, :, None]
    _, positions = max_pool2d(image, (1, first.shape[1]), return_indices=True)  # argmax is slower
    return positions[:, :, 0, 0]


class _ScoresAt(torch.autograd.Function):
    """Σ_tap weight[filter, tap] · x(locations[batch, filter, tap]), as (table, batch, filter)."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, locations: Tensor) -> Tensor:
        ctx.arrays = [each.detach().contiguous().numpy() for each in (x, weight, locations)]
        return torch.from_numpy(_forward(*ctx.arrays))

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, ...]:
        return tuple(map(torch.from_numpy, _backward(*ctx.arrays, upstream.contiguous().numpy())))


@njit(fastmath=True, cache=True)
def _forward(x: np.ndarray, weight: np.ndarray, locations: np.ndarray) -> np.ndarray:
    scores = np.zeros((len(x), *locations.shape[:2]), x.dtype)
    for table, text, f, tap in np.ndindex(len(x), *locations.shape):
        location = locations[text, f, tap]
        for word in range(
            max(0, int(np.floor(location))), min(x.shape[2], int(np.ceil(location)) + 1)
        ):
            dot = np.float32(0)
            for c in range(x.shape[3]):
                dot += weight[f, tap, c] * x[table, text, word, c]
            scores[table, text, f] += (1 - abs(location - word)) * dot
    return scores


@njit(fastmath=True, cache=True)
def _backward(
    x: np.ndarray, weight: np.ndarray, locations: np.ndarray, upstream: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    for_x, for_weight = np.zeros_like(x), np.zeros_like(weight)
    for_locations = np.zeros_like(locations)
    for table, text, f, tap in np.ndindex(len(x), *locations.shape):
        gradient, location = upstream[table, text, f], locations[text, f, tap]
        if gradient == 0:
            continue
        left = int(np.floor(location))
        for word in range(max(0, left), min(x.shape[2], left + 2)):
            share, dot = np.float32(gradient * (1 - abs(location - word))), np.float32(0)
            for c in range(x.shape[3]):
                dot += weight[f, tap, c] * x[table, text, word, c]
            for_locations[text, f, tap] += gradient * (-dot if word == left else dot)
            if share != 0:
                for c in range(x.shape[3]):
                    for_x[table, text, word, c] += share * weight[f, tap, c]
                for c in range(x.shape[3]):
                    for_weight[f, tap, c] += share * x[table, text, word, c]
    return for_x, for_weight, for_locations
