"""Faster gradients for training on a CPU, through the compiled loops.

torch would pass over the offsets a dozen times, and keep several tensors of their size. Each
function here is given `plain`, the same in torch's own operations, for a backward pass that
is itself differentiated, batched or traced.
"""

from collections.abc import Callable
from itertools import compress
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tfvis.nn import loops
from tfvis.nn.geometry import TapLayout
from tfvis.nn.loops import Grid, run_loop
from tfvis.nn.products import product, runs_eagerly

Plain = Callable[..., Tensor]
Gradients = tuple[Tensor | None, ...]

_POSITIONS_IN_CACHE = 1_400


class SumTaps(torch.autograd.Function):
    """Values (..., batch, length, tap, filter) and offsets (batch, out_length, tap, filter)."""

    @staticmethod
    def forward(
        ctx: Any, values: Tensor, offsets: Tensor, layout: TapLayout, plain: Plain
    ) -> Tensor:
        ctx.save_for_backward(values, offsets)
        ctx.grid, ctx.plain = _grid(layout), plain
        output = values.new_zeros(*values.shape[:-3], offsets.shape[1], offsets.shape[3])
        run_loop(loops.sum_filters, ctx.grid, _stack(values, 4), offsets, _stack(output, 3))
        return output

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Gradients:
        if _needs_plain(upstream):
            return _plain_gradients(ctx, upstream)
        values, offsets = ctx.saved_tensors
        for_values, for_offsets = torch.zeros_like(values), torch.zeros_like(offsets)
        given = _stack(values, 4), offsets, _stack(upstream.contiguous(), 3)
        run_loop(loops.sum_filters_backward, ctx.grid, *given, _stack(for_values, 4), for_offsets)
        return for_values, for_offsets, None, None


class SumWindows(torch.autograd.Function):
    """The pointer's weighted sums, of values (..., length, filter) by a kernel (filter, step)."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, kernel: Tensor, stride: int, plain: Plain) -> Tensor:
        ctx.save_for_backward(values, kernel)
        ctx.stride, ctx.plain = stride, plain
        return plain(values, kernel)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Gradients:
        if _needs_plain(upstream):
            return _plain_gradients(ctx, upstream)
        values, kernel = ctx.saved_tensors
        for_values = torch.zeros_like(values)
        by_text = kernel.new_zeros(values.shape[:-2].numel(), *kernel.shape)
        given = _stack(values, 2), kernel, _stack(upstream.contiguous(), 2)
        run_loop(loops.sum_windows_backward, ctx.stride, *given, _stack(for_values, 2), by_text)
        return for_values, by_text.sum(0), None, None


class Convolve(torch.autograd.Function):
    """All of Eq. 4 in `conv1d`'s layout, where transposing would cost as much as the loop.

    It takes a few texts at a time, so that their dot products never leave the cache. For the
    backward pass it keeps only each tap's slope, x(p + 1) - x(p).
    """

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor, offsets: Tensor, layout: TapLayout, plain: Plain
    ) -> Tensor:
        ctx.save_for_backward(x, weight, offsets)
        ctx.grid, ctx.plain, ctx.slopes = _grid(layout), plain, _large_like(offsets)
        taps, output = weight.mT.flatten(0, 1), x.new_zeros(offsets[:, :, 0].shape)
        for texts in _few_at_a_time(x):
            values = product(taps, _side_by_side(x[texts]))
            values = values.view(len(weight), layout.width, -1, x.shape[-1]).contiguous()
            results = output[texts], ctx.slopes[texts]
            run_loop(loops.sum_rows, ctx.grid, values, offsets[texts], *results)
        return output

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Gradients:
        if _needs_plain(upstream):
            return _plain_gradients(ctx, upstream)
        x, weight, offsets = ctx.saved_tensors
        filters, channels, width = weight.shape
        upstream, by_channel = upstream.contiguous(), weight.transpose(0, 1).flatten(1)
        for_x = _large_like(x) if x.requires_grad else None  # word vectors are often frozen
        for_taps = x.new_zeros(filters * width, channels)
        for texts in _few_at_a_time(x):
            for_values = x.new_empty(filters, width, len(x[texts]), x.shape[-1])
            run_loop(loops.sum_rows_backward, ctx.grid, offsets[texts], upstream[texts], for_values)
            for_values = for_values.view(filters * width, -1)
            if for_x is not None:
                for_texts = product(by_channel, for_values).view(channels, -1, x.shape[-1])
                for_x[texts] = for_texts.transpose(0, 1)
            for_taps += product(for_values, _side_by_side(x[texts]).T)
        for_offsets = torch.mul(ctx.slopes, upstream[:, :, None], out=_large_like(offsets))
        return for_x, for_taps.view(filters, width, channels).mT, for_offsets, None, None


def _few_at_a_time(x: Tensor) -> list[slice]:
    count = max(1, _POSITIONS_IN_CACHE // x.shape[-1])
    return [slice(first, first + count) for first in range(0, len(x), count)]


def _side_by_side(x: Tensor) -> Tensor:
    """(batch, channels, length) as (channels, batch · length)."""
    return x.transpose(0, 1).flatten(1)


def _large_like(tensor: Tensor) -> Tensor:
    """Empty. NumPy asks Linux for huge pages, which are several times quicker to fill."""
    return torch.from_numpy(np.empty_like(tensor.detach().numpy()))


def _needs_plain(upstream: Tensor) -> bool:
    """A backward pass has gradients enabled only with `create_graph`."""
    return torch.is_grad_enabled() or not runs_eagerly(upstream)


def _plain_gradients(ctx: Any, upstream: Tensor) -> Gradients:
    twice = torch.is_grad_enabled()
    with torch.enable_grad():
        # Views, so that an input from which another was computed is not counted through both.
        inputs = [each.view_as(each) for each in ctx.saved_tensors]
        output = ctx.plain(*inputs)
    wanted = list(compress(inputs, ctx.needs_input_grad))
    found = iter(torch.autograd.grad(output, wanted, upstream, create_graph=twice))
    return tuple(next(found) if needed else None for needed in ctx.needs_input_grad)


def _grid(layout: TapLayout) -> Grid:
    return layout.padding, layout.stride, layout.dilation


def _stack(tensor: Tensor, axes: int) -> Tensor:
    """A view with one axis before the last `axes`."""
    return tensor[None].flatten(0, -axes - 1)
