"""Ways to predict dynamic offsets from a layer's input.

A user's initialiser must leave the taps at rest. So no predictor holds a `Conv1d` or a `Linear`,
has "Conv" or "Linear" in its name, or calls a parameter "weight" or "bias".
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d, hardtanh, linear, pad

from tfvis.nn.geometry import TapLayout
from tfvis.nn.paths import without_autocast
from tfvis.nn.windows import Windows

# The left and the right taps' offsets, each (batch, out_length, tap, filter), and any hint.
Predicted = tuple[Tensor, Tensor, Tensor | None]


class WindowPredictor(nn.Module):
    """The paper's: a plain convolution, here over a narrow projection and under a tanh bound."""

    HIDDEN = 16

    def __init__(self, channels: int, filters: int, layout: TapLayout, reach: int) -> None:
        super().__init__()
        self.filters, self.layout, self.reach = filters, layout, reach
        # No bias, so that padding stays zero and a batch cannot change a result.
        self.projection = nn.Linear(channels, self.HIDDEN, bias=False).weight
        conv = nn.Conv1d(self.HIDDEN, len(layout.dynamic) * filters, layout.span + 2 * reach)
        self.kernel, self.shift = conv.get_parameter("weight"), conv.get_parameter("bias")
        self.reset_parameters()

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.kernel)
        nn.init.zeros_(self.shift)

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        stored = {"narrow.weight": "projection", "conv.weight": "kernel", "conv.bias": "shift"}
        _rename(state, prefix, stored)
        super()._load_from_state_dict(state, prefix, *rest)

    def forward(self, x: Tensor, projected: Tensor) -> Predicted:
        layout, hidden = self.layout, linear(x.mT, self.projection).mT
        if layout.end_padding > layout.padding:
            hidden = pad(hidden, (0, layout.end_padding - layout.padding))
        raw = conv1d(hidden, self.kernel, self.shift, layout.stride, layout.padding + self.reach)
        offsets = self.reach * raw.mT.unflatten(-1, (len(layout.dynamic), self.filters)).tanh()
        left, right = offsets.split(layout.sides, -2)
        return left, right, None


class ChunkPredictor(nn.Module):
    """The pooling's: a linear map of each chunk's maximum, which starts at zero."""

    def __init__(self, channels: int, samples: int) -> None:
        super().__init__()
        layer = nn.Linear(channels, samples * channels)
        self.kernel, self.shift = layer.weight, layer.bias
        nn.init.zeros_(self.kernel)
        nn.init.zeros_(self.shift)

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        _rename(state, prefix, {"weight": "kernel", "bias": "shift"})
        super()._load_from_state_dict(state, prefix, *rest)

    def forward(self, maxima: Tensor) -> Tensor:
        return linear(maxima, self.kernel, self.shift)


class Pointer(nn.Module):
    """Each dynamic tap steps outwards to the word whose key is highest, within its reach.

    offset = Σ_s s · softmax_s(4 · key(base + s) + prior(s)), for steps s from 0 to `reach`.

    A softmax is never all on step 0. So a pointer that starts `at_rest` also multiplies the odds of
    every other step by |roam|, which is learned from zero: the tap is then exactly at home, and yet
    has a gradient to leave it.
    """

    KEY_SCALE = 4.0
    KEY_LIMIT = 15.0  # bounded keys need no running maximum, so the softmax is two convolutions

    def __init__(
        self, channels: int, filters: int, layout: TapLayout, reach: int, at_rest: bool
    ) -> None:
        super().__init__()
        self.filters, self.layout, self.reach = filters, layout, reach
        taps = len(layout.dynamic)
        self.keys = nn.Parameter(torch.empty(taps, filters, channels))
        self.prior = nn.Parameter(torch.empty(taps, filters, reach + 1))
        self.roam = nn.Parameter(torch.empty(taps, filters, 1)) if at_rest else None
        self.reset_parameters()

    @torch.no_grad()
    def reset_parameters(self) -> None:
        self.keys.zero_()
        self.prior.copy_(-0.5 * torch.arange(self.reach + 1))
        if self.roam is not None:
            self.roam.zero_()

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        # A pointer saved with no `roam` has the odds of its prior alone.
        if self.roam is not None and f"{prefix}prior" in state:
            state.setdefault(f"{prefix}roam", torch.ones_like(state[f"{prefix}prior"][..., :1]))
        super()._load_from_state_dict(state, prefix, *rest)

    def forward(self, x: Tensor, projected: Tensor) -> Predicted:
        """The left and right taps' offsets and, in training, the hint.

        That is a zero whose gradient tells of every word in reach. Eq. 6's own gradient sees only
        the two words beside a tap.
        """
        scores = projected.detach() if self.training and torch.is_grad_enabled() else None
        # exp(KEY_LIMIT) overflows float16, so this runs in float32 at least.
        x = x.to(torch.promote_types(x.dtype, torch.float32))
        with without_autocast(x):
            keys = linear(x.mT, self.KEY_SCALE * self.keys.to(x.dtype).flatten(0, 1))
            keys = hardtanh(keys, -self.KEY_LIMIT, self.KEY_LIMIT).unflatten(-1, (-1, self.filters))
            windows = Windows(self.layout, self.reach, keys)
            odds = self._odds(x.dtype)
            odds = odds.gather(-1, windows.steps.expand_as(odds))
            appeal = windows.lined_up(keys, windows.numbers).exp()
            distances, hint = windows.means(appeal, odds, scores)
        left, right = _in_order(distances, self.layout).split(self.layout.sides, -2)
        return -left, right, hint

    def _odds(self, dtype: torch.dtype) -> Tensor:
        """Of each step, before any key: (dynamic tap, filter, step)."""
        odds = self.prior.to(dtype).exp()
        if self.roam is None:
            return odds
        roam = self.roam * (1 - 2 * (self.roam < 0))  # `abs` has no gradient at zero
        return odds * pad(roam.expand(-1, -1, self.reach), (1, 0), value=1)


def _in_order(distances: Tensor, layout: TapLayout) -> Tensor:
    """Each tap moves at least as far as those inside it, so that no two meet."""
    others = max(layout.sides) - 1
    if others < 1:
        return distances
    left, right = distances.detach().split(layout.sides, -2)
    # Each tap's window starts at its inner neighbour, and runs on past the filter's middle.
    padded = pad(left, (0, 0, -1, others), value=-1), pad(right, (0, 0, others, -1), value=-1)
    bounds = [side.unfold(-2, others, 1).amax(-1) for side in padded]
    return torch.maximum(distances, torch.cat(bounds, -2))


def _rename(state: dict[str, Tensor], prefix: str, names: dict[str, str]) -> None:
    """From the keys under which earlier releases stored the same parameters."""
    for stored, name in names.items():
        if prefix + stored in state:
            state[prefix + name] = state.pop(prefix + stored)
