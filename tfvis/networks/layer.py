"""A network's convolution layer, where an intervention takes effect, and its learned shapes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
import torch
from torch import Tensor, nn

from tfvis.networks.config import NetworkConfig
from tfvis.networks.record import Intervention
from tfvis.nn.convolution import ConvTrace, TransformableConv1d


@dataclass(frozen=True)
class BankPass:
    """What the filters of one width computed."""

    conv: TransformableConv1d
    first_filter: int
    trace: ConvTrace
    activation: Tensor  # (batch, filters, out_length)


class ConvLayer(nn.Module):
    """Wide convolutions of one or more widths. Filters are numbered across them all."""

    def __init__(
        self, config: NetworkConfig, depth: int, in_channels: int, widths: Sequence[int]
    ) -> None:
        super().__init__()
        self.name, self.filters = f"conv{depth + 1}", config.filters[depth]

        def share(total: int, bank: int) -> int:
            return len(range(bank, total, len(widths)))

        self.banks = nn.ModuleList(
            TransformableConv1d(
                in_channels,
                share(self.filters, bank),
                width,
                padding=width - 1,
                transformable=share(config.transformable[depth], bank),
                predictor=config.predictor,
                reach=config.reach[depth],
                at_rest=False,
            )
            for bank, width in enumerate(widths)
        )

    def numbered_banks(self) -> Iterator[tuple[int, TransformableConv1d]]:
        """Each width's convolution, with the number of its first filter."""
        first = 0
        for conv in self.banks:
            assert isinstance(conv, TransformableConv1d)
            yield first, conv
            first += conv.out_channels

    def forward(self, x: Tensor, lengths: Tensor, change: Intervention) -> list[BankPass]:
        muted = [index for layer, index in change.mute if layer == self.name]
        passes = []
        for first, conv in self.numbered_banks():
            own = slice(first, first + conv.out_channels)
            trace = conv.trace(x, lengths, offsets=change.offsets)
            # F = Σ_c f(w * x_c + b)  (Eq. 10)
            activation = trace.output.relu()
            if activation.dim() == 4:
                activation = activation.sum(0)
            if muted:
                is_muted = torch.isin(torch.arange(own.start, own.stop), torch.tensor(muted))
                activation = activation.masked_fill(is_muted[:, None], 0)
            if change.ledger:
                activation = activation.detach().requires_grad_()
            passes.append(BankPass(conv, first, trace, activation))
        return passes


def bank_shapes(banks: Iterable[tuple[str, int, TransformableConv1d]]) -> pd.DataFrame:
    """A row a static tap, from each convolution's layer name and its first filter's number.

    `base` counts from the filter's centre tap, and every `initial` offset is zero.
    """
    rows = [
        (name, first + index, tap, (tap - conv.layout.centre) * conv.layout.dilation, 0.0, offset)
        for name, first, conv in banks
        for index, offsets in enumerate(conv.static_offsets.tolist())
        for tap, offset in zip(conv.layout.static, offsets, strict=True)
    ]
    columns = {"layer": "str", "filter": "int64", "tap": "int64", "base": "int64"}
    columns |= {"initial": "float64", "offset": "float64"}
    table = pd.DataFrame(rows, columns=list(columns)).astype(columns)
    return table.assign(location=table["base"] + table["offset"])
