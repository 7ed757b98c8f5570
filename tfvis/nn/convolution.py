"""The transformable convolution layer."""

from dataclasses import dataclass, replace
from itertools import chain
from math import prod
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, pad

from tfvis.nn.geometry import TapLayout
from tfvis.nn.predictors import Pointer, WindowPredictor
from tfvis.nn.sampling import Offsets, as_batch, checked_offsets, project, sum_taps, zero_past

Predictor = Literal["conv", "pointer"]
Size = int | tuple[int]


@dataclass(frozen=True)
class ConvTrace:
    input: Tensor  # (..., batch, channels, length), zero past each text's length
    offsets: Tensor  # (batch, filters, width, out_length)
    output: Tensor  # (..., batch, filters, out_length), before any ReLU
    lengths: Tensor | None  # (batch,), of the output
    projected: Tensor | None  # kept for `projections`, if every filter needed it


class TransformableConv1d(nn.Conv1d):
    """A `torch.nn.Conv1d` whose taps move (Eq. 4-6). A new layer's are all at rest.

    The middle taps have learned static offsets; the outer ones have dynamic offsets, of up to
    `reach` positions, predicted from the input. Only the first `transformable` filters move
    (default: all). Without `at_rest`, a new pointer's taps start spread over their reach. An input
    with a further leading axis holds several word tables that share their sampling locations
    (Eq. 10).
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Size,
        stride: Size = 1,
        padding: Size | str = 0,
        dilation: Size = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: Literal["zeros", "reflect", "replicate", "circular"] = "zeros",
        device: torch.device | str | None = None,
        dtype: torch.dtype | None = None,
        *,
        transformable: int | None = None,
        predictor: Predictor = "conv",
        reach: int = 3,
        at_rest: bool = True,
    ) -> None:
        sizes = in_channels, out_channels, kernel_size, stride, padding, dilation
        super().__init__(*sizes, groups, bias, padding_mode, device, dtype)
        moving = out_channels if transformable is None else transformable
        self.add_offsets(moving, predictor, reach, at_rest)

    def add_offsets(self, moving: int, predictor: Predictor, reach: int, at_rest: bool) -> None:
        """All that this layer has beyond a `Conv1d`."""
        if not 0 <= moving <= self.out_channels:
            raise ValueError(f"transformable must be from 0 to {self.out_channels}, not {moving}")
        check_predictor(predictor, reach)
        self.transformable, self.features = moving, self.in_channels * prod(self.kernel_size[1:])
        padding = self.padding if isinstance(self.padding, str) else self.padding[0]
        self.layout = TapLayout.of(self.kernel_size[0], padding, self.stride[0], self.dilation[0])
        # Padding other than zeros is added to the input, which the taps then read as it stands.
        self.read_layout = self.layout
        if self.padding_mode != "zeros":
            self.read_layout = replace(self.layout, padding=0, end_padding=0)
        like = stored_weight(self)
        self.static_offsets = nn.Parameter(like.new_zeros(moving, len(self.layout.static)))
        self.predictor: WindowPredictor | Pointer | None = None
        if moving and self.layout.dynamic:
            settings = self.features, moving, self.read_layout, reach
            is_pointer = predictor == "pointer"
            made = Pointer(*settings, at_rest) if is_pointer else WindowPredictor(*settings)
            self.predictor = made.to(like).train(self.training)

    @property
    def kernel(self) -> Tensor:
        """The weights as (filters, features / groups, width).

        A pass reads this once: in training, each read moves a `spectral_norm` on by a step.
        """
        return self.weight

    def reset_parameters(self) -> None:
        super().reset_parameters()
        if hasattr(self, "static_offsets"):  # not yet when Conv1d's constructor calls this
            self._put_at_rest()

    def _put_at_rest(self) -> None:
        nn.init.zeros_(self.static_offsets)
        if self.predictor is not None:
            self.predictor.reset_parameters()

    def forward(self, x: Tensor, lengths: Tensor | None = None) -> Tensor:
        output = self.trace(x, lengths).output.contiguous()
        return output[0] if x.dim() == 2 else output

    def trace(
        self, x: Tensor, lengths: Tensor | None = None, *, offsets: Offsets = "all"
    ) -> ConvTrace:
        """The output with its offsets."""
        if x.dim() < 2 or x.shape[-2] != self.features:
            raise ValueError(f"x must be (batch, {self.features}, length), not {tuple(x.shape)}")
        if lengths is not None and self.padding_mode != "zeros":
            raise ValueError(f"lengths need padding_mode 'zeros', not {self.padding_mode!r}")
        x = zero_past(as_batch(x), lengths)
        padded = self._with_padding_mode(x)
        size = (x.shape[-3], self.layout.output_length(x.shape[-1]), self.layout.width)

        # Filters that cannot move stay on the grid, where `conv1d` is faster. Groups stay whole.
        moving = 0 if checked_offsets(offsets) == "none" else self.transformable
        if moving and self.groups > 1:
            moving = self.out_channels
        kernel, bias = self.kernel, self.bias
        if moving:
            padded = padded.mT.contiguous().mT  # once, for the projection and the predictor
            projected = project(padded, kernel[:moving], self.groups)
            moved, hint = self._offsets(padded, projected, size, offsets)
            moved = _widen(moved, moving)
            output = sum_taps(projected, moved, self.read_layout, self.training)
            if bias is not None:
                output = output + bias[:moving].to(output.dtype)
            if hint is not None:
                output = output + _widen(hint, moving).to(output.dtype)
            output = output.mT
        else:
            moved = x.new_zeros(()).expand(*size, self.out_channels)
            output = self._read_plain(padded, kernel, bias, first=0)
        if 0 < moving < self.out_channels:
            moved = _widen(moved, self.out_channels)
            plain = self._read_plain(padded, kernel, bias, first=moving)
            output = torch.cat([output.mT, plain.mT], -1).mT

        if lengths is not None:
            lengths = self.layout.output_lengths(lengths)
        kept = projected if moving == self.out_channels else None
        return ConvTrace(x, moved.permute(0, 3, 2, 1), zero_past(output, lengths), lengths, kept)

    def projections(self, trace: ConvTrace) -> Tensor:
        """What each tap would score at each position: (..., batch, length, tap, filter).

        The positions include any padding that is not zeros.
        """
        if trace.projected is not None:
            return trace.projected
        return project(self._with_padding_mode(trace.input), self.kernel, self.groups)

    def _with_padding_mode(self, x: Tensor) -> Tensor:
        """x with any padding that is not zeros."""
        if self.padding_mode == "zeros":
            return x
        margins = self.layout.padding, self.layout.end_padding
        return pad(x.flatten(0, -3), margins, self.padding_mode).unflatten(0, x.shape[:-2])

    def _read_plain(self, x: Tensor, kernel: Tensor, bias: Tensor | None, first: int) -> Tensor:
        """The output of the filters from `first` on, as `Conv1d` gives it."""
        bias = None if bias is None else bias[first:]
        layout = self.read_layout
        padding = (0, layout.padding) if layout.padding == layout.end_padding else "same"
        settings: tuple[Any, ...] = (1, layout.stride), padding, (1, layout.dilation), self.groups
        # As an image, since `conv1d` would copy word vectors, whose channels come last in memory.
        output = conv2d(x.flatten(0, -3)[:, :, None], kernel[first:, :, None], bias, *settings)
        return output[:, :, 0].unflatten(0, x.shape[:-2])

    def _offsets(
        self, x: Tensor, projected: Tensor, size: tuple[int, ...], on: Offsets
    ) -> tuple[Tensor, Tensor | None]:
        """(batch, out_length, tap, transformable filter), and any hint from the predictor."""
        static = self.static_offsets.T
        if on == "dynamic":
            static = torch.zeros_like(static)
        if on != "static" and self.predictor is not None:
            # Word vectors have their channels last in memory, and `x.sum(0)` would reorder them.
            together = x if x.dim() == 3 else x.mT.sum(0).mT
            left, right, hint = self.predictor(together, projected)
        else:
            at_rest = x.new_zeros(*size[:2], len(self.layout.dynamic), self.transformable)
            (left, right), hint = at_rest.split(self.layout.sides, -2), None
        taps = left.to(static.dtype), static.expand(*size[:2], -1, -1), right.to(static.dtype)
        return torch.cat(taps, -2), hint

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, transformable={self.transformable}"


class TransformableConv2d(TransformableConv1d, nn.Conv2d):
    """What `transform` makes of a `Conv2d` whose kernel is (width, embedding) or (width, 1).

    It keeps that layer's weights, input and output in their shapes. Taps move along the text.
    """

    @property
    def kernel(self) -> Tensor:
        return self.weight.mT.flatten(1, 2)

    def as_sequences(self, x: Tensor) -> Tensor:
        """(..., channels, length, embedding) as (sequences, features, length).

        An input wider than the kernel gives a sequence for each place across it.
        """
        windows = x.unfold(-1, self.kernel_size[1], self.stride[1])
        return torch.einsum("...clwe->...wcel", windows).flatten(-3, -2).flatten(0, -3)

    def forward(self, x: Tensor, lengths: Tensor | None = None) -> Tensor:
        output = super().forward(self.as_sequences(x), lengths)
        return output.unflatten(0, (*x.shape[:-3], -1)).movedim(-3, -1).contiguous()

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        # An earlier release left a (width, 1) kernel plain, and so stored no offsets for it.
        stored = {key.removeprefix(prefix) for key in state if key.startswith(prefix)}
        if self.kernel_size[1:] == (1,) and stored and "static_offsets" not in stored:
            self._put_at_rest()
            for name, parameter in self.named_parameters():
                if name.startswith(("static_offsets", "predictor.")):
                    state.setdefault(prefix + name, parameter.detach())
        super()._load_from_state_dict(state, prefix, *rest)


def stored_weight(conv: nn.Module) -> Tensor:
    """A tensor of the weight's type and device. Reading `weight` itself may compute it anew."""
    return next(chain(conv.parameters(), conv.buffers()))


def check_predictor(predictor: Predictor, reach: int) -> None:
    if predictor not in ("conv", "pointer"):
        raise ValueError(f"predictor must be one of ('conv', 'pointer'), not {predictor!r}")
    if reach < 0:
        raise ValueError(f"reach must be 0 or more, not {reach}")


def _widen(values: Tensor, filters: int) -> Tensor:
    """With zeros for the filters that do not move."""
    fixed = filters - values.shape[-1]
    return pad(values, (0, fixed)) if fixed else values
