"""Two ways to predict dynamic offsets from a layer's input.

Each takes x (batch, channels, length) and gives (batch, out_length, dynamic tap, filter).
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, pad


@dataclass(frozen=True)
class TapLayout:
    """Which taps of a filter are static: the middle three, or fewer in a narrow filter."""

    width: int
    padding: int

    @property
    def static(self) -> range:
        count = max(1, min(3, self.width - 2))
        first = (self.width - count) // 2
        return range(first, first + count)

    @property
    def dynamic(self) -> list[int]:
        return [tap for tap in range(self.width) if tap not in self.static]

    @property
    def centre(self) -> int:
        return (self.width - 1) // 2


class ConvPredictor(nn.Module):
    """The paper's: a plain convolution, here over a narrow projection and under a tanh bound."""

    HIDDEN = 16

    def __init__(self, channels: int, filters: int, layout: TapLayout, reach: int) -> None:
        super().__init__()
        self.filters, self.reach = filters, reach
        # No bias, so that padding stays zero and a batch cannot change a result.
        self.narrow = nn.Linear(channels, self.HIDDEN, bias=False)
        self.conv = nn.Conv1d(
            self.HIDDEN,
            len(layout.dynamic) * filters,
            layout.width + 2 * reach,
            padding=layout.padding + reach,
        )
        for parameter in self.conv.parameters():
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor, projected: Tensor) -> tuple[Tensor, Tensor | None]:
        raw = self.conv(self.narrow(x.mT).mT).mT.unflatten(-1, (-1, self.filters))
        return self.reach * raw.tanh(), None


class Pointer(nn.Module):
    """Each dynamic tap steps outwards to the word whose key is highest, within its reach.

    offset = Σ_s s · softmax_s(4 · key(base + s) + prior(s)), for steps s from 0 to `reach`.
    """

    KEY_SCALE = 4.0
    KEY_LIMIT = 15.0  # bounded keys need no running maximum, so the softmax is two convolutions

    def __init__(self, channels: int, filters: int, layout: TapLayout, reach: int) -> None:
        super().__init__()
        self.filters, self.layout, self.reach = filters, layout, reach
        taps = len(layout.dynamic)
        self.keys = nn.Parameter(torch.zeros(taps, filters, channels))
        self.prior = nn.Parameter(-0.5 * torch.arange(reach + 1.0).repeat(taps, filters, 1))

    def forward(self, x: Tensor, projected: Tensor) -> tuple[Tensor, Tensor | None]:
        """The offsets and, in training, a zero whose gradient tells of every word in reach.

        Eq. 6's own gradient sees only the two words beside a tap.
        """
        steps = torch.arange(self.reach + 1, dtype=x.dtype, device=x.device)
        distances, hint = {}, None
        for tap, keys, prior in zip(self.layout.dynamic, self.keys, self.prior.exp(), strict=True):
            key = (x.mT @ (self.KEY_SCALE * keys).T).clamp(-self.KEY_LIMIT, self.KEY_LIMIT)
            appeal = self._align(key, tap).exp()
            total = self._sum_over_reach(appeal, prior, tap)
            distances[tap] = self._sum_over_reach(appeal, prior * steps, tap) / total
            if self.training and torch.is_grad_enabled():
                scores = self._align(projected[..., tap, : self.filters].detach(), tap)
                mean_score = self._sum_over_reach(appeal * scores, prior, tap) / total
                hint = mean_score if hint is None else hint + mean_score
        return self._keep_order(distances), None if hint is None else hint - hint.detach()

    def _is_left(self, tap: int) -> bool:
        return tap < self.layout.static.start

    def _align(self, values: Tensor, tap: int) -> Tensor:
        """Pad (..., length, filter) so that window t holds the tap's reach at output position t."""
        before = self.layout.padding - tap
        after = self.layout.padding - (self.layout.width - 1 - tap)
        if self._is_left(tap):
            return pad(values, (0, 0, before + self.reach, after))
        return pad(values, (0, 0, before, after + self.reach))

    def _sum_over_reach(self, values: Tensor, by_step: Tensor, tap: int) -> Tensor:
        kernel = by_step.flip(-1) if self._is_left(tap) else by_step
        # As a channels-last image, which has the fast depthwise kernels.
        image = values.flatten(0, -3).unsqueeze(1).permute(0, 3, 1, 2)
        summed = conv2d(image, kernel[:, None, None], groups=self.filters)
        return summed.permute(0, 2, 3, 1).squeeze(1).unflatten(0, values.shape[:-2])

    def _keep_order(self, distances: dict[int, Tensor]) -> Tensor:
        """An outer tap moves at least as far as the one inside it, so the two never meet."""
        for tap in sorted(distances, key=lambda tap: abs(tap - self.layout.centre)):
            inner = tap + 1 if self._is_left(tap) else tap - 1
            if inner in distances:
                distances[tap] = torch.maximum(distances[tap], distances[inner].detach())
        return torch.stack([-d if self._is_left(tap) else d for tap, d in distances.items()], -2)
