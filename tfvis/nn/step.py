"""Eq. 9: static offsets move by the gradient's direction alone."""

import torch
from torch import nn

from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.pooling import TransformableMaxPool1d


@torch.no_grad()
def normalised_step(module: nn.Module, size: float = 0.001, limit: float | None = None) -> None:
    """Δp ← Δp - size · (∂L/∂Δp) / |∂L/∂Δp|  (Eq. 9), for every static offset in `module`.

    Call it between `loss.backward()` and `optimiser.step()`. It clears the gradients that it used,
    so the optimiser leaves those offsets alone. They stay within ± `limit`.
    """
    for layer in module.modules():
        if not isinstance(layer, TransformableConv1d | TransformableMaxPool1d):
            continue
        offsets = layer.static_offsets
        if offsets.grad is not None:
            # Scaled half-precision gradients overflow now and then, and give no direction.
            offsets.sub_(size * offsets.grad.nan_to_num(0, 0, 0).sign())
            offsets.grad = None
        if limit is not None:
            offsets.clamp_(-limit, limit)
