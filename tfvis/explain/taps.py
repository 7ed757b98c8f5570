"""Where each filter's taps read at one position, for a batch of texts."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import pad

from tfvis.models.layer import BankPass
from tfvis.models.networks import Pass
from tfvis.nn.convolution import TransformableConv1d

NO_WORD = -1


@dataclass(frozen=True)
class Taps:
    """Narrow filters are padded to the layer's widest with taps of kind "" and score 0."""

    layer: str
    kind: np.ndarray  # (filters, taps)
    # (texts, filters)
    position: np.ndarray  # the regular position of the filter's centre tap
    activation: np.ndarray
    bias: np.ndarray
    # (texts, filters, taps)
    base: np.ndarray
    offset: np.ndarray
    score: np.ndarray  # counts only the word tables whose ReLU is open
    raw_score: np.ndarray  # counts them all
    word: np.ndarray  # the nearest token; for conv2, the token that gave the most
    via: np.ndarray  # for conv2, the conv1 filter that this token came through

    @property
    def location(self) -> np.ndarray:
        return np.asarray(self.base + self.offset)

    @property
    def share(self) -> np.ndarray:
        """Each tap's part of its filter's positive score."""
        positive = self.score.clip(min=0)
        return np.asarray(positive / positive.sum(-1, keepdims=True).clip(min=1e-12))

    def table(self, text: int = 0) -> pd.DataFrame:
        filters, taps = np.nonzero(self.kind != "")
        by_tap = {"base": self.base, "offset": self.offset, "location": self.location}
        return pd.DataFrame(
            {"layer": self.layer, "filter": filters, "tap": taps, "kind": self.kind[filters, taps]}
            | {name: values[text, filters, taps] for name, values in by_tap.items()}
            | {
                "score": self.score[text, filters, taps],
                "bias": self.bias[text, filters],
                "activation": self.activation[text, filters],
                "position": self.position[text, filters],
            }
        )


def tap_kinds(conv: TransformableConv1d) -> np.ndarray:
    kinds = np.full((conv.out_channels, conv.layout.width), "fixed", dtype="U7")
    kinds[: conv.transformable] = "dynamic"
    kinds[: conv.transformable, conv.layout.static] = "static"
    return kinds


def first_position(conv: TransformableConv1d) -> int:
    """Where the centre tap stands at output 0. Wide filters start before the text."""
    return conv.layout.centre - conv.layout.padding


@torch.no_grad()
def read_taps(result: Pass, layer: str, lengths: Tensor, position: int | None = None) -> Taps:
    """At `position`, or else at each filter's strongest. `lengths` counts each text's tokens."""
    banks = result.convs[layer]
    widest = max(bank.conv.layout.width for bank in banks)
    parts = [_read_bank(bank, widest, position) for bank in banks]
    arrays = {name: torch.cat([part[name] for part in parts], 1) for name in parts[0]}
    kinds = [tap_kinds(bank.conv) for bank in banks]
    kind = np.concatenate(
        [np.pad(k, ((0, 0), (0, widest - k.shape[1])), constant_values="") for k in kinds]
    )
    word = _nearest_token(arrays["base"] + arrays["offset"], lengths).numpy()
    word[:, kind == ""] = NO_WORD
    taps = Taps(
        layer,
        kind,
        word=word,
        via=np.full_like(word, -1),
        **{name: values.numpy() for name, values in arrays.items()},
    )
    return taps if layer == "conv1" else _follow_back(taps, result, lengths)


def _read_bank(bank: BankPass, widest: int, position: int | None) -> dict[str, Tensor]:
    conv, trace = bank.conv, bank.trace
    width = conv.layout.width
    assert trace.lengths is not None
    output = trace.output.reshape(-1, *bank.activation.shape)  # (tables, texts, filters, length)
    if position is None:
        # A silent filter's strongest position is the one that came closest to firing.
        strength = torch.where(bank.activation > 0, bank.activation, output.amax(0))
        outside = torch.arange(strength.shape[-1]) >= trace.lengths[:, None, None]
        index = strength.masked_fill(outside, -torch.inf).argmax(-1)
    else:
        index = torch.full(bank.activation.shape[:2], position - first_position(conv))
        index = index.clamp(0, output.shape[-1] - 1)
    at = index[..., None]
    is_open = output.take_along_dim(at[None], -1) > 0
    scores = conv.scores(trace).reshape(-1, *trace.offsets.shape)
    scores = scores.take_along_dim(at[None, ..., None], -1).squeeze(-1)
    by_tap = {
        "base": at + torch.arange(width) - conv.layout.padding,
        "offset": trace.offsets.take_along_dim(at[..., None], -1).squeeze(-1).double() + 0.0,
        "score": (scores * is_open).sum(0).double() + 0.0,  # adding zero turns -0.0 into 0.0
        "raw_score": scores.sum(0).double(),
    }
    return {name: pad(values, (0, widest - width)) for name, values in by_tap.items()} | {
        "position": index + first_position(conv),
        "activation": bank.activation.take_along_dim(at, -1).squeeze(-1).double(),
        "bias": (conv.bias * is_open.squeeze(-1).sum(0)).double() + 0.0,
    }


def _nearest_token(location: Tensor, lengths: Tensor) -> Tensor:
    token = location.round().long()
    inside = (token >= 0) & (token < lengths.reshape(-1, *[1] * (token.dim() - 1)))
    return token.where(inside, NO_WORD)


def _follow_back(taps: Taps, result: Pass, lengths: Tensor) -> Taps:
    """Follow each conv2 tap along its largest terms: chunk, conv1 filter, sample, tap, token."""
    (conv1,), (conv2,), pool = result.convs["conv1"], result.convs["conv2"], result.pools["pool1"]
    best_tap = conv1.conv.scores(conv1.trace).argmax(2)  # (texts, channels, outputs)
    outputs = best_tap.shape[-1]
    offset = conv1.trace.offsets.take_along_dim(best_tap[:, :, None], 2).squeeze(2)
    base = torch.arange(outputs) + best_tap - conv1.conv.layout.padding
    token_by_output = _nearest_token(base + offset, lengths)

    chunks, size = pool.samples.shape[2:]
    winner = pool.samples.argmax(-1)  # (texts, channels, chunks)
    moved = pool.offsets.take_along_dim(winner[..., None], -1).squeeze(-1)
    sampled = torch.arange(chunks) * size + winner + moved
    beside = (sampled.floor().long()[..., None] + torch.arange(2)).clamp(0, outputs - 1)
    values = pool.input.take_along_dim(beside.flatten(2), 2).view_as(beside)
    parts = values * (1 - (sampled[..., None] - beside).abs()).clamp(min=0)
    source = beside.take_along_dim(parts.argmax(-1, keepdim=True), -1).squeeze(-1)
    token_by_chunk = token_by_output.take_along_dim(source, 2)

    location = torch.from_numpy(taps.location)[..., None]  # (texts, filters, taps, 1)
    chunk = (location.floor().long() + torch.arange(2)).clamp(0, chunks - 1)
    text = torch.arange(len(lengths))[:, None, None, None]
    kernel = (1 - (location - chunk).abs()).clamp(min=0)[..., None]
    terms = (kernel * pool.output.mT[text, chunk] * conv2.conv.weight.mT[:, :, None]).flatten(3)
    largest, index = terms.max(-1)
    token = token_by_chunk.mT[text, chunk].flatten(3).take_along_dim(index[..., None], -1)
    found = largest > 0
    return replace(
        taps,
        word=token.squeeze(-1).where(found, NO_WORD).numpy(),
        via=(index % pool.output.shape[1]).where(found, -1).numpy(),
    )
