"""Finds which tokens the positions of a tensor stand for, inside a network that we did not write.

Its `forward` may do anything between two layers. So gradients are asked: if each position of a
tensor depends on just one position of a known tensor, all at one shift, it stands for the same
tokens. Activations, padding and slicing pass that test. Pooling and recurrence do not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Landmark:
    """A tensor at which the graph was cut: word vectors, or a layer's output."""

    leaf: Tensor
    axes: list[int]  # those that may count positions
    alignment: Alignment | None


def feeders(x: Tensor, landmarks: Sequence[Landmark]) -> list[Landmark]:
    """The landmarks from which x was computed, with no other in between."""
    if not (x.requires_grad and landmarks):
        return []
    leaves = [landmark.leaf for landmark in landmarks]
    gradients = torch.autograd.grad(x.sum(), leaves, retain_graph=True, allow_unused=True)
    return [mark for mark, found in zip(landmarks, gradients, strict=True) if found is not None]


def align(x: Tensor, sources: Sequence[Landmark]) -> Alignment | None:
    """x is (..., length). Where branches join, as in a residual block, the earliest one leads."""
    found = []
    for source in sources:
        shift = _shift(x, source)
        if shift is None or source.alignment is None:
            return None
        found.append(source.alignment.shifted(shift, x.shape[-1]))
    if all(each.words == found[0].words for each in found):
        return found[0]
    return Alignment(found[0].edges)


def _shift(x: Tensor, source: Landmark) -> int | None:
    """The s for which each position i of the source reaches position i + s of x, and no other."""
    bits = np.arange(x.shape[-1].bit_length())
    is_set = np.arange(x.shape[-1]) >> bits[:, None] & 1 == 1  # (bits, positions)
    # Two questions a bit spell out the position that each one reaches.
    answers = [[_reaching(x, source.leaf, asked) for asked in (row, ~row)] for row in is_set]
    for axis in source.axes:
        by_position = np.moveaxis(np.array(answers), axis % source.leaf.dim() + 2, 2)
        anywhere = np.asarray(by_position.reshape(*by_position.shape[:3], -1).any(-1))
        ones, zeros = anywhere[:, 0], anywhere[:, 1]
        if (ones & zeros).any():
            continue
        # A position behind a shut ReLU reaches nothing.
        count, (witnesses,) = ones.shape[1], np.nonzero(ones[0] | zeros[0])
        shifts = set((2**bits @ ones[:, witnesses] - witnesses).tolist())
        if count == x.shape[-1] and shifts <= {0}:
            return 0
        # One witness, or two side by side, cannot tell a shift from pooling.
        if len(shifts) == 1 and (len(witnesses) == count or np.ptp(witnesses) > 1):
            return int(shifts.pop())
    return None


def _reaching(x: Tensor, leaf: Tensor, positions: np.ndarray) -> np.ndarray:
    """Which of the leaf's entries affect x at those positions."""
    # Unequal weights, since equal ones cancel in a normalisation over channels.
    weights = np.random.default_rng(0).uniform(1, 2, x.shape) * positions
    (gradient,) = torch.autograd.grad(x, leaf, torch.from_numpy(weights).to(x), retain_graph=True)
    return (gradient != 0).cpu().numpy()
