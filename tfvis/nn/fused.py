"""Faster gradients for training on a CPU, through the compiled loops.

torch would pass over the offsets a dozen times, and keep several tensors of their size. Each
function here is given `plain`, the same in torch's own operations, for a second derivative.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from tfvis.nn import loops
from tfvis.nn.geometry import TapLayout
from tfvis.nn.loops import Grid, run_loop

Plain = Callable[..., Tensor]
Gradients = tuple[Tensor | None, ...]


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
        if torch.is_grad_enabled():
            return _differentiable_gradients(ctx, upstream)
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
        if torch.is_grad_enabled():
            return _differentiable_gradients(ctx, upstream)
        values, kernel = ctx.saved_tensors
        for_values = torch.zeros_like(values)
        by_text = kernel.new_zeros(values.shape[:-2].numel(), *kernel.shape)
        given = _stack(values, 2), kernel, _stack(upstream.contiguous(), 2)
        run_loop(loops.sum_windows_backward, ctx.stride, *given, _stack(for_values, 2), by_text)
        return for_values, by_text.sum(0), None, None


class Convolve(torch.autograd.Function):
    """All of Eq. 4 in `conv1d`'s layout, where transposing would cost as much as the loop."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor, offsets: Tensor, layout: TapLayout, plain: Plain
    ) -> Tensor:
        ctx.save_for_backward(x, weight, offsets)
        ctx.grid, ctx.plain = _grid(layout), plain
        values = weight.mT.flatten(0, 1) @ x.transpose(0, 1).flatten(1)
        ctx.values = values.view(len(weight), layout.width, len(x), x.shape[-1])
        output = x.new_zeros(offsets[:, :, 0].shape)
        run_loop(loops.sum_rows, ctx.grid, ctx.values, offsets, output)
        return output

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Gradients:
        if torch.is_grad_enabled():
            return _differentiable_gradients(ctx, upstream)
        x, weight, offsets = ctx.saved_tensors
        for_values, for_offsets = torch.empty_like(ctx.values), torch.empty_like(offsets)
        given = ctx.values, offsets, upstream.contiguous()
        run_loop(loops.sum_rows_backward, ctx.grid, *given, for_values, for_offsets)
        for_x = torch.einsum("ftbl,fct->bcl", for_values, weight)
        return for_x, torch.einsum("ftbl,bcl->fct", for_values, x), for_offsets, None, None


def _differentiable_gradients(ctx: Any, upstream: Tensor) -> Gradients:
    """For `create_graph`, which is when a backward pass runs with gradients enabled."""
    # Views, so that an input from which another was computed is not counted through both.
    inputs = [each.view_as(each).requires_grad_() for each in ctx.saved_tensors]
    gradients = torch.autograd.grad(ctx.plain(*inputs), inputs, upstream, create_graph=True)
    return *gradients, None, None


def _grid(layout: TapLayout) -> Grid:
    return layout.padding, layout.stride, layout.dilation


def _stack(tensor: Tensor, axes: int) -> Tensor:
    """A view with one axis before the last `axes`."""
    return tensor[None].flatten(0, -axes - 1)
