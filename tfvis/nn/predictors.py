"""Ways to predict dynamic offsets from a layer's input.

A convolution's takes x (batch, channels, length) and gives (batch, out_length, dynamic tap,
filter). A user's initialiser must leave the taps at rest. So no predictor holds a `Conv1d` or a
`Linear`, has "Conv" or "Linear" in its name, or calls a parameter "weight" or "bias".
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d, conv2d, linear, pad

from tfvis.nn.geometry import TapLayout
from tfvis.nn.products import product
from tfvis.nn.sampling import worth_fusing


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

    def forward(self, x: Tensor, projected: Tensor) -> tuple[Tensor, Tensor | None]:
        layout, hidden = self.layout, linear(x.mT, self.projection).mT
        if layout.end_padding > layout.padding:
            hidden = pad(hidden, (0, layout.end_padding - layout.padding))
        raw = conv1d(hidden, self.kernel, self.shift, layout.stride, layout.padding + self.reach)
        return self.reach * raw.mT.unflatten(-1, (len(layout.dynamic), self.filters)).tanh(), None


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

    def forward(self, x: Tensor, projected: Tensor) -> tuple[Tensor, Tensor | None]:
        """The offsets and, in training, a zero whose gradient tells of every word in reach.

        Eq. 6's own gradient sees only the two words beside a tap.
        """
        # exp(KEY_LIMIT) overflows float16, so this runs in float32 at least.
        x = x.to(torch.promote_types(x.dtype, torch.float32))
        if not x.is_meta and torch.is_autocast_enabled(x.device.type):
            with torch.autocast(x.device.type, enabled=False):
                return self._point(x, projected)
        return self._point(x, projected)

    def _point(self, x: Tensor, projected: Tensor) -> tuple[Tensor, Tensor | None]:
        steps = torch.arange(self.reach + 1, dtype=x.dtype, device=x.device)
        all_odds, distances, mean_scores = self._odds(x.dtype), {}, []
        all_keys = product(x.mT, self.KEY_SCALE * self.keys.to(x.dtype).flatten(0, 1).T)
        all_keys = all_keys.clamp(-self.KEY_LIMIT, self.KEY_LIMIT).split(self.filters, -1)
        for number, tap in enumerate(self.layout.dynamic):
            appeal, odds = self._align(all_keys[number], tap).exp(), all_odds[number]
            total = self._sum_over_reach(appeal, odds, tap)
            distances[tap] = self._sum_over_reach(appeal, odds * steps, tap) / total
            if self.training and torch.is_grad_enabled():
                scores = self._align(projected[..., tap, : self.filters].detach(), tap)
                mean_scores.append(self._sum_over_reach(appeal * scores, odds, tap) / total)
        hint = _gradient_only(sum(mean_scores[1:], mean_scores[0])) if mean_scores else None
        return self._keep_order(distances), hint

    def _odds(self, dtype: torch.dtype) -> Tensor:
        """Of each step, before any key: (dynamic tap, filter, step)."""
        odds = self.prior.to(dtype).exp()
        if self.roam is None:
            return odds
        roam = torch.where(self.roam < 0, -self.roam, self.roam)  # `abs` has no gradient at zero
        return torch.cat([odds[..., :1], roam * odds[..., 1:]], -1)

    def _is_left(self, tap: int) -> bool:
        return tap < self.layout.static.start

    def _align(self, values: Tensor, tap: int) -> Tensor:
        """Pad (..., length, filter) so that window t holds the tap's reach at output position t."""
        layout = self.layout
        before, after = layout.padding, layout.end_padding
        if self._is_left(tap):
            before += self.reach
        else:
            after += self.reach
        padded = pad(values, (0, 0, before, after))
        taps_after = layout.width - 1 - tap
        end = padded.shape[-2] - taps_after * layout.dilation
        return padded[..., tap * layout.dilation : end, :]

    def _sum_over_reach(self, values: Tensor, by_step: Tensor, tap: int) -> Tensor:
        """values (..., length, filter), weighted by (filter, step) in each window."""
        kernel, stride = by_step.flip(-1) if self._is_left(tap) else by_step, self.layout.stride

        def plain(values: Tensor, kernel: Tensor) -> Tensor:
            # As a channels-last image, which has the fast depthwise kernels.
            image = values.flatten(0, -3).unsqueeze(1).permute(0, 3, 1, 2)
            summed = conv2d(image, kernel[:, None, None], stride=(1, stride), groups=self.filters)
            return summed.permute(0, 2, 3, 1).squeeze(1).unflatten(0, values.shape[:-2])

        if not (self.training and worth_fusing(values, kernel)):
            return plain(values, kernel)
        from tfvis.nn.fused import SumWindows

        return SumWindows.apply(values.contiguous(), kernel.contiguous(), stride, plain)

    def _keep_order(self, distances: dict[int, Tensor]) -> Tensor:
        """An outer tap moves at least as far as the one inside it, so the two never meet."""
        for tap in sorted(distances, key=lambda tap: abs(tap - self.layout.centre)):
            inner = tap + 1 if self._is_left(tap) else tap - 1
            if inner in distances:
                distances[tap] = torch.maximum(distances[tap], distances[inner].detach())
        return torch.stack([-d if self._is_left(tap) else d for tap, d in distances.items()], -2)


def _rename(state: dict[str, Tensor], prefix: str, names: dict[str, str]) -> None:
    """From the keys under which earlier releases stored the same parameters."""
    for stored, name in names.items():
        if prefix + stored in state:
            state[prefix + name] = state.pop(prefix + stored)


def _gradient_only(value: Tensor) -> Tensor:
    """Zero, with the gradient of `value`.

    That is no derivative of the layer's output, so a pass that is differentiated twice drops it.
    """
    zero = value - value.detach()
    twice = False

    def drop_if_twice(gradient: Tensor) -> Tensor:
        nonlocal twice
        twice = twice or torch.is_grad_enabled()  # in a backward pass, only with `create_graph`
        return torch.zeros_like(gradient) if twice else gradient

    if torch.compiler.is_compiling():
        return zero
    # `torch.func` always asks for `create_graph`, but it tells how many derivatives it is taking.
    if transforms := torch._C._functorch.get_interpreter_stack():
        derivatives = sum(each.key().name in ("Grad", "Jvp") for each in transforms)
        return zero.detach() if derivatives > 1 else zero
    if zero.requires_grad:
        zero.register_hook(drop_if_twice)
    return zero
