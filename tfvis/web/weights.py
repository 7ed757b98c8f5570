"""An MCCNN as the page's JavaScript reads it. model/unpack.js describes the same fields."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tfvis.networks.architectures import MCCNN
from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.predictors import Pointer, WindowPredictor

_COARSE_STEPS = 96  # on each side of zero; a byte has room for more, but fewer compress better
_FINE_STEPS = 255
_COMMON_WORDS = 1000  # a vocabulary starts with its commonest
_RARE_WORDS_STEPS = 3


def packed_networks(networks: Sequence[MCCNN]) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    """Each one's description, and their word tables by name. They have one vocabulary.

    A table that two of them share, as twins share the fixed one, is packed once.
    """
    tables: list[Tensor] = []

    def number_of(table: Tensor) -> int:
        if not any(map(table.equal, tables)):
            tables.append(table)
        return list(map(table.equal, tables)).index(True)

    described = [
        _described(each)
        | {"tables": [number_of(each.pretrained.weight), number_of(each.words.weight)]}
        for each in networks
    ]
    return described, _packed(torch.stack(tables).detach().numpy())


def _packed(tables: np.ndarray) -> dict[str, bytes]:
    """Each value as (coarse + fine / 255) × the word's scale.

    Two things make the bytes compress. Later tables are close to the first, so their coarse bytes
    are differences, which wrap around. And the fine bytes of a rare word take only a few values.
    """
    scales = abs(tables).max((0, 2), keepdims=True).clip(min=1e-12) / _COARSE_STEPS
    coarse = (tables / scales).round().astype(np.int8)
    steps = np.full_like(scales, _RARE_WORDS_STEPS)
    steps[:, :_COMMON_WORDS] = _FINE_STEPS
    left_over = (tables / scales - coarse).clip(-0.499, 0.499)
    fine = ((left_over * steps).round() * (_FINE_STEPS // steps)).astype(np.int8)
    coarse[1:] -= coarse[0]
    blocks = {"scales": scales.astype("<f4").tobytes()}
    for number in range(len(tables)):
        blocks[f"coarse{number}"] = coarse[number].tobytes()
        blocks[f"fine{number}"] = fine[number].tobytes()
    return blocks


def _described(network: MCCNN) -> dict[str, Any]:
    """Everything but the word tables, a filter at a time."""
    votes = _numbers(network.say())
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
        narrow = _numbers(predictor.projection) if isinstance(predictor, WindowPredictor) else []
        banks.append({"narrow": narrow, "filters": filters})
    return {
        "dimensions": network.words.embedding_dim,
        "reach": network.config.reach[0],
        "baseline": _numbers(network.logits_of(torch.zeros(1, len(votes)))[0]),
        "hasBand": network.config.neutral,
        "hasOffsets": network.config.has_offsets,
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
    kernel = _numbers(predictor.kernel[channel].T.flatten())
    bias = predictor.shift[channel].item()
    return {"conv": {"kernel": kernel, "bias": bias}}


def _numbers(values: Tensor) -> list[Any]:
    """In the fewest digits that keep a float32."""
    return values.detach().numpy().astype(str).astype(float).tolist()
