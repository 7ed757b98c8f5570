"""The loops that numba compiles, for `fused.py`.

`sum_filters` is `SumTaps`, in its shapes. `sum_rows` is the same sum for `Convolve`, of values
(filter, tap, batch, length) at offsets (batch, filter, tap, out_length).

They run on torch's own threads, each of which does a part. numba's threads would bring a second
OpenMP runtime, which can crash beside torch's and kills a forked child. Any other pool has to
compete with torch's threads, which spin between operations.
"""

import ctypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import torch
from numba import njit
from torch import Tensor

from tfvis.nn.geometry import MARGIN

Grid = tuple[int, int, int]  # padding, stride, dilation
Part = tuple[int, int]  # which one, and of how many
Loop = Callable[..., None]

_FAR = 2**30  # outside any text, and safe to turn into an integer
_Task = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


def run_loop(loop: Loop, setting: Grid | int, *tensors: Tensor) -> None:
    """Calls `loop((number, parts), setting, *arrays)` for each part, with a part a thread."""
    arrays, parts = [tensor.detach().numpy() for tensor in tensors], torch.get_num_threads()
    if parts == 1:
        return loop((0, 1), setting, *arrays)
    waiting, errors = iter(range(parts)), []

    def work(_: object) -> None:
        try:
            for number in waiting:
                loop((number, parts), setting, *arrays)
        except BaseException as error:  # even Ctrl-C, which could not pass through OpenMP
            errors.append(error)

    if on_each_thread := _torchs_openmp():
        on_each_thread(_Task(work), None, parts, 0)
    else:
        with ThreadPoolExecutor(parts) as pool:
            pool.map(work, range(parts))
    if errors:
        raise errors[0]


@cache
def _torchs_openmp() -> Callable[..., object] | None:
    """What `#pragma omp parallel` calls, in the runtime that torch links to. Windows has none."""
    start = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)
    if start is not None and hasattr(os, "register_at_fork"):
        # A child has none of these threads, and torch would wait for them for ever.
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
    return start


def _compiled(loop: Loop) -> Loop:
    try:
        return njit(nogil=True, error_model="numpy", cache=True)(loop)
    except RuntimeError:  # no folder that numba could cache in is writable
        return njit(nogil=True, error_model="numpy")(loop)


@njit(inline="always")
def _share(part: Part, count: int) -> range:
    number, parts = part
    return range(count * number // parts, count * (number + 1) // parts)


@njit(inline="always")
def _locate(offset: float, base: int) -> tuple[np.uint64, np.uint64, float]:
    """The positions on either side, and the fraction. Unsigned, so -1 is past the end too."""
    whole = np.floor(offset)
    left = base + (int(whole) if abs(whole) < _FAR else _FAR)
    return np.uint64(left), np.uint64(left + 1), offset - whole


@_compiled
def sum_filters(
    part: Part, grid: Grid, values: np.ndarray, offsets: np.ndarray, output: np.ndarray
) -> None:
    padding, stride, dilation = grid
    batch, positions, taps, filters = offsets.shape
    length, zero = np.uint64(values.shape[2]), values.dtype.type(0)
    for text in _share(part, batch):
        for table in range(len(values)):
            own = values[table, text]
            for position in range(positions):
                total = output[table, text, position]
                for tap in range(taps):
                    moves = offsets[text, position, tap]
                    for f in range(filters):
                        base = position * stride + tap * dilation - padding
                        i, j, fraction = _locate(moves[f], base)
                        left = own[i, tap, f] if i < length else zero
                        right = own[j, tap, f] if j < length else zero
                        total[f] += left + fraction * (right - left)


@_compiled
def sum_filters_backward(
    part: Part,
    grid: Grid,
    values: np.ndarray,
    offsets: np.ndarray,
    upstream: np.ndarray,
    for_values: np.ndarray,
    for_offsets: np.ndarray,
) -> None:
    padding, stride, dilation = grid
    batch, positions, taps, filters = offsets.shape
    length, zero = np.uint64(values.shape[2]), values.dtype.type(0)
    for text in _share(part, batch):
        for table in range(len(values)):
            own, for_own = values[table, text], for_values[table, text]
            for position in range(positions):
                for f in range(filters):
                    gradient = upstream[table, text, position, f]
                    if gradient == 0:  # as most are, behind a ReLU and a maximum
                        continue
                    for tap in range(taps):
                        offset = offsets[text, position, tap, f]
                        base = position * stride + tap * dilation - padding
                        i, j, fraction = _locate(offset, base)
                        slope = zero
                        if i < length:
                            for_own[i, tap, f] += gradient - gradient * fraction
                            slope -= own[i, tap, f]
                        if j < length:
                            for_own[j, tap, f] += gradient * fraction
                            slope += own[j, tap, f]
                        for_offsets[text, position, tap, f] += gradient * slope


@njit(inline="always")
def _bases(grid: Grid, taps: int, positions: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    """For each tap at each position: its base in a row with margins, and where that row starts."""
    padding, stride, dilation = grid
    bases, starts = np.empty(taps * positions, np.int32), np.empty(taps * positions, np.int32)
    for tap in range(taps):
        for position in range(positions):
            bases[tap * positions + position] = (
                position * stride + tap * dilation - padding + MARGIN
            )
            starts[tap * positions + position] = tap * (length + 2 * MARGIN)
    return bases, starts


@njit(inline="always")
def _locate_all(
    offsets: np.ndarray,
    bases: np.ndarray,
    starts: np.ndarray,
    length: int,
    lefts: np.ndarray,
    fractions: np.ndarray,
) -> None:
    """`_locate` for one filter on one text. With no branch, it runs on whole vectors at once."""
    far = offsets.dtype.type(_FAR)
    for n in range(len(lefts)):
        whole = np.floor(offsets[n])
        fractions[n] = offsets[n] - whole
        left = bases[n] + np.int32(whole if abs(whole) < far else far)
        lefts[n] = starts[n] + min(max(left, 0), length + MARGIN)


@_compiled
def sum_rows(
    part: Part,
    grid: Grid,
    values: np.ndarray,
    offsets: np.ndarray,
    output: np.ndarray,
    slopes: np.ndarray,
) -> None:
    batch, filters, taps, positions = offsets.shape
    length = values.shape[3]
    bases, starts = _bases(grid, taps, positions, length)
    offsets, slopes = offsets.reshape(batch, filters, -1), slopes.reshape(batch, filters, -1)
    for f in _share(part, filters):
        rows = np.zeros((taps, length + 2 * MARGIN), values.dtype)
        lefts, reads = np.empty(len(bases), np.uint32), np.empty((taps, positions), values.dtype)
        row, read = rows.reshape(-1), reads.reshape(-1)
        for text in range(batch):
            for tap in range(taps):
                for word in range(length):
                    rows[tap, MARGIN + word] = values[f, tap, text, word]
            _locate_all(offsets[text, f], bases, starts, length, lefts, read)
            for n in range(len(lefts)):
                left = row[lefts[n]]
                slope = row[lefts[n] + np.uint32(1)] - left
                slopes[text, f, n], read[n] = slope, left + read[n] * slope
            for tap in range(taps):
                for position in range(positions):
                    output[text, f, position] += reads[tap, position]


@_compiled
def sum_rows_backward(
    part: Part, grid: Grid, offsets: np.ndarray, upstream: np.ndarray, for_values: np.ndarray
) -> None:
    batch, filters, taps, positions = offsets.shape
    length = for_values.shape[3]
    bases, starts = _bases(grid, taps, positions, length)
    offsets = offsets.reshape(batch, filters, -1)
    for f in _share(part, filters):
        rows = np.empty((taps, length + 2 * MARGIN), offsets.dtype)
        lefts, fractions = np.empty(len(bases), np.uint32), np.empty(len(bases), offsets.dtype)
        row = rows.reshape(-1)
        for text in range(batch):
            row.fill(0)
            _locate_all(offsets[text, f], bases, starts, length, lefts, fractions)
            # Taps innermost: their rows differ, so no sum waits for the one before it.
            for position in range(positions):
                gradient = upstream[text, f, position]
                for tap in range(taps):
                    n = np.uint64(tap * positions + position)
                    left, share = lefts[n], gradient * fractions[n]
                    row[left] += gradient - share
                    row[left + np.uint32(1)] += share
            for tap in range(taps):
                for word in range(length):
                    for_values[f, tap, text, word] = rows[tap, MARGIN + word]


@_compiled
def sum_windows_backward(
    part: Part,
    stride: int,
    values: np.ndarray,
    kernel: np.ndarray,
    upstream: np.ndarray,
    for_values: np.ndarray,
    for_kernel: np.ndarray,
) -> None:
    batch, positions, filters = upstream.shape
    for text in _share(part, batch):
        for position in range(positions):
            for f in range(filters):
                gradient = upstream[text, position, f]
                if gradient == 0:
                    continue
                for step in range(kernel.shape[1]):
                    read = position * stride + step
                    for_values[text, read, f] += gradient * kernel[f, step]
                    for_kernel[text, f, step] += gradient * values[text, read, f]
