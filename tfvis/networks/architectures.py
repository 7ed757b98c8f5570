"""MCCNN and DCNN. A plain twin is the same class with no transformable filter."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from tfvis.networks.config import Ending, NetworkConfig
from tfvis.networks.layer import BankPass, ConvLayer
from tfvis.networks.record import Intervention
from tfvis.nn.pooling import PoolTrace, TransformableMaxPool1d
from tfvis.text.vocabulary import PADDING

UNCHANGED = Intervention()
ENDING_CHUNKS = 3  # m in Eq. 7


@dataclass(frozen=True)
class Pass:
    """Everything that one forward pass computed."""

    logits: Tensor  # (batch, classes)
    convs: dict[str, list[BankPass]]
    pools: dict[str, PoolTrace]


class Network(nn.Module):
    """Word rows (batch, length) and their lengths in, a `Pass` out."""

    # The layer that feeds each layer. One that is not listed reads the words.
    SOURCES: ClassVar[dict[str, str]] = {}
    output: nn.Linear

    def __init__(self, config: NetworkConfig, vectors: Tensor, classes: int) -> None:
        super().__init__()
        self.config, self.classes = config, classes
        self.words = _table(vectors, frozen=False)
        self.word_dropout = _QuickDropout(config.word_dropout)
        self.dropout = nn.Dropout(config.dropout)
        if config.neutral:
            if classes != 3:
                raise ValueError("a network with a neutral band has three labels")
            self.neutral = nn.Parameter(torch.zeros(()))

    def _output_layer(self, features: int) -> nn.Linear:
        """With a neutral band, it has a row for each end of the scale."""
        return nn.Linear(features, 2 if self.config.neutral else self.classes)

    def logits_of(self, features: Tensor) -> Tensor:
        logits: Tensor = self.output(self.dropout(features))
        if not self.config.neutral:
            return logits
        score = logits[:, 1] - logits[:, 0]
        return torch.stack([-score / 2, self.neutral.expand_as(score), score / 2], 1)

    def votes(self) -> Tensor:
        """(filters, classes): what a unit of a last-layer filter's activation adds to a logit."""
        weight = self.output.weight.T
        if not self.config.neutral:
            return weight
        return (weight[:, 1:] - weight[:, :1]) * weight.new_tensor([-0.5, 0, 0.5])

    @property
    def convs(self) -> dict[str, ConvLayer]:
        return {name: m for name, m in self.named_children() if isinstance(m, ConvLayer)}

    @property
    def pools(self) -> dict[str, TransformableMaxPool1d]:
        children = self.named_children()
        return {name: m for name, m in children if isinstance(m, TransformableMaxPool1d)}


class MCCNN(Network):
    """Two word tables → conv(5, 6, 7) → max over time → linear."""

    def __init__(self, config: NetworkConfig, vectors: Tensor, classes: int) -> None:
        super().__init__(config, vectors, classes)
        self.pretrained = _table(vectors, frozen=True)
        self.conv1 = ConvLayer(config, 0, vectors.shape[1], widths=(5, 6, 7))
        self.output = self._output_layer(config.filters[0])

    def forward(self, rows: Tensor, lengths: Tensor, change: Intervention = UNCHANGED) -> Pass:
        x = self.word_dropout(torch.stack([self.pretrained(rows), self.words(rows)])).mT
        conv1 = self.conv1(x, lengths, change)
        features = torch.cat([bank.activation.max(-1).values for bank in conv1], -1)
        return Pass(self.logits_of(features), {"conv1": conv1}, {})


class DCNN(Network):
    """Words → conv(5) → pool(7) → conv(6) → fold → pool(5) → ending → linear."""

    SOURCES: ClassVar[dict[str, str]] = {"pool1": "conv1", "conv2": "pool1", "pool2": "conv2"}

    def __init__(self, config: NetworkConfig, vectors: Tensor, classes: int) -> None:
        super().__init__(config, vectors, classes)
        first, folded = config.filters[0], config.filters[1] // 2
        moving, mu = config.transformable_pooling, config.pooling_mu
        self.conv1 = ConvLayer(config, 0, vectors.shape[1], widths=(5,))
        self.pool1 = TransformableMaxPool1d(first, 7, mu=mu, transformable=moving)
        self.conv2 = ConvLayer(config, 1, first, widths=(6,))
        self.pool2 = TransformableMaxPool1d(folded, 5, mu=mu, transformable=moving)
        features = folded * ENDING_CHUNKS if config.ending == "chunks" else folded
        self.output = self._output_layer(features)

    def forward(self, rows: Tensor, lengths: Tensor, change: Intervention = UNCHANGED) -> Pass:
        (conv1,) = self.conv1(self.word_dropout(self.words(rows)).mT, lengths, change)
        pool1 = self.pool1.trace(
            conv1.activation, conv1.trace.lengths, offsets=change.offsets, hold=change.ledger
        )
        (conv2,) = self.conv2(pool1.output, pool1.lengths, change)
        folded = conv2.activation[:, 0::2] + conv2.activation[:, 1::2]
        pool2 = self.pool2.trace(
            folded, conv2.trace.lengths, offsets=change.offsets, hold=change.ledger
        )
        logits = self.logits_of(_summarise(pool2, self.config.ending))
        return Pass(logits, {"conv1": [conv1], "conv2": [conv2]}, {"pool1": pool1, "pool2": pool2})

    def votes(self) -> Tensor:
        """Two filters fold into each channel. The parts of a chunked ending are averaged."""
        by_part = super().votes().unflatten(0, (-1, self.config.filters[1] // 2))
        return by_part.mean(0).repeat_interleave(2, 0)


def build_network(config: NetworkConfig, vectors: Tensor, classes: int) -> Network:
    return {"dcnn": DCNN, "mccnn": MCCNN}[config.architecture](config, vectors, classes)


def _summarise(pool: PoolTrace, ending: Ending) -> Tensor:
    """A text's chunks, however many, as (batch, features). No value is below the padding's zero."""
    if ending == "max":
        return pool.output.max(-1).values
    assert pool.lengths is not None
    lengths = pool.lengths[:, None]
    if ending == "mean":
        return pool.output.sum(-1) / lengths
    # Part i of m runs from ⌊i·l/m⌋ to ⌈(i + 1)·l/m⌉, so none is empty (Eq. 7).
    positions = torch.arange(pool.output.shape[-1], device=lengths.device)
    maxima = []
    for part in range(ENDING_CHUNKS):
        start, end = part * lengths // ENDING_CHUNKS, (part + 1) * lengths / ENDING_CHUNKS
        inside = (positions >= start) & (positions < end)
        maxima.append(pool.output.where(inside[:, None], 0).max(-1).values)
    return torch.cat(maxima, -1)


class _QuickDropout(nn.Dropout):
    """Draws 16 bits a value, which on a CPU is several times faster than torch's Bernoulli draw."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return x
        bits = torch.empty(x.numel() // 4 + 1, dtype=torch.int64, device=x.device)
        draws = bits.random_(-(2**63), None).view(torch.int16)[: x.numel()].view(x.shape)
        threshold = int(self.p * 2**16) - 2**15
        return x * draws.to(x.dtype).ge_(threshold).div_(1 - self.p)


def _table(vectors: Tensor, frozen: bool) -> nn.Embedding:
    table: nn.Embedding = nn.Embedding.from_pretrained(vectors.clone(), frozen, PADDING)
    return table
