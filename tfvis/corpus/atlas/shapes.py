"""Where filters' taps read: their learned static shapes (Figure 6), and how they got there."""

from collections import defaultdict
from functools import lru_cache
from math import copysign, log2

import pandas as pd

from tfvis.charts.style import GREY, TAP
from tfvis.model import Model

FILTER = ["layer", "filter"]  # the columns that name one
_RINGS, _AXIS, _TALLEST = 7, 31, 20  # pixels
_EVEN = 3  # the axis is squeezed beyond this position, so that near and far moves both show
_RARE_MOVE = 0.02  # of texts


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


@lru_cache(maxsize=16)
def shape_svgs(model: Model, layer: str) -> dict[int, str]:
    """An SVG for each filter whose taps can move. All have one axis."""
    static = model.shapes().query("layer == @layer")
    moves = dynamic_moves(model).query("layer == @layer")
    moves["location"] = moves["base"] + moves["offset"].map(round)
    places = moves.groupby(["filter", "location"])["share"].sum().clip(upper=1)
    places = places[places >= _RARE_MOVE]
    furthest = int(max([_EVEN + 1, *(abs(place) for _, place in places.index)]))

    def x(position: float) -> str:
        return f"{0.5 + _squeezed(position) / (2 * _squeezed(furthest) + 0.6):.1%}"

    marks = defaultdict(list)
    for index, place, share in places.reset_index().itertuples(False):
        top = _AXIS - _TALLEST * share**0.5
        marks[index].append(_line(x(place), _AXIS, x(place), top, f"{TAP}70", 4))
    for index, base, place in static[["filter", "base", "location"]].itertuples(False):
        marks[index].append(_line(x(base), _RINGS + 3, x(place), _AXIS, TAP, 1))
        marks[index].append(f'<circle cx="{x(place)}" cy="{_AXIS}" r="3.5" fill="{TAP}"/>')
    for index, base in pd.concat([static, moves])[["filter", "base"]].drop_duplicates().to_numpy():
        marks[index].append(f'<circle cx="{x(base)}" cy="{_RINGS}" r="3" stroke="{GREY}"/>')
    ticks = map(x, range(-_EVEN - 1, _EVEN + 2))
    axis = "".join(_line(tick, _AXIS, tick, _AXIS + 5, GREY, 0.7) for tick in ticks)
    axis += _line(x(-furthest), _AXIS, x(furthest), _AXIS, GREY, 0.7)
    return {
        index: f'<svg aria-hidden="true" fill="none">{axis}{"".join(own)}</svg>'
        for index, own in marks.items()
    }


def _squeezed(position: float) -> float:
    beyond = abs(position) - _EVEN
    return position if beyond <= 0 else copysign(_EVEN + 0.7 * log2(1 + beyond), position)


def _line(x1: str, y1: float, x2: str, y2: float, colour: str, width: float) -> str:
    ends = f'x1="{x1}" x2="{x2}" y1="{y1:.0f}" y2="{y2:.0f}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width}"/>'
