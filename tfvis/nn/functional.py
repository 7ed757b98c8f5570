"""Eq. 4 for given offsets.

Interpolation is linear, so each tap's dot product with every position is taken first, and those
scalars are interpolated. `transformable_conv1d` works in its caller's layout. The layers make
their own offsets, as (batch, position, tap, filter): sentences are short, so the filters make
the better innermost axis.
"""

import torch
from torch import Tensor
from torch.nn.functional import linear

from tfvis.nn.sampling import interpolate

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
        offsets = offsets.to(x.dtype).broadcast_to(shape)
    except RuntimeError:
        raise ValueError(f"offsets {tuple(offsets.shape)} do not broadcast to {shape}") from None
    positions, taps = (torch.arange(size, device=x.device) for size in (shape[3], width))
    base, by_tap = positions + taps[:, None] - padding, weight.mT.flatten(0, 1)
    texts = max(1, _BLOCK // (filters * base.numel()) if x.is_cpu else len(x))
    blocks = []
    for block, moved in zip(x.split(texts), offsets.split(texts), strict=True):
        projected = by_tap @ block.transpose(0, 1).flatten(1)
        projected = projected.view(filters, width, len(block), x.shape[-1]).permute(2, 0, 1, 3)
        blocks.append(interpolate(projected, base, moved, dim=-1).sum(2))
    return torch.cat(blocks) if bias is None else torch.cat(blocks) + bias[:, None]


def output_length(length: int, width: int, padding: int) -> int:
    if length + 2 * padding < width:
        raise ValueError(f"length {length} with padding {padding} is shorter than width {width}")
    return length + 2 * padding - width + 1


def project(x: Tensor, weight: Tensor) -> Tensor:
    """Every tap's dot product with every position: (..., batch, length, tap, filter)."""
    filters, _, width = weight.shape
    return linear(x.mT, weight.permute(2, 0, 1).flatten(0, 1)).unflatten(-1, (width, filters))


def read_taps(projected: Tensor, offsets: Tensor, padding: int) -> Tensor:
    """Each tap's term of Eq. 4, for offsets (batch, out_length, tap, filter)."""
    positions, taps = (torch.arange(size, device=offsets.device) for size in offsets.shape[1:3])
    base = positions[:, None, None] + taps[:, None] - padding
    return interpolate(projected, base, offsets, dim=-3)
