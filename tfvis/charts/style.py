"""What all the charts share: their colours, their keys, and marks that are placed by hand.

The colours suit a light page and a dark one. None works alone: a sign, a shape or a word always
says the same.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from tfvis.charts.words import caption_lines

TAP = "#2f86d6"  # where a tap reads; among models, the one whose taps move
ACTIVATION = "#e0452b"
GREY = "#8a8f98"  # what takes no side and does not move: neutral, padding, a plain twin
INK = "currentColor"  # the page's own text colour, so that no chart needs to know the theme

# These stand for classes, and for nothing else.
NEGATIVE, POSITIVE = "#b97f00", "#12917e"
_CLASSES = (NEGATIVE, POSITIVE, "#a05bd0", "#d6569f", "#7c9a1e", "#9a6a4f")
_ONE_OF_MANY = "#6f76c9"  # for classes that are too many to tell apart by colour
_BY_NAME = {"negative": NEGATIVE, "neutral": GREY, "positive": POSITIVE}

HOLLOW = "M-.8,-.8H.8V.8H-.8Z"  # a square that a key leaves empty
DOT = "M-.7 0a.7 .7 0 1 0 1.4 0a.7 .7 0 1 0-1.4 0"  # a key draws "circle" hollow
FIT_WIDTH = alt.AutoSizeParams(type="fit-x", contains="padding")  # height is the plot's own
Spec = dict[str, Any]
Row = dict[str, Any]
AnyChart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart


def class_colour(labels: Sequence[str], label: str) -> str:
    """It depends only on the model's labels, so a class keeps its colour when the answer flips."""
    if label not in labels:
        return GREY
    named = {each: _BY_NAME[each.lower()] for each in labels if each.lower() in _BY_NAME}
    if label in named:
        return named[label]
    others = [each for each in labels if each not in named]
    free = [colour for colour in _CLASSES if colour not in named.values()]
    return free[others.index(label)] if len(others) <= len(free) else _ONE_OF_MANY


def template(
    description: str, sizes: Mapping[str, str], layers: list[Spec], picks: list[str]
) -> Spec:
    """A chart that lays itself out. `sizes` are expressions, which its marks use by name.

    A click on the last layer selects the fields in `picks`, as "picked".
    """
    select = {"type": "point", "fields": picks, "toggle": False}
    picked = {"name": "picked", "select": select, "views": ["clickable"]}
    return {
        "$schema": alt.SCHEMA_URL,
        "description": description,
        "autosize": FIT_WIDTH.to_dict(),
        "params": [*({"name": name, "expr": size} for name, size in sizes.items()), picked],
        "layer": [*layers[:-1], layers[-1] | {"name": "clickable"}],
        "config": {"view": {"stroke": None}},
    }


def mark(
    data: str, kind: str, place: Sequence[str], tooltip: Sequence[Spec] = (), **looks: object
) -> Spec:
    """A layer at the pixels (x, y) or (x, y, x2, y2), clipped so that it never resizes a chart."""
    channels = zip(("x", "y", "x2", "y2"), place, strict=False)
    encoding: Spec = {channel: {"value": expr(pixels)} for channel, pixels in channels}
    return {
        "data": {"name": data},
        "mark": {"type": kind, "clip": True, "aria": False} | looks,
        "encoding": encoding | {"tooltip": list(tooltip) or None},
    }


def label(data: str, place: Sequence[str], text: str, **looks: Any) -> Spec:
    """`text` is an expression too. By default it has the page's own text colour."""
    return mark(data, "text", place, (), text=expr(text), **{"color": INK} | looks)


def arrowhead(data: str, place: Sequence[str], shown: str) -> Spec:
    """For the line from (x, y) to (x2, y2), with its point at the end."""
    x, y, x2, y2 = place
    slope = f"atan2({y2} - ({y}), {x2} - ({x}))"
    middle = (f"{x2} - 5 * cos({slope})", f"{y2} - 5 * sin({slope})")
    looks: Spec = {"shape": "triangle-right", "filled": True, "color": TAP, "size": 100}
    angle, opacity = expr(f"{slope} * 180 / PI"), expr(f"{shown} ? 1 : 0")
    return mark(data, "point", middle, angle=angle, opacity=opacity, **looks)


def word_looks(is_key: str) -> Spec:
    """Of the text's own words: bold if they matter, and in italics if they are unknown."""
    weight, style = f"{is_key} ? 'bold' : 'normal'", "datum.known ? 'normal' : 'italic'"
    return {"fontWeight": expr(weight), "fontStyle": expr(style), "aria": True}


def expr(expression: str) -> Spec:
    return {"expr": expression}


def tooltips(**titles: str) -> list[Spec]:
    """By field: its title and, after a colon, the format of a number."""
    parts = {field: title.partition(":") for field, title in titles.items()}
    return [
        {"field": field, "title": title}
        | ({"type": "quantitative", "format": form} if form else {})
        for field, (title, _, form) in parts.items()
    ]


def rows_of(table: pd.DataFrame) -> list[Row]:
    """Several times as fast as `to_dict`, on a small table."""
    names = table.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in table.to_numpy(object).tolist()]


def key(entries: list[tuple[str, str, str]], shown: str = "") -> alt.Chart:
    """A legend from (label, shape, colour). `shown` is an expression for how many it lists."""
    labels, shapes, colours = (list(column) for column in zip(*entries, strict=True))
    fills = ["transparent" if shape in ("circle", HOLLOW) else fill for _, shape, fill in entries]
    widths = [round(5.6 * len(name)) + 30 for name in labels]  # pixels, with symbol and gap
    legend = alt.Legend(
        values=alt.ExprRef(f"slice({json.dumps(labels)}, 0, {shown or len(labels)})"),
        title=None,
        orient="top",
        direction="horizontal",
        columns=alt.ExprRef(f"width >= {sum(widths)} ? 0 : max(1, floor(width / {max(widths)}))"),
        labelLimit=0,
        labelFontSize=12,
        symbolOpacity=1,
        symbolSize=90,
        symbolStrokeWidth=1.5,
        rowPadding=0,
        offset=4,
        padding=0,
    )
    channels: Spec = {
        name: {"field": "entry", "scale": {"domain": labels, "range": looks}, "legend": legend}
        for name, looks in {"shape": shapes, "stroke": colours, "fill": fills}.items()
    }
    chart = alt.Chart(alt.InlineData([{"entry": labels[0]}]))
    unseen: alt.Chart = chart.mark_point(opacity=0, strokeWidth=2, aria=False, tooltip=None)
    return unseen.encode(x=alt.value(0), y=alt.value(0), **channels)


def key_layer(entries: list[tuple[str, str, str]], shown: str) -> Spec:
    """For a template, whose `frame` it keeps in the chart."""
    layer = to_spec(key(entries, shown))
    return {"data": {"name": "frame"}, "mark": layer["mark"], "encoding": layer["encoding"]}


def captioned(chart: alt.LayerChart | Spec, caption: Sequence[str]) -> alt.LayerChart:
    """A dict becomes a chart, at the width that it asks for in print."""
    if isinstance(chart, dict):
        chart = alt.LayerChart.from_dict(chart | chart["usermeta"]["print"], validate=False)
    title = alt.Title(caption_lines(caption), fontSize=12, fontWeight="normal", anchor="start")
    return chart.properties(title=title)


def to_spec(chart: AnyChart | Spec) -> Spec:
    if isinstance(chart, dict):
        return chart
    spec: Spec = chart.to_dict(validate=False)
    spec.pop("config", None)
    return spec
