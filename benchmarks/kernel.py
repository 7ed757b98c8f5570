"""`transformable_conv1d`, forward and backward."""

from collections.abc import Iterator
from typing import Any

import torch
from dc1d.nn import DeformConv1d
from torch import Tensor
from torch.nn.functional import conv1d

from benchmarks.compare import Figure, measure
from tfvis.nn import transformable_conv1d

_BATCH, _CHANNELS, _FILTERS, _WIDTH = 50, 300, 100, 7


def figures() -> Iterator[Figure]:
    for length, rounds in ((20, 60), (280, 12)):
        yield from _at_length(length, rounds)
        yield from _at_length(length, rounds, stride=2)
        yield from _at_length(length, rounds, dilation=2)


def _at_length(length: int, rounds: int, **steps: Any) -> Iterator[Figure]:
    torch.manual_seed(0)
    peer = DeformConv1d(_CHANNELS, _FILTERS, _WIDTH, padding="valid", unconstrained=True)
    x = torch.randn(_BATCH, _CHANNELS, length, requires_grad=True)
    upstream = torch.randn_like(conv1d(x, peer.weight, **steps))
    outputs = upstream.shape[-1]
    offsets = torch.randn(_BATCH, _FILTERS, _WIDTH, outputs, requires_grad=True)
    shared = torch.randn(_BATCH, 1, outputs, _WIDTH, requires_grad=True)

    def backward(output: Tensor, *moving: Tensor) -> None:
        torch.autograd.grad(output, [x, peer.weight, peer.bias, *moving], upstream)

    def ours() -> None:
        backward(transformable_conv1d(x, peer.weight, offsets, peer.bias, **steps), offsets)

    work = ", ".join([f"Kernel, length {length}", *(f"{name} {n}" for name, n in steps.items())])
    plain = measure(ours, lambda: backward(conv1d(x, peer.weight, peer.bias, **steps)), rounds)
    yield Figure(work, "`conv1d`", *plain, at_most=2 if steps else 1.6)
    if not steps:
        deformable = measure(ours, lambda: backward(peer(x, shared), shared), rounds)
        yield Figure(work, "`dc1d`", *deformable, faster_by=2)
