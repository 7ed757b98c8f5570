"""MCCNN and DCNN. A plain twin is the same class with no transformable filter."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from tfvis.models.config import NetworkConfig
from tfvis.models.layer import BankPass, ConvLayer, Intervention
from tfvis.nn.pooling import PoolTrace, TransformableMaxPool1d
from tfvis.text.vocabulary import PADDING

UNCHANGED = Intervention()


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

    def __init__(self, config: NetworkConfig, vectors: Tensor, classes: int) -> None:
        super().__init__()
        self.config, self.classes = config, classes
        self.words = _table(vectors, frozen=False)
        self.word_dropout = nn.Dropout(config.word_dropout)
        self.dropout = nn.Dropout(config.dropout)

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
        self.output = nn.Linear(config.filters[0], classes)

    def forward(self, rows: Tensor, lengths: Tensor, change: Intervention = UNCHANGED) -> Pass:
        x = self.word_dropout(torch.stack([self.pretrained(rows), self.words(rows)])).mT
        conv1 = self.conv1(x, lengths, change)
        features = torch.cat([bank.activation.max(-1).values for bank in conv1], -1)
        return Pass(self.output(self.dropout(features)), {"conv1": conv1}, {})


class DCNN(Network):
    """Words → conv(5) → pool(7) → conv(6) → fold → pool(5) → max over time → linear."""

    SOURCES: ClassVar[dict[str, str]] = {"pool1": "conv1", "conv2": "pool1", "pool2": "conv2"}

    def __init__(self, config: NetworkConfig, vectors: Tensor, classes: int) -> None:
        super().__init__(config, vectors, classes)
        first, folded, moving = (
            config.filters[0],
            config.filters[1] // 2,
            config.transformable_pooling,
        )
        self.conv1 = ConvLayer(config, 0, vectors.shape[1], widths=(5,))
        self.pool1 = TransformableMaxPool1d(first, 7, transformable=moving)
        self.conv2 = ConvLayer(config, 1, first, widths=(6,))
        self.pool2 = TransformableMaxPool1d(folded, 5, transformable=moving)
        self.output = nn.Linear(folded, classes)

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
        logits = self.output(self.dropout(pool2.output.max(-1).values))
        return Pass(logits, {"conv1": [conv1], "conv2": [conv2]}, {"pool1": pool1, "pool2": pool2})


def build_network(config: NetworkConfig, vectors: Tensor, classes: int) -> Network:
    return {"dcnn": DCNN, "mccnn": MCCNN}[config.architecture](config, vectors, classes)


def _table(vectors: Tensor, frozen: bool) -> nn.Embedding:
    table: nn.Embedding = nn.Embedding.from_pretrained(vectors.clone(), frozen, PADDING)
    return table
