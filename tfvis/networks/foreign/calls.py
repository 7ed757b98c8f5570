"""Runs anyone's network without changing it, and intercepts its calls of torch's functions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from tfvis.nn.convolution import TransformableConv1d


@contextmanager
def undisturbed(module: nn.Module) -> Iterator[None]:
    """In eval mode, and with the caller's random numbers left alone."""
    training = {layer: layer.training for layer in module.modules()}
    try:
        for layer in training:
            layer.training = False
        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            yield
    finally:
        for layer, was in training.items():
            layer.training = was


class Intercepting(TorchFunctionMode):
    """Calls `handler(function, *arguments)` in the place of each of torch's functions."""

    def __init__(self, handler: Callable[..., Any]) -> None:
        super().__init__()
        self.handler = handler

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self.handler(func, *args, **(kwargs or {}))


def find_given(ids: Tensor, given: list[Tensor]) -> tuple[int, int] | None:
    """If these ids hold some given ones, perhaps padded: the text's axis, and its start on that."""
    if ids.numel() in ids.shape:
        for text in (each.flatten().to(ids.device) for each in given):
            if len(text) <= ids.numel():
                starts = (ids.flatten().unfold(0, len(text), 1) == text).all(1).nonzero()
                if len(starts):
                    return ids.shape.index(ids.numel()), int(starts[0])
    return None


def as_filters(
    output: Tensor,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> tuple[TransformableConv1d, Tensor, int] | None:
    """A call of `conv1d` or `conv2d` as a layer of ours, its input, and the output's text axis.

    It is None for a kernel that slides in two directions.
    """
    x, axis = input, -1
    if weight.dim() == 4:
        # One axis must be spanned whole. A kernel of (1, width) may span both.
        for axis, across in ((-1, -2), (-2, -1)) if x.shape[-2] == 1 else ((-2, -1), (-1, -2)):
            is_unpadded = isinstance(padding, str) or _along(padding, across) == 0
            spans = output.shape[across] == 1 and x.shape[across] == weight.shape[across]
            if is_unpadded and spans:
                x, weight = (each.movedim(axis, -1).flatten(-3, -2) for each in (x, weight))
                break
        else:
            return None
    stride, padding, dilation = (_along(each, axis) for each in (stride, padding, dilation))
    whole_strides = weight.shape[-1] % stride == x.shape[-1] % stride == 0
    if x.shape[-2] == 1 and whole_strides and (padding, dilation) == (0, 1):
        # Word vectors that are laid end to end, and read at a stride of one vector.
        x, weight = (each[..., 0, :].unflatten(-1, (-1, stride)).mT for each in (x, weight))
        stride = 1
    sizes = x.shape[-2], len(weight), weight.shape[-1], stride, padding, dilation, groups
    conv = TransformableConv1d(*sizes, device="meta", transformable=0)
    conv.weight = nn.Parameter(weight.detach())
    conv.bias = None if bias is None else nn.Parameter(bias.detach())
    return conv, x, axis


def _along(setting: Any, axis: int) -> Any:
    return setting if isinstance(setting, int | str) else setting[max(axis, -len(setting))]
