"""Finds which tokens the positions of a tensor stand for, inside a network that we did not write.

Its `forward` may do anything between two layers. So gradients are asked: if each position of a
tensor depends on just one position of a known tensor, all at one shift, it stands for the same
tokens. Activations, padding and slicing pass that test. Pooling and recurrence do not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Alignment:
    """Position i stands for the tokens from edges[i] up to edges[i + 1]."""

    edges: np.ndarray
    # If these are the word vectors themselves, perhaps padded: the tokens' positions.
    words: range | None = None

    def resampled(self, first: int, step: int, count: int) -> "Alignment":
        """For `count` new positions, of which the i-th stands at `first + i · step` of these."""
        places = first + step * np.arange(count + 1)
        return Alignment(self.edges[places.clip(0, len(self.edges) - 1)])

    def shifted(self, shift: int, count: int) -> "Alignment":
        words = self.words and range(self.words.start + shift, self.words.stop + shift)
        return Alignment(self.resampled(-shift, 1, count).edges, words)


class Norm(NamedTuple):
    scale: Tensor  # (filters,)
    shift: Tensor
    output: Tensor


@dataclass(eq=False)
class Node:
    """Word vectors, or a layer's output."""

    value: Tensor
    passed_on: Tensor  # the network's own copy, which it may change in place
    axes: list[int]  # those that may count positions
    alignment: Alignment | None
    is_filters: bool = False
    norm: Norm | None = None


class Graph:
    """The nodes of a pass. A gradient can be made to stop at any of them."""

    def __init__(self) -> None:
        self.nodes, self._stops = list[Node](), set[int]()

    def add(self, output: Tensor, axes: list[int], alignment: Alignment | None) -> Node:
        value = output.requires_grad_().clone(memory_format=torch.contiguous_format)
        self.nodes.append(node := Node(value, value.clone(), axes, alignment))
        number, stops = id(node), self._stops  # a hook that held the node would never be freed
        output.register_hook(lambda gradient: gradient * (number not in stops))
        return node

    def gradients(
        self, of: Tensor, to: Sequence[Tensor], stops: list[Node], keep_graph: bool = False
    ) -> tuple[Tensor, ...]:
        self._stops.clear()
        self._stops.update(map(id, stops))
        return torch.autograd.grad(of, to, None, True, keep_graph, materialize_grads=True)

    def align(self, x: Tensor, sources: Sequence[Node]) -> Alignment | None:
        """x is (..., length). Where branches join, as in a residual block, the earliest leads."""
        found = []
        for source in sources:
            shift = self._shift(x, source)
            if shift is None or source.alignment is None:
                return None
            found.append(source.alignment.shifted(shift, x.shape[-1]))
        agree = all(each.words == found[0].words for each in found)
        return found[0] if agree else Alignment(found[0].edges)

    def _shift(self, x: Tensor, source: Node) -> int | None:
        """The s for which each position i of the source reaches only position i + s of x."""
        # Unequal weights, since equal ones cancel in a normalisation over channels.
        weights = np.random.default_rng(0).uniform(1, 2, x.shape)

        def reaching(positions: np.ndarray) -> np.ndarray:
            weighted = (x * torch.from_numpy(weights * positions).to(x)).sum()
            return (self.gradients(weighted, [source.value], self.nodes)[0] != 0).cpu().numpy()

        bits = np.arange(x.shape[-1].bit_length())
        is_set = np.arange(x.shape[-1]) >> bits[:, None] & 1 == 1  # (bits, positions)
        # Two questions a bit spell out the position that each one reaches.
        answers = np.array([[reaching(row), reaching(~row)] for row in is_set])
        for axis in source.axes:
            by_position = np.moveaxis(answers, axis % source.value.dim() + 2, 2)
            anywhere = np.asarray(by_position.reshape(*by_position.shape[:3], -1).any(-1))
            ones, zeros = anywhere[:, 0], anywhere[:, 1]
            # A position behind a shut ReLU reaches nothing.
            count, (witnesses,) = ones.shape[1], np.nonzero(ones[0] | zeros[0])
            shifts = set((2**bits @ ones[:, witnesses] - witnesses).tolist())
            is_still = count == x.shape[-1] and shifts <= {0}
            # One witness, or two side by side, cannot tell a shift from pooling.
            is_clear = len(shifts) == 1 and (len(witnesses) == count or np.ptp(witnesses) > 1)
            if (is_still or is_clear) and not (ones & zeros).any():
                source.axes = [axis]
                return max(shifts, default=0)
        return None


def find_given(ids: Tensor, given: list[Tensor]) -> tuple[int, int] | None:
    """If these ids hold some given ones, perhaps padded: the text's axis, and its start on that."""
    if ids.numel() in ids.shape:
        for text in (each.flatten().to(ids.device) for each in given):
            if len(text) <= ids.numel():
                starts = (ids.flatten().unfold(0, len(text), 1) == text).all(1).nonzero()
                if len(starts):
                    return ids.shape.index(ids.numel()), int(starts[0])
    return None
