"""Reading a sequence between its positions, and the switches that say which offsets apply."""

from typing import Literal, get_args

import torch
from torch import Tensor
from torch.nn.functional import pad

Offsets = Literal["all", "static", "dynamic", "none"]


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
    length = values.shape[dim]
    # The offset is split before the base is added, so long texts lose no precision.
    whole = offsets.detach().floor()
    index = (whole.long() + (base + 2)).clamp_(0, length + 2)
    shape = list(values.shape)
    shape[dim] = index.shape[dim]
    index = index.expand(shape)
    padded = pad(values, (0, 0) * (-dim - 1) + (2, 2))
    left = padded.gather(dim, index)
    right = padded.narrow(dim, 1, length + 3).gather(dim, index)
    return torch.lerp(left, right, (offsets - whole).to(values.dtype))


def zero_past(x: Tensor, lengths: Tensor | None) -> Tensor:
    """Zero x (..., batch, channels, length) past each text's own length."""
    if lengths is None:
        return x
    inside = torch.arange(x.shape[-1], device=x.device) < lengths.to(x.device)[:, None, None]
    return x * inside
