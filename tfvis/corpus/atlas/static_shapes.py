"""The learned static shapes (Figure 6), and how they got there."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.nn.convolution import TransformableConv1d

_PANELS_A_HALF = 6
_SHAPE_COLUMNS = ["layer", "filter", "tap", "base", "initial", "offset", "location"]


def conv_shapes(model: Checkpoint) -> pd.DataFrame:
    return bank_shapes(
        (name, first, conv)
        for name, layer in model.network.convs.items()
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
    return _shape_table(rows)


def pool_shapes(model: Checkpoint, tokens: int) -> pd.DataFrame:
    """A row a static sample, with `filter` the channel. These offsets grow with a text's length."""
    rows = []
    length = tokens
    for (name, pool), layer in zip(
        model.network.pools.items(), model.network.convs.values(), strict=False
    ):
        length += next(layer.numbered_banks())[1].layout.padding
        rows += [
            (name, channel, sample, sample - (pool.kernel_size - 1) // 2, offset * pool.mu * length)
            for channel, offsets in enumerate(pool.static_offsets.tolist())
            for sample, offset in zip(pool.static, offsets, strict=True)
        ]
        length = -(-length // pool.kernel_size)
    return _shape_table(rows)


def movement(shapes: pd.DataFrame) -> pd.DataFrame:
    """By filter: `moved`, its mean absolute offset, and `dilation`, the change in its span."""
    taps = shapes.assign(distance=shapes["offset"].abs()).groupby(["layer", "filter"])
    span = taps[["location", "base"]].max() - taps[["location", "base"]].min()
    table = {"moved": taps["distance"].mean(), "dilation": span["location"] - span["base"]}
    return pd.DataFrame(table).reset_index()


def sheets(shapes: pd.DataFrame, by_movement: bool) -> list[dict[str, pd.DataFrame]]:
    """One layer's shapes in pages, each of one or two titled halves."""
    filters = movement(shapes)
    if by_movement:
        filters = filters.sort_values("moved", ascending=False, kind="stable")
    halves = []
    for start in range(0, len(filters), _PANELS_A_HALF):
        part = filters[["layer", "filter"]].iloc[start : start + _PANELS_A_HALF]
        halves.append((f"{start + 1} to {start + len(part)} of {len(filters)}", part.merge(shapes)))
    return [dict(halves[start : start + 2]) for start in range(0, len(halves), 2)]


def layer_summary(shapes: pd.DataFrame) -> pd.DataFrame:
    """By layer: means over filters, and `margin`, half the 95% interval of the mean dilation."""
    summary = (
        movement(shapes)
        .groupby("layer")
        .agg(
            filters=("filter", "size"),
            moved=("moved", "mean"),
            dilation=("dilation", "mean"),
            margin=("dilation", "sem"),
            widened=("dilation", lambda change: int((change > 0).sum())),
        )
    )
    return summary.assign(margin=1.96 * summary["margin"])


def dilation_verdict(summary: pd.DataFrame) -> str:
    """The paper says that filters dilate in low layers more than in high ones."""
    if len(summary) < 2:
        return (
            "With one transformable layer, this model cannot show whether low layers dilate more."
        )
    low, high = summary.index[:2]
    dilation, margin = (summary[name].to_numpy() for name in ("dilation", "margin"))
    difference, noise = dilation[0] - dilation[1], np.hypot(margin[0], margin[1])
    if not abs(difference) > noise:
        answer = "Not here: the two layers cannot be told apart"
    elif difference < 0:
        answer = f"Not here: {high}'s span grew more than {low}'s"
    elif dilation[0] > 0:
        answer = "Here they do"
    else:
        answer = f"Not here: both layers narrowed, {low} less"
    return (
        f"The paper says that low layers dilate more. {answer} "
        f"({low} minus {high}: {difference:+.2f} ± {noise:.2f})."
    )


def training_path(model: Checkpoint, layer: str, index: int) -> pd.DataFrame:
    """epoch, tap, base and location of one filter's static taps, through training."""
    shapes = conv_shapes(model).query("layer == @layer")
    taps = shapes[shapes["filter"] == index]
    if taps.empty or layer not in model.history:
        return pd.DataFrame(columns=["epoch", "tap", "base", "location"])
    offsets = model.history[layer][:, list(shapes["filter"].unique()).index(index)]
    rows = [
        (epoch, tap, base, base + offset)
        for epoch, snapshot in zip(model.history["epoch"].tolist(), offsets.tolist(), strict=True)
        for tap, base, offset in zip(taps["tap"], taps["base"], snapshot, strict=True)
    ]
    return pd.DataFrame(rows, columns=["epoch", "tap", "base", "location"])


def _shape_table(rows: list[tuple[str, int, int, int, float]]) -> pd.DataFrame:
    # Every static offset starts at zero.
    full = [(*row[:4], 0.0, row[4], row[3] + row[4]) for row in rows]
    types = ["str", "int64", "int64", "int64", "float64", "float64", "float64"]
    table = pd.DataFrame(full, columns=_SHAPE_COLUMNS)
    return table.astype(dict(zip(_SHAPE_COLUMNS, types, strict=True)))
