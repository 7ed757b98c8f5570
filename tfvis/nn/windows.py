"""The pointer's softmax over each tap's reach, for all taps at once."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import conv2d

from tfvis.nn.geometry import TapLayout
from tfvis.nn.paths import loops_apply, runs_eagerly, without_autocast
from tfvis.nn.sampling import by_table

Means = tuple[Tensor, Tensor | None]


class Windows:
    """Lines the dynamic taps up, so that one convolution sums over the reach of them all.

    The window that starts at place t · stride holds each tap's reach at output position t.
    """

    def __init__(self, layout: TapLayout, reach: int, keys: Tensor) -> None:
        (_, length, taps, self.filters), self.stride = keys.shape, layout.stride
        arange = partial(torch.arange, device=keys.device)
        self.numbers = arange(taps)
        is_right = self.numbers >= layout.static.start
        self.taps = self.numbers.add(is_right, alpha=len(layout.static))
        last = (layout.output_length(length) - 1) * layout.stride - layout.padding
        places = arange(-layout.padding - reach, last + 1)[:, None]
        wanted = places.add(self.taps, alpha=layout.dilation).add(is_right, alpha=reach)
        self.positions = wanted.clamp(0, length - 1)  # (place, tap)
        self.inside = (self.positions == wanted)[..., None]
        steps = arange(reach + 1)
        self.steps = torch.where(is_right[:, None, None], steps, reach - steps)  # along a window

    def rows(self, values: Tensor, taps: Tensor) -> Tensor:
        return taps.add(self.positions, alpha=values.shape[-2])

    def lined_up(self, values: Tensor, taps: Tensor) -> Tensor:
        """(..., length, tap, filter) as (..., place, tap, filter), zero outside the text."""
        chosen = values.flatten(-3, -2).index_select(-2, self.rows(values, taps).flatten())
        inside = self.inside.expand(-1, -1, self.filters).to(values.dtype)
        return chosen.unflatten(-2, self.positions.shape)[..., : self.filters] * inside

    def sums(self, values: Tensor, weights: Tensor) -> Tensor:
        """values (..., place, tap, filter), weighted by (tap, filter, step) in each window."""
        *texts, places, taps, filters = values.shape
        # As a channels-last image, which has the fast depthwise kernels.
        image = values.reshape(-1, 1, places, taps * filters).permute(0, 3, 1, 2)
        kernel = weights.flatten(0, 1)[:, None, None]
        summed = conv2d(image, kernel, stride=(1, self.stride), groups=taps * filters)
        return summed.permute(0, 2, 3, 1).reshape(*texts, summed.shape[-1], taps, filters)

    def means(self, appeal: Tensor, odds: Tensor, scores: Tensor | None) -> Means:
        """Under each tap's softmax: its mean step and, for the hint, the taps' mean scores."""
        if scores is not None and scores.dtype == appeal.dtype and loops_apply(scores):
            return _MeansInLoops.apply(self, appeal, odds, scores)
        return self.torch_means(appeal, odds, scores)

    def torch_means(self, appeal: Tensor, odds: Tensor, scores: Tensor | None) -> Means:
        scale = self.sums(appeal, odds).reciprocal()
        hint = None
        if scores is not None:
            hint = _gradient_only(self._mean_score, appeal, odds, scale, scores)
        return self.sums(appeal, odds * self.steps) * scale, hint

    def _mean_score(self, appeal: Tensor, odds: Tensor, scale: Tensor, scores: Tensor) -> Tensor:
        return (self.sums(appeal * self.lined_up(scores, self.taps), odds) * scale).sum(-2)


class _MeansInLoops(torch.autograd.Function):
    """`Windows.means`, with a compiled backward pass."""

    @staticmethod
    def forward(ctx: Any, windows: Windows, *inputs: Tensor) -> Means:
        ctx.windows, ctx.twice = windows, False
        ctx.save_for_backward(*inputs)
        return windows.torch_means(*inputs)

    @staticmethod
    def backward(ctx: Any, of_distances: Tensor, of_hint: Tensor) -> tuple[Tensor | None, ...]:
        from tfvis.nn import loops

        windows, (appeal, odds, scores) = ctx.windows, ctx.saved_tensors
        ctx.twice = ctx.twice or torch.is_grad_enabled()
        if ctx.twice or not (loops_apply(of_distances) and loops_apply(of_hint)):
            means = partial(windows.torch_means, scores=scores)
            with without_autocast(appeal):
                back = torch.func.vjp(means, appeal, odds)[1]
                return None, *back((of_distances, of_hint * (not ctx.twice))), None
        rows = windows.rows(scores, windows.taps).where(windows.inside[..., 0], -1)
        given = appeal, odds, windows.steps, by_table(scores, 4).flatten(2, 3), rows
        upstream = of_distances, by_table(of_hint, 3)
        found = appeal.new_zeros(appeal.shape), odds.new_zeros(odds.shape)
        tensors = (each.contiguous() for each in (*given, *upstream))
        loops.means_backward(windows.stride, *tensors, *found)
        return None, *found, None


def _gradient_only(function: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
    """Zero, with the gradient of `function(*inputs)`.

    That is no derivative of the layer's output, so a pass that is differentiated twice drops it.
    """
    if runs_eagerly():
        return _GradientOnly.apply(function, *inputs)
    value = function(*inputs)
    zero = value - value.detach()
    if torch.compiler.is_compiling():
        return zero
    # `torch.func` always asks for `create_graph`, but it tells how many derivatives it is taking.
    transforms = torch._C._functorch.get_interpreter_stack() or []
    derivatives = sum(each.key().name in ("Grad", "Jvp") for each in transforms)
    return zero.detach() if derivatives > 1 else zero


class _GradientOnly(torch.autograd.Function):
    """Puts the hint off until the backward pass, so that it holds no memory until then."""

    @staticmethod
    def forward(ctx: Any, function: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
        ctx.function, ctx.twice = function, False
        ctx.save_for_backward(*inputs)
        _, _, scale, scores = inputs
        return scale.new_zeros(*scores.shape[:-3], scale.shape[-3], scale.shape[-1])

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        ctx.twice = ctx.twice or torch.is_grad_enabled()  # here, only with `create_graph`
        if ctx.twice:
            return (None,) * len(ctx.needs_input_grad)
        *inputs, scores = (each.detach() for each in ctx.saved_tensors)
        with torch.enable_grad(), without_autocast(upstream):
            value = ctx.function(*(each.requires_grad_() for each in inputs), scores)
        return None, *torch.autograd.grad(value, inputs, upstream), None
