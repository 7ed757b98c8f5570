"""One convolution's forward and backward pass, as each library does it."""

from collections.abc import Callable
from contextlib import suppress

import torch
from dc1d.nn import DeformConv1d
from torch import Tensor, nn
from torch.nn.functional import conv1d

from benchmarks.compare import Work
from tfvis.nn import TransformableConv1d, transformable_conv1d

_CHANNELS, _FILTERS, _WIDTH = 300, 100, 7


def passes(batch: int, length: int, device: str) -> dict[str, Callable[[], Work]]:
    """By name, what sets a pass up. Only that pass's own tensors are then held."""
    outputs = length - _WIDTH + 1

    def random(*shape: int) -> Tensor:
        return torch.randn(shape, device=device, requires_grad=True)

    def of(function: Callable[..., Tensor], *inputs: Tensor) -> Work:
        x, upstream = random(batch, _CHANNELS, length), random(batch, _FILTERS, outputs).detach()
        learned = function.parameters() if isinstance(function, nn.Module) else ()
        wanted = [x, *inputs, *learned]
        return lambda: torch.autograd.grad(function(x, *inputs), wanted, upstream)

    def with_offsets(function: Callable[..., Tensor], *shape: int) -> Work:
        return of(function, random(_FILTERS, _CHANNELS, _WIDTH), random(batch, *shape))

    sizes, own = (_CHANNELS, _FILTERS, _WIDTH), (_FILTERS, _WIDTH, outputs)
    peer = DeformConv1d(*sizes, padding="valid", unconstrained=True).to(device)
    found = {
        "`conv1d`": lambda: of(conv1d, random(_FILTERS, _CHANNELS, _WIDTH)),
        "dc1d": lambda: of(peer, random(batch, 1, outputs, _WIDTH)),
    }
    with suppress(ImportError):
        from torchvision.ops import deform_conv2d  # type: ignore[import-not-found]

        def deformed(x: Tensor, weight: Tensor, offsets: Tensor) -> Tensor:
            return deform_conv2d(x[:, :, None], offsets, weight[:, :, None]).squeeze(2)

        found["torchvision"] = lambda: with_offsets(deformed, 2 * _WIDTH, 1, outputs)
    return found | {
        "`transformable_conv1d`": lambda: with_offsets(transformable_conv1d, *own),
        "The same, under `torch.compile`": lambda: with_offsets(
            torch.compile(transformable_conv1d, dynamic=False), *own
        ),
        "The layer, with the paper's predictor": lambda: of(TransformableConv1d(*sizes).to(device)),
        "The layer, with the pointer": lambda: of(
            TransformableConv1d(*sizes, predictor="pointer").to(device)
        ),
    }
