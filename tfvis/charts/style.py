"""What all the charts share."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from tfvis.charts.palette import INK

_CAPTION_CHARACTERS = 90
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
HOLLOW = "M-.8,-.8H.8V.8H-.8Z"  # a square that a key leaves empty
FIT_WIDTH = alt.AutoSizeParams(type="fit-x", contains="padding")  # height is the plot's own
Spec = dict[str, Any]
Row = dict[str, Any]
AnyChart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart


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
    data: str, kind: str, pixels: Mapping[str, str], tooltip: Sequence[Spec] = (), **looks: object
) -> Spec:
    """A layer that is placed by expressions. It is clipped, so it cannot resize the chart."""
    encoding: Spec = {channel: {"value": expr(place)} for channel, place in pixels.items()}
    return {
        "data": {"name": data},
        "mark": {"type": kind, "clip": True, "aria": False} | looks,
        "encoding": encoding | {"tooltip": list(tooltip) or None},
    }


def label(data: str, pixels: Mapping[str, str], text: str, **looks: Any) -> Spec:
    """`text` is an expression too. By default it has the page's own text colour."""
    return mark(data, "text", pixels, (), text=expr(text), **{"color": INK} | looks)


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


def key(entries: list[tuple[str, str, str]]) -> alt.Chart:
    """A legend from (label, shape, colour), for marks whose positions are set by hand."""
    labels, shapes, colours = (list(column) for column in zip(*entries, strict=True))
    widths = [round(5.6 * len(name)) + 30 for name in labels]  # pixels, with symbol and gap
    legend = alt.Legend(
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
    chart: alt.Chart = (
        alt.Chart(alt.InlineData([{"entry": name} for name in labels]))
        .mark_point(opacity=0, strokeWidth=2, aria=False, tooltip=None)
        .encode(
            x=alt.value(0),
            y=alt.value(0),
            shape=alt.Shape("entry:N", scale=alt.Scale(domain=labels, range=shapes), legend=legend),
            stroke=alt.Stroke(
                "entry:N", scale=alt.Scale(domain=labels, range=colours), legend=legend
            ),
            fill=alt.Fill(
                "entry:N",
                scale=alt.Scale(
                    domain=labels,
                    range=["transparent" if s in ("circle", HOLLOW) else c for _, s, c in entries],
                ),
                legend=legend,
            ),
        )
    )
    return chart


def key_layer(entries: list[tuple[str, str, str]], shown: str) -> Spec:
    """For a template, whose `frame` it keeps in the chart. `shown` counts the entries to list."""
    layer: Spec = key(entries).to_dict(validate=False)
    labels = json.dumps([name for name, _, _ in entries])
    for channel in ("shape", "stroke", "fill"):
        layer["encoding"][channel]["legend"]["values"] = expr(f"slice({labels}, 0, {shown})")
    return {"data": {"name": "frame"}, "mark": layer["mark"], "encoding": layer["encoding"]}


def caption_lines(caption: Sequence[str]) -> list[str]:
    texts = (printable(" ".join(text.split())) for text in caption)
    return [line for text in texts for line in textwrap.wrap(text, _CAPTION_CHARACTERS)]


def printable(text: str) -> str:
    """An SVG cannot hold control characters."""
    return _UNPRINTABLE.sub("\ufffd", text)


def captioned(spec: Spec, caption: Sequence[str]) -> alt.LayerChart:
    """At the width that it asks for in print."""
    spec = spec | spec.get("usermeta", {}).get("print", {})
    chart: alt.LayerChart = alt.LayerChart.from_dict(spec, validate=False)
    title = alt.Title(caption_lines(caption), fontSize=12, fontWeight="normal", anchor="start")
    return chart.properties(title=title)


def to_spec(chart: AnyChart | Spec) -> Spec:
    if isinstance(chart, dict):
        return chart
    spec: Spec = chart.to_dict(validate=False)
    spec.pop("config", None)
    return spec
