"""Figure 5: one filter's activation along a sentence, and where its taps read."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import altair as alt
import pandas as pd

from tfvis.charts.figure5.layout import COMPACT, FULL, STACKED, lay_out
from tfvis.charts.style import (
    AMBER,
    BLUE,
    FIT_WIDTH,
    GREY,
    INK,
    RED,
    Spec,
    key,
    pixels,
    plain_x,
    to_spec,
)

if TYPE_CHECKING:
    from tfvis.explain.views.filter_view import FilterView

_SLOT = "(width / datum.slots)"  # pixels a position
_FITTING_FONT = f"({_SLOT} / datum.characters / 0.56)"
_SLANTED = f"(!datum.chunked && {_FITTING_FONT} < 10.5)"
_SCORE_PIXELS = 25
_LINE = "M-1,0H1M0,-1M0,1"  # as tall as the other symbols, so that their labels line up
_KEY = {
    "activation": ("activation, at the filter's centre", _LINE, RED),
    "regular": ("a tap's regular position", "circle", GREY),
    "dynamic": ("where a dynamic tap read", "square", BLUE),
    "static": ("where a static tap read", "triangle-down", INK),
    "fixed": ("where a fixed tap read", "triangle-down", GREY),
}
_KEY_TITLE = "A tap is a filter's slot. It reads one place; the number is its score."
_TAP_TOOLTIP = [
    alt.Tooltip("tap:Q"),
    alt.Tooltip("kind:N"),
    alt.Tooltip("base:Q", title="regular position"),
    alt.Tooltip("offset:Q", format="+.2f"),
    alt.Tooltip("location:Q", title="read at", format=".2f"),
    alt.Tooltip("reads:N"),
    alt.Tooltip("score:Q", format="+.2f"),
]


def sampling_chart(*views: FilterView) -> alt.LayerChart:
    """Figure 5 for one `trace.view()`, or for several stacked."""
    spec = sampling_spec(views) | {"width": 640}
    chart: alt.LayerChart = alt.LayerChart.from_dict(spec, validate=False)
    return chart.properties(title=alt.Title(_caption(views), fontSize=12, anchor="start"))


def sampling_spec(views: Sequence[FilterView], compact: bool = False) -> Spec:
    """The same as a Vega-Lite dict, at a fraction of the cost: only the data is made anew."""
    if not views:
        raise ValueError("A sampling chart needs at least one view.")
    bands = COMPACT if compact else FULL if len(views) == 1 else STACKED
    marks, height = lay_out(views, bands)
    present = {"activation", "regular"} | {tap["kind"] for tap in marks["taps"]}
    template = _template(tuple(entry for entry in _KEY if entry in present))
    return template | {"datasets": marks, "height": height}


def sampling_numbers(views: Sequence[FilterView]) -> pd.DataFrame:
    """What the chart draws: a row for each position's activation, then one for each tap."""
    parts = []
    for sentence, view in enumerate(views, 1):
        words = view.units.set_index("position")["words"].map(" ".join)
        curve = view.curve.assign(words=view.curve["position"].map(words))
        taps = view.taps.assign(position=view.position, activation=view.activation, bias=view.bias)
        rows = pd.concat([curve, taps.astype({"tap": "Int64", "base": "Int64"})])
        rows.insert(0, "filter", view.filter)
        rows.insert(0, "sentence", sentence)
        parts.append(rows)
    return pd.concat(parts, ignore_index=True)


def _caption(views: Sequence[FilterView]) -> list[str]:
    return list(dict.fromkeys(view.caption for view in views))


@cache
def _template(entries: tuple[str, ...]) -> Spec:
    layers = [*_backdrop(), *_taps(), *_curve(), *_labels()]
    legend = key([_KEY[entry] for entry in entries], _KEY_TITLE)
    chart = alt.layer(*layers, legend).properties(
        autosize=FIT_WIDTH,
        description="One filter's activation along the text, and where its taps read",
    )
    return to_spec(chart) | {"config": {"view": {"stroke": None}}}


def _part(name: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(name))


def _backdrop() -> list[alt.Chart]:
    rules = _part("rules").encode(plain_x("x"), pixels("y"))
    cells = (
        _part("cells")
        .mark_rect(fill=GREY, fillOpacity=0.001, cursor="pointer")
        .encode(
            plain_x("x"),
            pixels("y"),
            x2="x2:Q",
            y2="y2:Q",
            tooltip=[
                alt.Tooltip("centre:N", title="filter centred on"),
                alt.Tooltip("position:Q"),
                alt.Tooltip("activation:Q", format=".3f"),
            ],
        )
        .add_params(alt.selection_point("picked", fields=["row", "position"], toggle=False))
    )
    return [
        cells,
        rules.mark_rule(color=GREY, opacity=0.35, tooltip=None).encode(x2="x2:Q"),
        rules.mark_text(align="right", dx=-4, color=RED, fontSize=11).encode(text="label:N"),
        _part("filters")
        .mark_rule(color=GREY, opacity=0.2, strokeWidth=16, strokeCap="round", tooltip=None)
        .encode(plain_x("x"), pixels("y"), x2="x2:Q"),
    ]


def _taps() -> list[alt.Chart]:
    taps = _part("taps").encode(tooltip=_TAP_TOOLTIP)
    colour = alt.ExprRef(
        f"datum.kind == 'dynamic' ? '{BLUE}' : datum.kind == 'static' ? '{INK}' : '{GREY}'"
    )
    strength = alt.ExprRef("0.35 + 0.65 * min(1, datum.share * 3)")
    column = taps.encode(plain_x("x"), pixels("head_y"), y2="base_y:Q")
    head = taps.encode(plain_x("x"), pixels("head_y"))
    start = taps.encode(plain_x("start"), pixels("filter_y"))
    dynamic, still = "datum.kind == 'dynamic'", "datum.kind != 'dynamic'"
    slope = f"atan2(datum.head_y - datum.filter_y, datum.offset * {_SLOT}) * 180 / PI"
    return [
        column.transform_filter(dynamic).mark_rule(
            color=BLUE,
            strokeWidth=alt.ExprRef(f"clamp({_SLOT} * 0.5, 6, 30)"),
            opacity=alt.ExprRef("0.18 + 0.5 * min(1, datum.share * 2)"),
        ),
        column.transform_filter(still).mark_rule(
            color=colour, strokeDash=[2, 3], opacity=strength, yOffset=22
        ),
        start.mark_rule(color=colour, strokeWidth=1.6, opacity=strength).encode(
            x2="x:Q", y2="head_y:Q"
        ),
        head.transform_filter(dynamic).mark_point(
            shape="triangle-right",
            angle=alt.ExprRef(slope),
            filled=True,
            size=80,
            color=BLUE,
            opacity=1,
        ),
        head.transform_filter(still).mark_point(
            shape="triangle-down", filled=True, size=110, color=colour, opacity=strength
        ),
        start.mark_point(color=GREY, size=60, strokeWidth=1.8, opacity=1),
        head.transform_filter(f"datum.share >= 0.1 || {_SLOT} > 30")
        .transform_filter(f"datum.room * {_SLOT} > {_SCORE_PIXELS}")
        .mark_text(dy=14, color=INK, fontSize=11)
        .encode(text="note:N"),
    ]


def _curve() -> list[alt.Chart]:
    curve = _part("curve").encode(plain_x("x"), pixels("y"))
    size = alt.ExprRef("datum.chosen ? 130 : 18")
    return [
        curve.mark_line(color=RED, strokeWidth=2, tooltip=None).encode(detail="row:N"),
        curve.mark_circle(color=RED, opacity=1, size=size, tooltip=None),
    ]


def _labels() -> list[alt.Chart]:
    words = _part("words").mark_text(
        color=INK,
        baseline="middle",
        fontSize=alt.ExprRef(
            f"datum.chunked ? 12 : {_SLANTED} ? min(12, {_SLOT}) : min(16, {_FITTING_FONT})"
        ),
        angle=alt.ExprRef(f"{_SLANTED} ? ({_SLOT} < 20 ? -90 : -35) : 0"),
        align=alt.ExprRef(f"{_SLANTED} ? 'right' : 'center'"),
        dx=alt.ExprRef(f"{_SLANTED} ? 7 : 0"),
        limit=alt.ExprRef(f"datum.chunked ? {_SLOT} - 2 : {_SLANTED} ? 72 : 0"),
        fontWeight=alt.ExprRef("datum.read ? 'bold' : 'normal'"),
        fontStyle=alt.ExprRef("datum.known ? 'normal' : 'italic'"),
    )
    notes = _part("notes").mark_text(
        color=INK, fontSize=13, align=alt.ExprRef("datum.align"), dx=alt.ExprRef("datum.indent")
    )
    unknown = _part("unknown").mark_point(shape="diamond", filled=True, color=AMBER, size=90)
    place = (plain_x("x"), pixels("y"))
    return [
        words.encode(*place, text="word:N"),
        notes.encode(*place, text="note:N"),
        unknown.encode(*place, opacity=alt.value(1), tooltip=alt.value("unknown to the model")),
    ]
