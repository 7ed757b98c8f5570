"""The learned static shapes of a network's filters, which Figure 6 draws."""

from collections.abc import Iterable

import pandas as pd

from tfvis.networks.architectures import Network
from tfvis.nn.convolution import TransformableConv1d

_COLUMNS = {
    "layer": "str",
    "filter": "int64",
    "tap": "int64",
    "base": "int64",
    "initial": "float64",  # every static offset starts at zero
    "offset": "float64",
}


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
        (name, first + index, tap, (tap - conv.layout.centre) * conv.layout.dilation, 0.0, offset)
        for name, first, conv in banks
        for index, offsets in enumerate(conv.static_offsets.tolist())
        for tap, offset in zip(conv.layout.static, offsets, strict=True)
    ]
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    return table.assign(location=table["base"] + table["offset"])
