"""`transformable_conv1d`, forward and backward."""

from collections.abc import Iterator

import torch
from dc1d.nn import DeformConv1d
from torch import Tensor
from torch.nn.functional import conv1d

from benchmarks.compare import Figure, measure
from tfvis.nn import transformable_conv1d

_BATCH, _CHANNELS, _FILTERS, _WIDTH = 50, 300, 100, 7


def figures() -> Iterator[Figure]:
    yield from _at_length(20, rounds=60)
    yield from _at_length(280, rounds=12)


def _at_length(length: int, rounds: int) -> Iterator[Figure]:
    torch.manual_seed(0)
    peer = DeformConv1d(_CHANNELS, _FILTERS, _WIDTH, padding="valid", unconstrained=True)
    outputs = length - _WIDTH + 1
    x = torch.randn(_BATCH, _CHANNELS, length, requires_grad=True)
    offsets = torch.randn(_BATCH, _FILTERS, _WIDTH, outputs, requires_grad=True)
    shared = torch.randn(_BATCH, 1, outputs, _WIDTH, requires_grad=True)
    upstream = torch.randn(_BATCH, _FILTERS, outputs)

    def backward(output: Tensor, *moving: Tensor) -> None:
        torch.autograd.grad(output, [x, peer.weight, peer.bias, *moving], upstream)

    def ours() -> None:
        backward(transformable_conv1d(x, peer.weight, offsets, peer.bias), offsets)

    work = f"Kernel, length {length}"
    plain = measure(ours, lambda: backward(conv1d(x, peer.weight, peer.bias)), rounds)
    yield Figure(work, "`conv1d`", *plain, at_most=2)
    deformable = measure(ours, lambda: backward(peer(x, shared), shared), rounds)
    yield Figure(work, "`dc1d`", *deformable, faster_by=2)
