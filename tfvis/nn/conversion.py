"""For a whole network: making its convolutions transformable, and moving their static taps."""

import copy
import warnings
from math import prod
from typing import TypeVar, cast

import torch
from torch import Tensor, nn
from torch.nn.modules.conv import _ConvNd
from torch.nn.utils.parametrize import is_parametrized, type_before_parametrizations

from tfvis.nn.convolution import (
    Predictor,
    TransformableConv1d,
    TransformableConv2d,
    check_predictor,
    stored_weight,
)
from tfvis.nn.pooling import TransformableMaxPool1d

Network = TypeVar("Network", bound=nn.Module)

# For a network whose word vectors are made outside it.
_MOST_TABLES, _SHORTEST_VECTOR, _WIDEST_FILTER = 2, 5, 24


def transform(module: Network, *, predictor: Predictor = "conv", reach: int = 3) -> Network:
    """A copy of `module` whose convolutions are transformable. It gives the same outputs.

    A warning names any convolution that stays plain, and says why.
    """
    if not isinstance(module, nn.Module):
        raise TypeError(f"transform takes a torch.nn.Module, not a {type(module).__name__}")
    check_predictor(predictor, reach)
    module = copy_of(module)
    embeddings = {m.embedding_dim for m in module.modules() if isinstance(m, nn.Embedding)}
    left_alone = []
    for name, layer in list(module.named_modules()):
        if not isinstance(layer, _ConvNd) or isinstance(layer, TransformableConv1d):
            continue
        if obstacle := _obstacle(layer, embeddings):
            left_alone.append(f"{name or type(layer).__name__} ({obstacle})")
        else:
            _convert(layer, predictor, reach)
    if left_alone:
        warnings.warn(f"These layers stay plain: {'; '.join(left_alone)}.", stacklevel=2)
    elif not any(isinstance(layer, TransformableConv1d) for layer in module.modules()):
        warnings.warn(f"This {type(module).__name__} has no Conv1d to transform.", stacklevel=2)
    return module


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


def copy_of(module: Network) -> Network:
    # `deepcopy` refuses a computed tensor, such as the weight that pruning leaves on a layer.
    computed = {
        id(value): value.detach().clone()
        for layer in module.modules()
        for value in vars(layer).values()
        if isinstance(value, Tensor) and not value.is_leaf
    }
    return copy.deepcopy(module, computed)


def _obstacle(layer: _ConvNd, embeddings: set[int]) -> str | None:
    """Why this layer cannot be converted, if it cannot."""
    kind = type_before_parametrizations(layer)
    if isinstance(layer, nn.LazyConv1d | nn.LazyConv2d):
        return "it has no weights yet: run the network once first"
    if kind not in (nn.Conv1d, nn.Conv2d):
        return f"it is a {kind.__name__}, not a Conv1d"
    if "forward" in vars(layer):
        return "its forward method was replaced"
    if stored_weight(layer).is_complex():
        return "its weights are complex"
    if _slides_within_a_word(layer, embeddings):
        return "its taps would move within a word's vector"
    if kind is nn.Conv2d and not _slides_along_a_text(layer, embeddings):
        return "it is a Conv2d whose kernel is neither (width, embedding) nor (width, 1)"
    return None


def _slides_within_a_word(layer: _ConvNd, embeddings: set[int]) -> bool:
    """As over word vectors that are laid end to end, or that run down an image's height."""
    width, across = layer.kernel_size[0], prod(layer.kernel_size[1:])
    if layer.in_channels > _MOST_TABLES or layer.in_channels in embeddings:
        return False
    for size, stride in zip(layer.kernel_size, layer.stride, strict=True):
        is_a_vector = stride in embeddings or stride >= _SHORTEST_VECTOR
        if is_a_vector and stride > 1 and size % stride == 0 and (size > stride or across == 1):
            return True
    is_sideways = width in embeddings and across > 1
    return across not in embeddings and (is_sideways or width > max(across, _WIDEST_FILTER))


def _slides_along_a_text(layer: _ConvNd, embeddings: set[int]) -> bool:
    """A wrong guess here changes no output: `TransformableConv2d` takes an input of any width."""
    along, across = layer.kernel_size
    if across == 1 and along > 1:  # as in DPCNN, where an earlier layer has read the word vectors
        return isinstance(layer.padding, str) or layer.padding[1] == 0
    unpadded = layer.padding == "valid" or layer.padding[1] == 0
    # The vectors may be joined from several tables, or be made outside the module.
    oblong = layer.in_channels == 1 and across not in (1, along)
    return unpadded and layer.dilation[1] == 1 and (across in embeddings or oblong)


def _convert(layer: _ConvNd, predictor: Predictor, reach: int) -> None:
    """In place, so that hooks, tied weights and every reference to the layer still hold."""
    kind: type = TransformableConv1d if isinstance(layer, nn.Conv1d) else TransformableConv2d
    if is_parametrized(layer):  # torch keeps such a weight as a property of the layer's own class
        kind = type(f"Parametrized{kind.__name__}", (kind,), dict(vars(type(layer))))
    layer.__class__ = kind
    cast(TransformableConv1d, layer).add_offsets(layer.out_channels, predictor, reach, at_rest=True)
