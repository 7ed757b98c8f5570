"""Eq. 4 for given offsets.

Interpolation is linear, so each tap's dot product with every position is taken first, and those
scalars are interpolated. The layers lay offsets out as (batch, position, tap, filter): sentences
are short, so the filters make the better innermost axis.
"""

from torch import Tensor
from torch.nn.functional import linear

from tfvis.nn.sampling import read_taps, worth_fusing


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
    if worth_fusing(x, weight, offsets):
        from tfvis.nn.fused import SumTapsAlongRows

        projected = weight.mT.flatten(0, 1) @ x.transpose(0, 1).flatten(1)
        projected = projected.view(filters, width, len(x), x.shape[-1])
        output = SumTapsAlongRows.apply(projected, offsets.to(projected.dtype), padding)
    else:
        read = read_taps(project(x, weight), offsets.permute(0, 3, 2, 1), padding)
        output = read.sum(-2).mT.contiguous()
    return output if bias is None else output + bias[:, None]


def output_length(length: int, width: int, padding: int) -> int:
    if length + 2 * padding < width:
        raise ValueError(f"length {length} with padding {padding} is shorter than width {width}")
    return length + 2 * padding - width + 1


def project(x: Tensor, weight: Tensor) -> Tensor:
    """Every tap's dot product with every position: (..., batch, length, tap, filter)."""
    filters, _, width = weight.shape
    return linear(x.mT, weight.permute(2, 0, 1).flatten(0, 1)).unflatten(-1, (width, filters))
