"""Reading a sequence between its positions, and the switches that say which offsets apply."""

from functools import cache
from importlib import import_module
from typing import Literal, get_args

import torch
from torch import Tensor
from torch.nn.functional import pad

from tfvis.nn.geometry import MARGIN, TapLayout
from tfvis.nn.products import runs_eagerly

Offsets = Literal["all", "static", "dynamic", "none"]


def switched_on(offsets: Offsets) -> tuple[bool, bool]:
    """Whether the static, and the dynamic, offsets stay on."""
    if offsets not in get_args(Offsets):
        raise ValueError(f"offsets must be one of {get_args(Offsets)}, not {offsets!r}")
    return offsets in ("all", "static"), offsets in ("all", "dynamic")


def interpolate_taps(values: Tensor, offsets: Tensor, layout: TapLayout) -> Tensor:
    """x(p) = Σ_q max(0, 1 - |p - q|) · x(q), at p = the tap's base + its offset (Eq. 5-6).

    values is (..., batch, length, tap, filter), and offsets (batch, out_length, tap, filter).
    At a whole p the derivative is x(p + 1) - x(p).
    """
    positions, taps = (torch.arange(size, device=offsets.device) for size in offsets.shape[1:3])
    base = positions[:, None, None] * layout.stride + taps[:, None] * layout.dilation
    padded = pad(values, (0, 0, 0, 0, MARGIN, MARGIN))
    # The offset is split before the base is added, so long texts lose no precision.
    whole = offsets.detach().floor()
    index = whole.long().add_(base - layout.padding + MARGIN).clamp(0, padded.shape[-3] - 2)
    index = index.expand(*values.shape[:-4], *index.shape)
    left, right = padded.gather(-3, index), padded[..., 1:, :, :].gather(-3, index)
    return left.lerp(right, (offsets - whole).to(values.dtype))


def sum_taps(values: Tensor, offsets: Tensor, layout: TapLayout, training: bool) -> Tensor:
    """`interpolate_taps`, summed over the taps: (..., batch, out_length, filter)."""

    def plain(values: Tensor, offsets: Tensor) -> Tensor:
        return interpolate_taps(values, offsets, layout).sum(-2, dtype=values.dtype)

    if not (training and worth_fusing(values, offsets)):
        return plain(values, offsets)
    from tfvis.nn.fused import SumTaps

    return SumTaps.apply(values.contiguous(), offsets.to(values.dtype).contiguous(), layout, plain)


def worth_fusing(*inputs: Tensor) -> bool:
    """Only for a gradient: the compiled loops are slow to load, so callers import them late."""
    return (
        runs_eagerly(*inputs)
        and torch.is_grad_enabled()
        and any(each.requires_grad for each in inputs)
        and inputs[0].is_cpu
        and inputs[0].dtype in (torch.float32, torch.float64)
        and not torch.is_autocast_enabled("cpu")
        and _has_numba()
    )


@cache
def _has_numba() -> bool:
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


def zero_past(x: Tensor, lengths: Tensor | None) -> Tensor:
    """Zero x (..., batch, channels, length) past each text's own length."""
    if lengths is None:
        return x
    inside = torch.arange(x.shape[-1], device=x.device) < lengths.to(x.device)[:, None, None]
    return x * inside


def as_batch(x: Tensor) -> Tensor:
    """An unbatched input (channels, length) is a batch of one."""
    return x[None] if x.dim() == 2 else x
