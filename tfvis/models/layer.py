"""One named convolution layer of a network, and the changes that a pass can make to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from torch import Tensor, nn

from tfvis.models.config import NetworkConfig
from tfvis.nn.convolution import ConvTrace, TransformableConv1d
from tfvis.nn.sampling import Offsets


@dataclass(frozen=True)
class Intervention:
    offsets: Offsets = "all"
    # By layer. keep is (filters,), or (variants, filters) to run one text once for each row.
    keep: Mapping[str, Tensor] = field(default_factory=dict)
    # By layer: (filters, widest width), added to the offsets.
    nudge: Mapping[str, Tensor] = field(default_factory=dict)
    # Each activation starts a graph of its own, in which pooling's offsets are held still.
    ledger: bool = False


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
        keep, nudge = change.keep.get(self.name), change.nudge.get(self.name)
        passes = []
        for first, conv in self.numbered_banks():
            own = slice(first, first + conv.out_channels)
            own_nudge = None if nudge is None else nudge[own, : conv.layout.width]
            trace = conv.trace(x, lengths, offsets=change.offsets, nudge=own_nudge)
            # F = Σ_c f(w * x_c + b)  (Eq. 10)
            activation = trace.output.relu()
            if activation.dim() == 4:
                activation = activation.sum(0)
            if keep is not None:
                activation = activation * keep[..., own, None]
            if change.ledger:
                activation = activation.detach().requires_grad_()
            passes.append(BankPass(conv, first, trace, activation))
        return passes
