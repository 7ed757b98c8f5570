"""An MCCNN as the page's JavaScript reads it. model/unpack.js describes the same fields."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from tfvis.networks.architectures import MCCNN
from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.predictors import ConvPredictor, Pointer

_COARSE_STEPS = 96  # on each side of zero; a byte has room for more, but fewer compress better
_FINE_STEPS = 255
_COMMON_WORDS = 1000  # a vocabulary starts with its commonest
_RARE_WORDS_STEPS = 3


def packed_tables(network: MCCNN) -> dict[str, bytes]:
    """The two word tables, one after the other, as (coarse + fine / 255) × the word's scale.

    Two things make the bytes compress. The second table is close to the first, so its coarse bytes
    are differences, which wrap around. And the fine bytes of a rare word take only a few values.
    """
    tables = torch.stack([network.pretrained.weight, network.words.weight]).detach().numpy()
    scales = abs(tables).max((0, 2), keepdims=True).clip(min=1e-12) / _COARSE_STEPS
    coarse = (tables / scales).round().astype(np.int8)
    steps = np.full_like(scales, _RARE_WORDS_STEPS)
    steps[:, :_COMMON_WORDS] = _FINE_STEPS
    left_over = (tables / scales - coarse).clip(-0.499, 0.499)
    fine = (left_over * steps).round() * (_FINE_STEPS // steps)
    coarse[1] -= coarse[0]
    return {
        "scales": scales.astype("<f4").tobytes(),
        "coarse": coarse.tobytes(),
        "fine": fine.astype(np.int8).tobytes(),
    }


def described_network(network: MCCNN) -> dict[str, Any]:
    """Everything but the word tables, a filter at a time."""
    votes = _numbers(network.output.weight.T)
    banks = []
    for first, conv in network.conv1.numbered_banks():
        filters = [
            {
                "bias": bias,
                "votes": votes[first + index],
                "taps": [_tap(conv, index, tap) for tap in range(conv.layout.width)],
            }
            for index, bias in enumerate(_numbers(conv.get_parameter("bias")))
        ]
        predictor = conv.predictor
        narrow = _numbers(predictor.narrow.weight) if isinstance(predictor, ConvPredictor) else []
        banks.append({"narrow": narrow, "filters": filters})
    return {
        "dimensions": network.words.embedding_dim,
        "reach": network.config.reach[0],
        "baseline": _numbers(network.output.bias),
        "banks": banks,
    }


def _tap(conv: TransformableConv1d, index: int, tap: int) -> dict[str, Any]:
    layout = conv.layout
    reading = {"spacing": tap - layout.centre, "weight": _numbers(conv.weight[index, :, tap])}
    if index >= conv.transformable:
        return reading | {"kind": "fixed"}
    if tap in layout.static:
        offset = conv.static_offsets[index, layout.static.index(tap)].item()
        return reading | {"kind": "static", "offset": offset}
    return reading | {"kind": "dynamic"} | _predictor(conv, index, layout.dynamic.index(tap))


def _predictor(conv: TransformableConv1d, index: int, number: int) -> dict[str, Any]:
    """The part of it that moves one filter's dynamic tap, counted among the dynamic ones."""
    predictor = conv.predictor
    if isinstance(predictor, Pointer):
        key = _numbers(Pointer.KEY_SCALE * predictor.keys[number, index])
        return {"pointer": {"key": key, "odds": _numbers(predictor.prior[number, index].exp())}}
    assert predictor is not None
    channel = number * predictor.filters + index
    kernel = _numbers(predictor.conv.weight[channel].T.flatten())
    bias = predictor.conv.get_parameter("bias")[channel].item()
    return {"conv": {"kernel": kernel, "bias": bias}}


def _numbers(values: Tensor) -> list[Any]:
    """In the fewest digits that keep a float32."""
    return values.detach().numpy().astype(str).astype(float).tolist()
