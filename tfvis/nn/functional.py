"""Eq. 4 for given offsets.

Interpolation is linear, so each tap's dot product with every position is taken first, and those
scalars are interpolated. Offsets are laid out as (batch, position, tap, filter): sentences are
short, so the filters make the better innermost axis.
"""

import math

import torch
from torch import Tensor
from torch.nn.functional import linear

from tfvis.nn.sampling import sum_taps

_BLOCK = 2**19  # offsets at a time on a CPU, so that the interpolation stays in its cache


def transformable_conv1d(
    x: Tensor, weight: Tensor, offsets: Tensor, bias: Tensor | None = None, padding: int = 0
) -> Tensor:
    """y(p0) = Σ_i w(p_i) · x(p0 + p_i + Δp_i)  (Eq. 4). With zero offsets, torch's conv1d.

    x is (batch, channels, length) and weight (filters, channels, width). offsets is (batch,
    filters, width, out_length), or anything that broadcasts to it. x is zero outside its length.
    """
    filters, channels, width = weight.shape
    if x.dim() != 3 or x.shape[1] != channels:
        raise ValueError(f"x must be (batch, {channels}, length), not {tuple(x.shape)}")
    shape = (len(x), filters, width, output_length(x.shape[-1], width, padding))
    try:
        offsets = offsets.broadcast_to(shape)
    except RuntimeError:
        raise ValueError(f"offsets {tuple(offsets.shape)} do not broadcast to {shape}") from None
    texts = max(1, _BLOCK // math.prod(shape[1:]) if x.is_cpu else len(x))
    by_tap = weight.permute(2, 0, 1).contiguous().permute(1, 2, 0)  # so that no block copies it
    blocks = [
        sum_taps(project(block, by_tap), moved.permute(0, 3, 2, 1), padding).mT
        for block, moved in zip(x.split(texts), offsets.split(texts), strict=True)
    ]
    output = torch.cat(blocks).contiguous()
    return output if bias is None else output + bias[:, None]


def output_length(length: int, width: int, padding: int) -> int:
    if length + 2 * padding < width:
        raise ValueError(f"length {length} with padding {padding} is shorter than width {width}")
    return length + 2 * padding - width + 1


def project(x: Tensor, weight: Tensor) -> Tensor:
    """Every tap's dot product with every position: (..., batch, length, tap, filter)."""
    filters, _, width = weight.shape
    return linear(x.mT, weight.permute(2, 0, 1).flatten(0, 1)).unflatten(-1, (width, filters))
