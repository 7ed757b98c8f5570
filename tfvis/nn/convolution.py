"""The transformable convolution layer."""

import math
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d, pad

from tfvis.nn.functional import output_length, project
from tfvis.nn.predictors import ConvPredictor, Pointer, TapLayout
from tfvis.nn.sampling import Offsets, read_taps, sum_taps, switched_on, zero_past

Predictor = Literal["conv", "pointer"]
_PREDICTORS = {"conv": ConvPredictor, "pointer": Pointer}


@dataclass(frozen=True)
class ConvTrace:
    input: Tensor  # (..., batch, channels, length), zero past each text's length
    offsets: Tensor  # (batch, filters, width, out_length)
    output: Tensor  # (..., batch, filters, out_length), before any ReLU
    lengths: Tensor | None  # (batch,), of the output


class TransformableConv1d(nn.Module):
    """A drop-in for `torch.nn.Conv1d` whose taps move (Eq. 4-6).

    The middle taps have learned static offsets; the outer ones have dynamic offsets, of up to
    `reach` positions, predicted from the input. Only the first `transformable` filters move
    (default: all). An input with a further leading axis holds several word tables that share
    their sampling locations (Eq. 10).
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: int,
        *,
        padding: int = 0,
        transformable: int | None = None,
        predictor: Predictor = "conv",
        reach: int = 3,
    ) -> None:
        super().__init__()
        moving = out_channels if transformable is None else transformable
        if not 0 <= moving <= out_channels:
            raise ValueError(f"transformable must be from 0 to {out_channels}, not {moving}")
        if predictor not in _PREDICTORS:
            raise ValueError(f"predictor must be one of {tuple(_PREDICTORS)}, not {predictor!r}")
        self.in_channels, self.out_channels, self.transformable = in_channels, out_channels, moving
        self.layout = TapLayout(kernel_size, padding)
        bound = 1 / math.sqrt(in_channels * kernel_size)
        weight = torch.empty(out_channels, in_channels, kernel_size).uniform_(-bound, bound)
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(torch.empty(out_channels).uniform_(-bound, bound))
        self.static_offsets = nn.Parameter(torch.zeros(moving, len(self.layout.static)))
        self.predictor: nn.Module | None = None
        if moving and self.layout.dynamic:
            self.predictor = _PREDICTORS[predictor](in_channels, moving, self.layout, reach)

    def forward(self, x: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.trace(x, lengths).output.contiguous()

    def trace(
        self,
        x: Tensor,
        lengths: Tensor | None = None,
        *,
        offsets: Offsets = "all",
        nudge: Tensor | None = None,
    ) -> ConvTrace:
        """The output with its offsets. `nudge` (filters, width) is added to those."""
        if x.dim() < 3 or x.shape[-2] != self.in_channels:
            raise ValueError(f"x must be (batch, {self.in_channels}, length), not {tuple(x.shape)}")
        static_on, dynamic_on = switched_on(offsets)
        width, padding = self.layout.width, self.layout.padding
        x = zero_past(x, lengths)
        batch, out_length = x.shape[-3], output_length(x.shape[-1], width, padding)
        # Filters that stay on the grid need no interpolation.
        moving = self.transformable * (static_on or dynamic_on)
        moving = moving if nudge is None else self.out_channels
        moved = x.new_zeros(()).expand(batch, out_length, width, self.out_channels)
        parts = []
        if moving:
            projected = project(x, self.weight[:moving])
            moved, hint = self._offsets(x, projected, out_length, static_on, dynamic_on)
            if nudge is not None:
                moved = _widen(moved, moving) + nudge.T
            read = sum_taps(projected, moved, padding, self.training) + self.bias[:moving]
            parts.append((read if hint is None else read + _widen(hint, moving)).mT)
        if moving < self.out_channels:
            weight, bias = self.weight[moving:], self.bias[moving:]
            plain = conv1d(x.flatten(0, -3), weight, bias, padding=padding)
            parts.append(plain.unflatten(0, x.shape[:-2]))
        output = parts[0] if len(parts) == 1 else torch.cat(parts, -2)
        moved = _widen(moved, self.out_channels)
        if lengths is not None:
            lengths = (lengths + 2 * padding - width + 1).clamp(min=0)
        return ConvTrace(x, moved.permute(0, 3, 2, 1), zero_past(output, lengths), lengths)

    def scores(self, trace: ConvTrace) -> Tensor:
        """Each tap's term of Eq. 4: (..., batch, filters, width, out_length)."""
        moved = trace.offsets.permute(0, 3, 2, 1)
        scores = read_taps(project(trace.input, self.weight), moved, self.layout.padding)
        return scores.transpose(-1, -3)

    def _offsets(
        self, x: Tensor, projected: Tensor, out_length: int, static_on: bool, dynamic_on: bool
    ) -> tuple[Tensor, Tensor | None]:
        size = (x.shape[-3], out_length)
        static = (self.static_offsets.T * static_on).expand(*size, -1, -1)
        if dynamic_on and self.predictor is not None:
            dynamic, hint = self.predictor(x if x.dim() == 3 else x.sum(0), projected)
        else:
            dynamic, hint = x.new_zeros(*size, len(self.layout.dynamic), self.transformable), None
        left, right = dynamic.tensor_split([self.layout.static.start], -2)
        return torch.cat([left, static, right], -2), hint

    def extra_repr(self) -> str:
        return (
            f"{self.in_channels}, {self.out_channels}, kernel_size={self.layout.width}, "
            f"padding={self.layout.padding}, transformable={self.transformable}"
        )


def _widen(values: Tensor, filters: int) -> Tensor:
    """With zeros for the filters that do not move."""
    fixed = filters - values.shape[-1]
    return pad(values, (0, fixed)) if fixed else values
