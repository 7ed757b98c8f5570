"""The loops that numba compiles. `fused.py` gives their arguments' shapes."""

from collections.abc import Callable
from threading import Lock

import numba
import numpy as np
import torch
from numba import njit, prange
from torch import Tensor

Grid = tuple[int, int, int]  # padding, stride, dilation
Loop = Callable[..., None]

_FAR = 2**30  # outside any text, and safe to turn into an integer
_RUNNING = Lock()  # numba's portable thread pool takes one caller at a time


def run_loop(loop: Loop, setting: Grid | int, *tensors: Tensor) -> None:
    threads = torch.get_num_threads()
    with _RUNNING:
        numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
        if torch.get_num_threads() != threads:  # starting numba resets the OpenMP that they share
            torch.set_num_threads(threads)
        loop(setting, *(tensor.detach().numpy() for tensor in tensors))


def _compiled(loop: Loop) -> Loop:
    try:
        return njit(parallel=True, cache=True)(loop)
    except RuntimeError:  # no folder that numba could cache in is writable
        return njit(parallel=True)(loop)


@njit(inline="always")
def _locate(offset: float, base: int) -> tuple[np.uint64, np.uint64, float]:
    """The positions on either side, and the fraction. Unsigned, so -1 is past the end too."""
    whole = np.floor(offset)
    left = base + (int(whole) if abs(whole) < _FAR else _FAR)
    return np.uint64(left), np.uint64(left + 1), offset - whole


@_compiled
def sum_filters(grid: Grid, values: np.ndarray, offsets: np.ndarray, output: np.ndarray) -> None:
    padding, stride, dilation = grid
    batch, positions, taps, filters = offsets.shape
    length, zero = np.uint64(values.shape[2]), values.dtype.type(0)
    for text in prange(batch):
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
    for text in prange(batch):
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


@_compiled
def sum_rows(grid: Grid, values: np.ndarray, offsets: np.ndarray, output: np.ndarray) -> None:
    padding, stride, dilation = grid
    batch, filters, taps, positions = offsets.shape
    length, zero = np.uint64(values.shape[3]), values.dtype.type(0)
    for f in prange(filters):
        for text in range(batch):
            for tap in range(taps):
                row, moves, total = values[f, tap, text], offsets[text, f, tap], output[text, f]
                for position in range(positions):
                    base = position * stride + tap * dilation - padding
                    i, j, fraction = _locate(moves[position], base)
                    left = row[i] if i < length else zero
                    right = row[j] if j < length else zero
                    total[position] += left + fraction * (right - left)


@_compiled
def sum_rows_backward(
    grid: Grid,
    values: np.ndarray,
    offsets: np.ndarray,
    upstream: np.ndarray,
    for_values: np.ndarray,
    for_offsets: np.ndarray,
) -> None:
    padding, stride, dilation = grid
    batch, filters, taps, positions = offsets.shape
    length, zero = np.uint64(values.shape[3]), values.dtype.type(0)
    for f in prange(filters):
        for text in range(batch):
            for tap in range(taps):
                row, for_row = values[f, tap, text], for_values[f, tap, text]
                moves, for_moves = offsets[text, f, tap], for_offsets[text, f, tap]
                gradients = upstream[text, f]
                for_row.fill(0)
                for position in range(positions):
                    base = position * stride + tap * dilation - padding
                    i, j, fraction = _locate(moves[position], base)
                    gradient, slope = gradients[position], zero
                    if i < length:
                        for_row[i] += gradient - gradient * fraction
                        slope -= row[i]
                    if j < length:
                        for_row[j] += gradient * fraction
                        slope += row[j]
                    for_moves[position] = gradient * slope


@_compiled
def sum_windows_backward(
    stride: int,
    values: np.ndarray,
    kernel: np.ndarray,
    upstream: np.ndarray,
    for_values: np.ndarray,
    for_kernel: np.ndarray,
) -> None:
    batch, positions, filters = upstream.shape
    for text in prange(batch):
        for position in range(positions):
            for f in range(filters):
                gradient = upstream[text, position, f]
                if gradient == 0:
                    continue
                for step in range(kernel.shape[1]):
                    read = position * stride + step
                    for_values[text, read, f] += gradient * kernel[f, step]
                    for_kernel[text, f, step] += gradient * values[text, read, f]
