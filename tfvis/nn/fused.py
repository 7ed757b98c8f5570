"""Eq. 4's interpolation and sum as one compiled loop, for training on a CPU.

torch would pass over the offsets a dozen times, and keep several tensors of their size.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numba
import numpy as np
import torch
from numba import njit, prange
from torch import Tensor
from torch.autograd.function import once_differentiable

_FAR = 2**30  # outside any text, and safe to turn into an integer
_RUNNING = Lock()  # numba's portable thread pool takes one caller at a time


class SumTaps(torch.autograd.Function):
    """Values (tables, batch, length, tap, filter) and offsets (batch, out_length, tap, filter)."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, offsets: Tensor, padding: int) -> Tensor:
        values, offsets = values.contiguous(), offsets.contiguous()
        ctx.save_for_backward(values, offsets)
        ctx.padding = padding
        output = values.new_zeros(len(values), *offsets.shape[:2], offsets.shape[3])
        _run(_forward, padding, values, offsets, output)
        return output

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, Tensor, None]:
        values, offsets = ctx.saved_tensors
        gradients = torch.zeros_like(values), torch.zeros_like(offsets)
        _run(_backward, ctx.padding, values, offsets, upstream.contiguous(), *gradients)
        return *gradients, None


class SumTapsAlongRows(torch.autograd.Function):
    """The same in `conv1d`'s layout, where transposing would cost as much as the loop.

    Values (filter, tap, batch, length) and offsets (batch, filter, tap, out_length).
    """

    @staticmethod
    def forward(ctx: Any, values: Tensor, offsets: Tensor, padding: int) -> Tensor:
        offsets = offsets.contiguous()
        ctx.save_for_backward(values, offsets)
        ctx.padding = padding
        output = values.new_zeros(offsets[:, :, 0].shape)
        _run(_forward_along_rows, padding, values, offsets, output)
        return output

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, Tensor, None]:
        values, offsets = ctx.saved_tensors
        gradients = torch.empty_like(values), torch.empty_like(offsets)
        _run(_backward_along_rows, ctx.padding, values, offsets, upstream.contiguous(), *gradients)
        return *gradients, None


def _run(loop: Callable[..., None], padding: int, *tensors: Tensor) -> None:
    threads = torch.get_num_threads()
    with _RUNNING:
        numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
        if torch.get_num_threads() != threads:  # starting numba resets the OpenMP that they share
            torch.set_num_threads(threads)
        loop(padding, *(tensor.detach().numpy() for tensor in tensors))


@njit(inline="always")
def _locate(offset: float, base: int) -> tuple[np.uint64, np.uint64, float]:
    """The positions on either side, and the fraction. Unsigned, so -1 is past the end too."""
    whole = np.floor(offset)
    left = base + (int(whole) if abs(whole) < _FAR else _FAR)
    return np.uint64(left), np.uint64(left + 1), offset - whole


@njit(parallel=True, cache=True)
def _forward(padding: int, values: np.ndarray, offsets: np.ndarray, output: np.ndarray) -> None:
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
                        i, j, fraction = _locate(moves[f], position + tap - padding)
                        left = own[i, tap, f] if i < length else zero
                        right = own[j, tap, f] if j < length else zero
                        total[f] += left + fraction * (right - left)


@njit(parallel=True, cache=True)
def _backward(
    padding: int,
    values: np.ndarray,
    offsets: np.ndarray,
    upstream: np.ndarray,
    for_values: np.ndarray,
    for_offsets: np.ndarray,
) -> None:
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
                        i, j, fraction = _locate(offset, position + tap - padding)
                        slope = zero
                        if i < length:
                            for_own[i, tap, f] += gradient - gradient * fraction
                            slope -= own[i, tap, f]
                        if j < length:
                            for_own[j, tap, f] += gradient * fraction
                            slope += own[j, tap, f]
                        for_offsets[text, position, tap, f] += gradient * slope


@njit(parallel=True, cache=True)
def _forward_along_rows(
    padding: int, values: np.ndarray, offsets: np.ndarray, output: np.ndarray
) -> None:
    batch, filters, taps, positions = offsets.shape
    length, zero = np.uint64(values.shape[3]), values.dtype.type(0)
    for f in prange(filters):
        for text in range(batch):
            for tap in range(taps):
                row, moves, total = values[f, tap, text], offsets[text, f, tap], output[text, f]
                for position in range(positions):
                    i, j, fraction = _locate(moves[position], position + tap - padding)
                    left = row[i] if i < length else zero
                    right = row[j] if j < length else zero
                    total[position] += left + fraction * (right - left)


@njit(parallel=True, cache=True)
def _backward_along_rows(
    padding: int,
    values: np.ndarray,
    offsets: np.ndarray,
    upstream: np.ndarray,
    for_values: np.ndarray,
    for_offsets: np.ndarray,
) -> None:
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
                    i, j, fraction = _locate(moves[position], position + tap - padding)
                    gradient, slope = gradients[position], zero
                    if i < length:
                        for_row[i] += gradient - gradient * fraction
                        slope -= row[i]
                    if j < length:
                        for_row[j] += gradient * fraction
                        slope += row[j]
                    for_moves[position] = gradient * slope
