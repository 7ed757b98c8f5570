"""The learned static shapes of a network's filters, which Figure 6 draws."""

from collections.abc import Iterable

import pandas as pd

from tfvis.networks.architectures import Network
from tfvis.nn.convolution import TransformableConv1d

_COLUMNS = ["layer", "filter", "tap", "base", "initial", "offset", "location"]


def conv_shapes(network: Network) -> pd.DataFrame:
    return bank_shapes(
        (name, first, conv)
        for name, layer in network.convs.items()
        for first, conv in layer.numbered_banks()
    )


def bank_shapes(banks: Iterable[tuple[str, int, TransformableConv1d]]) -> pd.DataFrame:
    """A row a static tap, from each convolution's layer name and its first filter's number.

    `base` counts from the filter's centre tap.
    """
    rows = [
        (name, first + index, tap, (tap - conv.layout.centre) * conv.layout.dilation, offset)
        for name, first, conv in banks
        for index, offsets in enumerate(conv.static_offsets.tolist())
        for tap, offset in zip(conv.layout.static, offsets, strict=True)
    ]
    return shape_table(rows)


def shape_table(rows: list[tuple[str, int, int, int, float]]) -> pd.DataFrame:
    # Every static offset starts at zero.
    full = [(*row[:4], 0.0, row[4], row[3] + row[4]) for row in rows]
    types = ["str", "int64", "int64", "int64", "float64", "float64", "float64"]
    return pd.DataFrame(full, columns=_COLUMNS).astype(dict(zip(_COLUMNS, types, strict=True)))
