"""The learned static shapes (Figure 6), and how they got there."""

import numpy as np
import pandas as pd

from tfvis.model import Model
from tfvis.networks.shapes import shape_table

_PANELS_A_HALF = 6


def pool_shapes(model: Model, tokens: int) -> pd.DataFrame:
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
    return shape_table(rows)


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


def training_path(model: Model, layer: str, index: int) -> pd.DataFrame:
    """epoch, tap, base and location of one filter's static taps, through training."""
    shapes = model.shapes().query("layer == @layer")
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
