"""Reading a sequence between its positions, and the switches that say which offsets apply."""

from typing import Any, Literal, get_args

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn.functional import pad

Offsets = Literal["all", "static", "dynamic", "none"]
_MARGIN = 2  # zeros at each end, so that a location outside has a zero on both sides


def switched_on(offsets: Offsets) -> tuple[bool, bool]:
    """Whether the static, and the dynamic, offsets stay on."""
    if offsets not in get_args(Offsets):
        raise ValueError(f"offsets must be one of {get_args(Offsets)}, not {offsets!r}")
    return offsets in ("all", "static"), offsets in ("all", "dynamic")


def interpolate(values: Tensor, base: Tensor, offsets: Tensor, dim: int) -> Tensor:
    """x(p) = Σ_q max(0, 1 - |p - q|) · x(q), at p = base + offsets along `dim` (Eq. 5-6).

    `dim` counts from the end; the other axes of the locations broadcast to those of `values`.
    At a whole p the derivative is x(p + 1) - x(p).
    """
    return _Interpolate.apply(values, base, offsets.to(values.dtype), dim)


class _Interpolate(torch.autograd.Function):
    """Keeps one tensor for the backward pass, where autograd would keep five."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, base: Tensor, offsets: Tensor, dim: int) -> Tensor:
        padded = pad(values, (0, 0) * (-dim - 1) + (_MARGIN, _MARGIN))
        index, fraction = _locate(padded.shape, base, offsets, dim)
        left = padded.gather(dim, index)
        slope = _from_second(padded, dim).gather(dim, index).sub_(left)
        ctx.save_for_backward(base, offsets, slope)
        ctx.shape, ctx.dim = padded.shape, dim
        return left.addcmul_(fraction, slope)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, Tensor, None]:
        (base, offsets, slope), dim = ctx.saved_tensors, ctx.dim
        index, fraction = _locate(ctx.shape, base, offsets, dim)
        padded, part = upstream.new_zeros(ctx.shape), upstream * fraction
        _from_second(padded, dim).scatter_add_(dim, index, part)
        padded.scatter_add_(dim, index, torch.sub(upstream, part, out=part))
        for_values = padded.narrow(dim, _MARGIN, ctx.shape[dim] - 2 * _MARGIN)
        return (
            for_values,
            None,
            torch.mul(upstream, slope, out=part).sum_to_size(offsets.shape),
            None,
        )


def _locate(padded: torch.Size, base: Tensor, offsets: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """The position on each location's left, in the padded values, and the fraction past it."""
    # The offset is split before the base is added, so long texts lose no precision.
    whole = offsets.floor()
    fraction = offsets - whole
    index = whole.long().add_(base + _MARGIN).clamp_(0, padded[dim] - 2)
    shape = list(padded)
    shape[dim] = index.shape[dim]
    return index.expand(shape), fraction


def _from_second(values: Tensor, dim: int) -> Tensor:
    return values.narrow(dim, 1, values.shape[dim] - 1)


def zero_past(x: Tensor, lengths: Tensor | None) -> Tensor:
    """Zero x (..., batch, channels, length) past each text's own length."""
    if lengths is None:
        return x
    inside = torch.arange(x.shape[-1], device=x.device) < lengths.to(x.device)[:, None, None]
    return x * inside
