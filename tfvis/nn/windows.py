"""The pointer's softmax over each tap's reach, for all taps at once."""

from functools import partial, reduce
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import conv2d

from tfvis.nn.geometry import TapLayout
from tfvis.nn.paths import is_plain_cpu, loops_for, runs_eagerly, texts_at_once, without_autocast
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
        self.inside = (self.positions == wanted)[..., None].expand(-1, -1, self.filters).to(keys)
        steps = arange(reach + 1)
        self.steps = torch.where(is_right[:, None, None], steps, reach - steps)  # along a window

    def rows(self, values: Tensor, taps: Tensor) -> Tensor:
        return taps.add(self.positions, alpha=values.shape[-2])

    def lined_up(self, values: Tensor, taps: Tensor) -> Tensor:
        """(..., length, tap, filter) as (..., place, tap, filter), zero outside the text."""
        chosen = values.flatten(-3, -2).index_select(-2, self.rows(values, taps).flatten())
        return chosen.unflatten(-2, self.positions.shape)[..., : self.filters] * self.inside

    def sums(self, values: Tensor, weights: Tensor) -> Tensor:
        """values (..., place, tap, filter), weighted by (tap, filter, step) in each window."""
        *texts, places, taps, filters = values.shape
        # As a channels-last image, which has the fast depthwise kernels.
        image = values.reshape(-1, 1, places, taps * filters).permute(0, 3, 1, 2)
        kernel = weights.flatten(0, 1)[:, None, None]
        summed = conv2d(image, kernel, stride=(1, self.stride), groups=taps * filters)
        return summed.permute(0, 2, 3, 1).reshape(*texts, summed.shape[-1], taps, filters)

    def means(self, appeal: Tensor, odds: Tensor, scores: Tensor | None) -> Means:
        """Under each tap's softmax: its mean step and, given scores, the hint.

        The hint is zero, with the gradient of the taps' mean scores. That is no derivative of the
        layer's output, so a pass that is differentiated twice drops it.
        """
        if scores is None:
            return self.in_torch(appeal, odds)[0], None
        if runs_eagerly():
            return _Means.apply(self, appeal, odds, scores)
        distances, score = self.in_torch(appeal, odds, scores)
        hint = score - score.detach()
        return distances, hint.detach() if _derivatives() > 1 else hint

    def in_torch(self, appeal: Tensor, odds: Tensor, *scores: Tensor) -> tuple[Tensor, ...]:
        """The mean step, and the sum of the taps' mean scores if there are any."""
        scale = self.sums(appeal, odds).reciprocal()
        scored = (self.sums(appeal * self.lined_up(each, self.taps), odds) for each in scores)
        distances = self.sums(appeal, odds * self.steps) * scale
        return distances, *((each * scale).sum(-2) for each in scored)


class _Means(torch.autograd.Function):
    """`Windows.means`. It keeps only its inputs, and puts the hint off until the backward pass."""

    @staticmethod
    def forward(ctx: Any, windows: Windows, appeal: Tensor, odds: Tensor, scores: Tensor) -> Means:
        ctx.windows, ctx.twice = windows, False
        ctx.save_for_backward(appeal, odds, scores)
        (distances,) = windows.in_torch(appeal, odds)
        return distances, odds.new_zeros(*scores.shape[:-3], distances.shape[1], windows.filters)

    @staticmethod
    def backward(ctx: Any, of_distances: Tensor, of_hint: Tensor) -> tuple[Tensor | None, ...]:
        windows, (appeal, odds, scores) = ctx.windows, ctx.saved_tensors
        create_graph = torch.is_grad_enabled()
        ctx.twice = ctx.twice or create_graph
        if ctx.twice:
            of_hint = torch.zeros_like(of_hint)
        elif (loops := loops_for(of_distances, scores)) and is_plain_cpu(of_hint):
            rows = windows.rows(scores, windows.taps).where(windows.inside[..., 0] > 0, -1)
            given = appeal, odds, windows.steps, by_table(scores, 4).flatten(2, 3), rows
            upstream = of_distances, by_table(of_hint, 3)
            found = appeal.new_zeros(appeal.shape), odds.new_zeros(odds.shape)
            tensors = (each.contiguous() for each in (*given, *upstream))
            loops.means_backward(windows.stride, *tensors, *found)
            return None, *found, None

        def gradients(part: Tensor, scores: Tensor, *upstream: Tensor) -> tuple[Tensor, ...]:
            means = windows.in_torch(part, odds, scores)
            return torch.autograd.grad(means, (part, odds), upstream, create_graph=create_graph)

        count, both = texts_at_once(appeal), (appeal, odds)  # either may be frozen
        with torch.enable_grad(), without_autocast(appeal):
            appeal, odds = (x if x.requires_grad else x.detach().requires_grad_() for x in both)
            inputs = appeal.split(count), scores.split(count, -4)
            parts = map(gradients, *inputs, of_distances.split(count), of_hint.split(count, -3))
            for_appeal, for_odds = zip(*parts, strict=True)
        return None, torch.cat(for_appeal), reduce(torch.add, for_odds), None


def _derivatives() -> int:
    """How many `torch.func` is taking. It always asks for `create_graph`, so that cannot tell."""
    if torch.compiler.is_compiling():
        return 0
    transforms = torch._C._functorch.get_interpreter_stack() or []
    return sum(each.key().name in ("Grad", "Jvp") for each in transforms)
