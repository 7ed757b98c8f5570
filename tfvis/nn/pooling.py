"""Transformable chunk-max pooling."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from tfvis.nn.geometry import TapLayout
from tfvis.nn.predictors import ChunkPredictor
from tfvis.nn.sampling import Offsets, as_batch, checked_offsets, sum_taps, zero_past


@dataclass(frozen=True)
class PoolTrace:
    offsets: Tensor  # (batch, channels, chunks, kernel_size), in positions
    samples: Tensor  # (batch, channels, chunks, kernel_size), the values read
    output: Tensor  # (batch, channels, chunks)
    lengths: Tensor | None  # (batch,), of the output


class TransformableMaxPool1d(nn.Module):
    """y(p0) = max_i x(p0 + p_i + Δp_i), with Δp = μ · l · Δp̂  (Eq. 7-8).

    Chunks do not overlap, the last may be partial, and x is zero outside its length l. The two
    samples beside the middle one are static. `transformable=False` gives plain chunk-max.
    """

    def __init__(
        self, channels: int, kernel_size: int, *, mu: float = 0.1, transformable: bool = True
    ) -> None:
        super().__init__()
        self.channels, self.kernel_size, self.mu = channels, kernel_size, mu
        centre = (kernel_size - 1) // 2
        self.static = [i for i in range(kernel_size) if abs(i - centre) == 1]
        self.dynamic = [i for i in range(kernel_size) if i not in self.static]
        moving = channels if transformable else 0
        self.static_offsets = nn.Parameter(torch.zeros(moving, len(self.static)))
        self.predictor = ChunkPredictor(channels, len(self.dynamic)) if transformable else None

    def forward(self, x: Tensor, lengths: Tensor | None = None) -> Tensor:
        output = self.trace(x, lengths).output.contiguous()
        return output[0] if x.dim() == 2 else output

    def trace(
        self,
        x: Tensor,
        lengths: Tensor | None = None,
        *,
        offsets: Offsets = "all",
        hold: bool = False,
    ) -> PoolTrace:
        """With `hold`, no gradient passes through the offsets."""
        if x.dim() not in (2, 3) or x.shape[-2] != self.channels:
            raise ValueError(f"x must be (batch, {self.channels}, length), not {tuple(x.shape)}")
        size, length = self.kernel_size, x.shape[-1]
        chunks = (length + size - 1) // size
        x = zero_past(as_batch(x), lengths)
        # (batch, chunks, sample, channels)
        samples = pad(x.mT, (0, 0, 0, chunks * size - length)).unflatten(1, (chunks, size))
        moved = x.new_zeros(()).expand_as(samples)
        if checked_offsets(offsets) != "none" and self.predictor is not None:
            # Δp̂, in float32 at least: a long text's offsets are too large for half precision.
            dtype = torch.promote_types(samples.dtype, torch.float32)
            normalised = torch.zeros_like(samples, dtype=dtype)
            if offsets != "dynamic":
                normalised[:, :, self.static] = self.static_offsets.T.to(dtype)
            if offsets != "static":
                predicted = self.predictor(samples.amax(2)).to(dtype).tanh()
                normalised[:, :, self.dynamic] = predicted.unflatten(-1, (-1, self.channels))
            own_length = length if lengths is None else lengths.to(normalised)[:, None, None, None]
            moved = normalised * (self.mu * own_length)
            if hold:
                moved = moved.detach()
            # Each sample is read as a filter of one tap would read it.
            one_tap = x.mT[:, :, None], moved.flatten(1, 2)[:, :, None], TapLayout(width=1)
            samples = sum_taps(*one_tap, self.training).unflatten(1, (chunks, size))
        if lengths is not None:
            lengths = (lengths + size - 1) // size
        output = zero_past(samples.max(2).values.mT, lengths)
        return PoolTrace(moved.permute(0, 3, 1, 2), samples.permute(0, 3, 1, 2), output, lengths)

    def extra_repr(self) -> str:
        return f"{self.channels}, kernel_size={self.kernel_size}, mu={self.mu}"
