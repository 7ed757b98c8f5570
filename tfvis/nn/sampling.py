"""Reading a sequence between its positions, and the switches that say which offsets apply."""

from typing import Literal, get_args

import torch
from torch import Tensor
from torch.nn.functional import pad

Offsets = Literal["all", "static", "dynamic", "none"]
_MARGIN = 2  # zeros at each end, so that a location outside has a zero on both sides


def switched_on(offsets: Offsets) -> tuple[bool, bool]:
    """Whether the static, and the dynamic, offsets stay on."""
    if offsets not in get_args(Offsets):
        raise ValueError(f"offsets must be one of {get_args(Offsets)}, not {offsets!r}")
    return offsets in ("all", "static"), offsets in ("all", "dynamic")


def read_taps(values: Tensor, offsets: Tensor, padding: int) -> Tensor:
    """x(p) = Σ_q max(0, 1 - |p - q|) · x(q), at p = position + tap - padding + offset (Eq. 5-6).

    values is (..., batch, length, tap, filter), and offsets (batch, out_length, tap, filter).
    At a whole p the derivative is x(p + 1) - x(p).
    """
    positions, taps = (torch.arange(size, device=offsets.device) for size in offsets.shape[1:3])
    base = positions[:, None, None] + taps[:, None] - padding + _MARGIN
    padded = pad(values, (0, 0, 0, 0, _MARGIN, _MARGIN))
    # The offset is split before the base is added, so long texts lose no precision.
    whole = offsets.detach().floor()
    index = whole.long().add_(base).clamp_(0, padded.shape[-3] - 2)
    index = index.expand(*values.shape[:-4], *index.shape)
    left, right = padded.gather(-3, index), padded[..., 1:, :, :].gather(-3, index)
    return left.lerp(right, (offsets - whole).to(values.dtype))


def sum_taps(values: Tensor, offsets: Tensor, padding: int, training: bool) -> Tensor:
    """`read_taps`, summed over the taps: (..., batch, out_length, filter)."""
    if not (training and worth_fusing(values, offsets)):
        return read_taps(values, offsets, padding).sum(-2)
    from tfvis.nn.fused import SumTaps

    tables = values.unsqueeze(0).flatten(0, -5)
    output = SumTaps.apply(tables, offsets.to(values.dtype), padding)
    return output.view(*values.shape[:-4], *output.shape[1:])


def worth_fusing(*inputs: Tensor) -> bool:
    """Only for a gradient: the compiled loops are slow to load, so callers import them late."""
    return (
        torch.is_grad_enabled()
        and any(each.requires_grad for each in inputs)
        and inputs[0].is_cpu
        and inputs[0].dtype in (torch.float32, torch.float64)
        and not torch.is_autocast_enabled("cpu")
    )


def zero_past(x: Tensor, lengths: Tensor | None) -> Tensor:
    """Zero x (..., batch, channels, length) past each text's own length."""
    if lengths is None:
        return x
    inside = torch.arange(x.shape[-1], device=x.device) < lengths.to(x.device)[:, None, None]
    return x * inside
