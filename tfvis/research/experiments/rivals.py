"""The TF models' rivals. Each takes an untrained CNN's word tables."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from tfvis.networks.architectures import MCCNN, UNCHANGED, Network, Pass
from tfvis.networks.record import Intervention
from tfvis.nn.sampling import zero_past

_HIDDEN = 100


class _Rival(Network):
    def __init__(self, cnn: Network, features: int) -> None:
        super().__init__(cnn.config, cnn.words.weight.data, cnn.classes)
        self.output = nn.Linear(features, cnn.classes)

    def forward(self, rows: Tensor, lengths: Tensor, change: Intervention = UNCHANGED) -> Pass:
        return Pass(self.output(self.dropout(self.features(rows, lengths))), {}, {})

    def features(self, rows: Tensor, lengths: Tensor) -> Tensor:
        raise NotImplementedError


class NBOW(_Rival):
    """The mean word vector, under one hidden layer."""

    def __init__(self, cnn: Network) -> None:
        super().__init__(cnn, _HIDDEN)
        self.hidden = nn.Linear(cnn.words.embedding_dim, _HIDDEN)

    def features(self, rows: Tensor, lengths: Tensor) -> Tensor:
        words = zero_past(self.word_dropout(self.words(rows)).mT, lengths)
        return self.hidden(words.sum(-1) / lengths.clamp(min=1)[:, None]).relu()


class LSTM(_Rival):
    """The maximum over time of the states, in one direction or in two of half the size."""

    def __init__(self, cnn: Network, directions: int) -> None:
        super().__init__(cnn, _HIDDEN)
        self.directions = nn.ModuleList(
            nn.LSTM(cnn.words.embedding_dim, _HIDDEN // directions, batch_first=True)
            for _ in range(directions)
        )

    def features(self, rows: Tensor, lengths: Tensor) -> Tensor:
        # Reversed by hand, since a packed sequence is several times slower on a CPU.
        steps_left = lengths[:, None] - 1 - torch.arange(rows.shape[1], device=rows.device)
        orders = (rows, rows.gather(1, steps_left.clamp(min=0)))
        states = [
            lstm(self.word_dropout(self.words(order)))[0]
            for lstm, order in zip(self.directions, orders, strict=False)
        ]
        return torch.cat(states, -1).masked_fill(steps_left[..., None] < 0, -1).max(1).values


class SpreadMCCNN(_Rival):
    """A plain MCCNN that reads further: its filters are wider, or shared among `dilations`."""

    def __init__(self, cnn: Network, wider_by: int = 0, dilations: Sequence[int] = (1,)) -> None:
        assert isinstance(cnn, MCCNN)
        super().__init__(cnn, cnn.conv1.filters)
        self.pretrained = cnn.pretrained
        self.banks = nn.ModuleList()
        for _, conv in cnn.conv1.numbered_banks():
            width = conv.layout.width + wider_by
            for number, dilation in enumerate(dilations):
                filters = len(range(number, conv.out_channels, len(dilations)))
                padding = (width - 1) * dilation
                self.banks.append(nn.Conv1d(conv.in_channels, filters, width, 1, padding, dilation))

    def features(self, rows: Tensor, lengths: Tensor) -> Tensor:
        tables = torch.stack([self.pretrained(rows), self.words(rows)])
        x = zero_past(self.word_dropout(tables).mT, lengths).flatten(0, 1)
        maxima = []
        for conv in self.banks:
            activation = conv(x).unflatten(0, (2, -1)).relu().sum(0)
            overhang = activation.shape[-1] - rows.shape[1]
            maxima.append(zero_past(activation, lengths + overhang).max(-1).values)
        return torch.cat(maxima, -1)


RIVALS: dict[str, Callable[[Network], Network]] = {
    "nbow": NBOW,
    "lstm": partial(LSTM, directions=1),
    "bilstm": partial(LSTM, directions=2),
    "mccnn-dilated": partial(SpreadMCCNN, dilations=(1, 2)),
}
