"""Where filters' taps read: their learned static shapes (Figure 6), and how they got there."""

import pandas as pd

from tfvis.model import Model

FILTER = ["layer", "filter"]  # the columns that name one


def span_changes(shapes: pd.DataFrame) -> pd.Series:
    """By layer and filter: how much further apart its outer static taps are than at the start."""
    taps = shapes.groupby(FILTER)[["location", "base"]]
    spans = taps.max() - taps.min()
    return spans["location"] - spans["base"]


def dynamic_moves(model: Model) -> pd.DataFrame:
    """layer, filter, tap, base, offset and share: how often each dynamic tap moved how far."""
    convs, rows = model.trace("a").record.convs, []  # any text's record has the layout
    for entry in model.atlas.filters if model.atlas else []:
        for tap, counts in entry.offsets.items():
            name = (entry.layer, entry.filter, tap, convs[entry.layer].spacing[entry.filter, tap])
            total = sum(counts.values())
            rows += [(*name, offset, texts / total) for offset, texts in counts.items()]
    return pd.DataFrame(rows, columns=[*FILTER, "tap", "base", "offset", "share"])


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
