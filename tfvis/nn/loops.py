"""The sums that numba compiles, for training on a CPU.

Each passes over its arrays once, where torch would a dozen times. The backward ones skip every zero
gradient, as most are behind a ReLU and a maximum. They run on the caller's thread: numba's own
threads would bring a second OpenMP runtime, which can crash beside torch's.
"""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy import ndarray
from torch import Tensor

from tfvis.nn.geometry import FAR, MARGIN

Grid = tuple[int, int, int]  # padding, stride, dilation

_FAR = np.float32(FAR)


def _compiled(loop: Callable[..., None]) -> Callable[..., None]:
    """The loop as a function of a setting and contiguous tensors. It fills the last of them."""
    try:
        fast = njit(nogil=True, error_model="numpy", cache=True)(loop)
    except RuntimeError:  # no folder that numba could cache in is writable
        fast = njit(nogil=True, error_model="numpy")(loop)

    def run(setting: Grid | int, *tensors: Tensor) -> None:
        fast(setting, *(each.detach().numpy() for each in tensors))

    return run


@njit(inline="always")
def _locate(
    moves: ndarray, bases: ndarray, shift: int, length: int, lefts: ndarray, fractions: ndarray
) -> None:
    """For each tap at one position: the index before it in a text's flat values, and how far past
    that it is."""
    row, last = len(moves), np.int32(length + MARGIN)
    for n in range(row):
        whole = np.floor(moves[n])
        step = np.int32(whole if abs(whole) < _FAR else _FAR)
        left = np.int32(bases[n] + np.int32(shift) + step)
        lefts[n], fractions[n] = min(max(left, np.int32(0)), last) * row + n, moves[n] - whole


@_compiled
def sum_taps(grid: Grid, values: ndarray, offsets: ndarray, output: ndarray) -> None:
    """In steps with no branch, so that each runs on whole vectors."""
    padding, stride, dilation = grid
    (tables, batch, length, taps, filters), positions = values.shape, offsets.shape[1]
    row = taps * filters
    bases = (np.arange(row) // filters * dilation - padding + MARGIN).astype(np.int32)
    lefts, fractions = np.empty(row, np.uint32), np.empty(row, offsets.dtype)
    flat = np.zeros((tables, (length + 2 * MARGIN) * row), values.dtype)
    reads = np.empty(row, values.dtype)
    for text in range(batch):
        for table in range(tables):
            source, inside = values[table, text].ravel(), flat[table, MARGIN * row :]
            for n in range(len(source)):
                inside[n] = source[n]
        for position in range(positions):
            moves = offsets[text, position].ravel()
            _locate(moves, bases, position * stride, length, lefts, fractions)
            for table in range(tables):
                own, total = flat[table], output[table, text, position]
                for n in range(row):
                    before, after = own[lefts[n]], own[lefts[n] + np.uint32(row)]
                    reads[n] = before + fractions[n] * (after - before)
                for tap in range(taps):
                    of_tap = reads[tap * filters :]
                    for f in range(filters):
                        total[f] += of_tap[f]


@_compiled
def sum_taps_backward(
    grid: Grid,
    values: ndarray,
    offsets: ndarray,
    upstream: ndarray,
    for_values: ndarray,
    for_offsets: ndarray,
) -> None:
    padding, stride, dilation = grid
    (tables, batch, length, taps, filters), positions = values.shape, offsets.shape[1]
    row = taps * filters
    bases = (np.arange(row) // filters * dilation - padding + MARGIN).astype(np.int32)
    lefts, fractions = np.empty(row, np.uint32), np.empty(row, offsets.dtype)
    own, for_own = np.zeros((2, (length + 2 * MARGIN) * row), values.dtype)
    inside, for_inside = own[MARGIN * row :], for_own[MARGIN * row :]
    for text, table in np.ndindex(batch, tables):
        source, for_source = values[table, text].ravel(), for_values[table, text].ravel()
        for n in range(len(source)):
            inside[n], for_inside[n] = source[n], 0
        for position in range(positions):
            moves, for_moves = offsets[text, position].ravel(), for_offsets[text, position].ravel()
            _locate(moves, bases, position * stride, length, lefts, fractions)
            for f in range(filters):
                gradient = upstream[table, text, position, f]
                for tap in range(taps if gradient != 0 else 0):
                    at = np.uint32(tap * filters + f)
                    before, after = lefts[at], lefts[at] + np.uint32(row)
                    to_after = gradient * fractions[at]
                    for_own[before] += gradient - to_after
                    for_own[after] += to_after
                    for_moves[at] += gradient * (own[after] - own[before])
        for n in range(len(source)):
            for_source[n] = for_inside[n]


@_compiled
def means_backward(
    stride: int,
    appeal: ndarray,
    odds: ndarray,
    steps: ndarray,
    scores: ndarray,
    rows: ndarray,
    of_distances: ndarray,
    of_hint: ndarray,
    for_appeal: ndarray,
    for_odds: ndarray,
) -> None:
    """A step's gain is what the loss makes of its length and its scores. Both are means under the
    softmax, so a step's weight has the gradient (its gain - the mean gain) / the total weight."""
    batch, positions, taps, filters = of_distances.shape
    gains = np.empty(odds.shape[2], appeal.dtype)
    for text, position, tap in np.ndindex(batch, positions, taps):
        first, hints = position * stride, of_hint[:, text, position]
        for f in range(filters):
            gradient = of_distances[text, position, tap, f]
            is_needed = gradient != 0
            for table in range(len(hints)):
                is_needed |= hints[table, f] != 0
            if not is_needed:
                continue
            total = mean = appeal.dtype.type(0)
            for step in range(len(gains)):
                gains[step], row = gradient * steps[tap, 0, step], rows[first + step, tap]
                for table in range(len(hints) if row >= 0 else 0):
                    gains[step] += hints[table, f] * scores[table, text, row, f]
                weight = appeal[text, first + step, tap, f] * odds[tap, f, step]
                total, mean = total + weight, mean + weight * gains[step]
            for step in range(len(gains)):
                for_weight = (gains[step] - mean / total) / total
                for_appeal[text, first + step, tap, f] += for_weight * odds[tap, f, step]
                for_odds[tap, f, step] += for_weight * appeal[text, first + step, tap, f]
