"""A pointer MCCNN's training pass, with every tap of every width at once.

It gives the network's own logits and gradients in a few large operations, which a CUDA graph can
hold. A sum over a tap's reach is one product with a banded matrix, so it suits only short texts.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad

from tfvis.networks.architectures import MCCNN
from tfvis.nn.predictors import Pointer
from tfvis.training.focus import LEADING_FILTERS


class AllTaps:
    def __init__(self, network: MCCNN) -> None:
        self.network = network
        self.banks = [conv for _, conv in network.conv1.numbered_banks()]
        static, dynamic, widths = [], [], []  # a tap: its filter, and its place at output 0
        for first, conv in network.conv1.numbered_banks():
            layout, filters = conv.layout, range(first, first + conv.out_channels)
            static += [(f, tap - layout.padding) for tap in layout.static for f in filters]
            for tap in layout.dynamic:
                way = -1 if tap < layout.static.start else 1
                dynamic += [(f, tap - layout.padding, way) for f in filters]
            widths += [layout.width] * len(filters)
        # The dynamic tap on each one's inner side, or -1.
        places = {tap: number for number, tap in enumerate(dynamic)}
        inner = [places.get((f, home - way, way), -1) for f, home, way in dynamic]
        tensor = network.output.weight.new_zeros((), dtype=torch.long).new_tensor
        self.inner, self.widths = tensor(inner), tensor(widths)
        static_filter, self.static_home = tensor(static).T
        self.filter, self.home, self.way = tensor(dynamic).T
        eye = torch.eye(len(widths), device=self.widths.device)
        self.of_static, self.of_dynamic = eye[:, static_filter], eye[:, self.filter]

    def __call__(self, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, and the two terms of `focus_losses`. Axes: tap, table, text, position."""
        network, banks, (texts, length) = self.network, self.banks, rows.shape
        x = network.word_dropout(torch.stack([network.pretrained(rows), network.words(rows)]))
        kernels = [(conv.weight.permute(2, 0, 1), conv.layout.static) for conv in banks]
        middle = torch.cat([taps[own.start : own.stop].flatten(0, 1) for taps, own in kernels])
        outer = [side for taps, own in kernels for side in (taps[: own.start], taps[own.stop :])]
        static = (middle @ x.flatten(0, 2).T).view(-1, 2 * texts, length)
        dynamic = torch.cat([side.flatten(0, 1) for side in outer]) @ x.flatten(0, 2).T
        dynamic = dynamic.view(-1, 2, texts, length)
        words = torch.arange(length, device=x.device)[:, None]
        outputs = torch.arange(length + banks[-1].layout.width - 1, device=x.device)

        # Eq. 5: a static tap reads between two words.
        offsets = torch.cat([conv.static_offsets.T.flatten() for conv in banks])
        at = (self.static_home + offsets)[:, None, None] + outputs
        left = at.detach().floor()
        shares = (words == left) * (1 - (at - left)) + (words == left + 1) * (at - left)
        summed = self.of_static @ (static @ shares).flatten(1)

        # The pointer's softmax. Beyond the text every key is zero, and so every appeal is one.
        keys, prior = (
            torch.cat([conv.get_parameter(f"predictor.{name}").flatten(0, 1) for conv in banks])
            for name in ("keys", "prior")
        )
        appeal = (Pointer.KEY_SCALE * keys @ x.sum(0).flatten(0, 1).T).view(-1, texts, length)
        appeal = appeal.clamp(-Pointer.KEY_LIMIT, Pointer.KEY_LIMIT).exp()
        home, way = self.home[:, None, None] + outputs, self.way[:, None, None]
        odds, reach = prior.exp(), torch.arange(prior.shape[1], device=x.device)[:, None]
        steps = way * (words - home)
        band = odds.gather(1, steps.clamp(0, len(reach) - 1).flatten(1)).view_as(steps)
        band = band * ((steps >= 0) & (steps < len(reach)))
        beyond = odds[..., None] * ((home + way * reach < 0) | (home + way * reach >= length))
        total = beyond.sum(1, keepdim=True).baddbmm(appeal, band)
        distance = (beyond * reach).sum(1, keepdim=True).baddbmm(appeal, band * steps) / total
        distance = distance.maximum(
            distance.detach()[self.inner] * (self.inner >= 0)[:, None, None]
        )
        hint = (dynamic.detach() * appeal[:, None]).flatten(1, 2) @ band
        hint = hint.unflatten(1, (2, texts)) / total[:, None]

        at = home + way * distance
        left, padded = at.detach().floor(), pad(dynamic, (2, 2))
        index = (left.long() + 2).clamp(0, length + 2)[:, None].expand_as(hint)
        read = padded.gather(3, index).lerp(padded[..., 1:].gather(3, index), (at - left)[:, None])
        summed = summed + self.of_dynamic @ (read + (hint - hint.detach())).flatten(1)
        summed = summed + torch.cat([conv.get_parameter("bias") for conv in banks])[:, None]
        inside = outputs < (lengths + self.widths[:, None] - 1)[..., None]
        features, peak = (summed.view(-1, 2, texts, len(outputs)).relu().sum(1) * inside).max(-1)

        effects = features.T * (network.output.weight.amax(0) - network.output.weight.amin(0))
        travel = self.of_dynamic @ distance.gather(2, peak[self.filter, :, None])[..., 0].log1p()
        tail = effects.sort(descending=True).values[:, LEADING_FILTERS:].sum()
        return network.logits_of(features.T), tail, (effects.detach().T * travel).sum()
