"""Small line and bar charts: against the gap, through training, and over a file."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal

import altair as alt
import pandas as pd

from tfvis.charts.palette import GREY, INK, TAP
from tfvis.charts.style import FIT_WIDTH, AnyChart, Spec, rows_of, to_spec

_LINES = {  # colour, dash, point
    "model": (TAP, [1, 0], "circle"),
    "dynamic offsets off": (INK, [6, 3], "triangle-down"),
    "plain twin": (GREY, [1, 0], "square"),
    "control": (TAP, [2, 3], "diamond"),
    "two plain layers": (GREY, [2, 3], "triangle-up"),
}


def gap_chart(
    curves: pd.DataFrame,
    value: str,
    title: str,
    height: int = 190,
    legend_at: Literal["top", "right"] = "top",
) -> AnyChart:
    """A share, from 0 to 1, against the gap, for each `series`."""
    names = [name for name in _LINES if name in set(curves["series"])]
    colours, shapes = (
        alt.Scale(domain=names, range=[_LINES[name][part] for name in names]) for part in (0, 2)
    )
    # Not a scale, which would dash the legend's points too.
    dashes = alt.ExprRef(f"{json.dumps({name: _LINES[name][1] for name in names})}[datum.series]")
    columns = 2 if legend_at == "top" else 1
    legend = alt.Legend(
        title=None, orient=legend_at, columns=columns, offset=8, labelLimit=0, symbolOpacity=1
    )
    base = alt.Chart(curves).encode(
        alt.X("gap:Q", title="gap, in tokens", axis=alt.Axis(tickMinStep=1, format="d")),
        color=alt.Color("series:N", scale=colours, legend=legend),
    )
    axis, scale = alt.Axis(format="%", values=[0, 0.5, 1]), alt.Scale(domain=[0, 1])
    tooltip = [name for name in ("series", "text", "gap") if name in curves]
    lines = base.mark_line(strokeDash=dashes).encode(
        alt.Y(f"mean({value}):Q", title=title, axis=axis, scale=scale)
    )
    points = base.mark_point(size=70, opacity=1).encode(
        alt.Y(f"{value}:Q", title=title),
        shape=alt.Shape("series:N", scale=shapes, legend=legend),
        tooltip=[*tooltip, alt.Tooltip(f"{value}:Q", format=".1%")],
    )
    return (lines + points).properties(height=height, autosize=FIT_WIDTH)


def joint_chart(table: pd.DataFrame) -> alt.LayerChart:
    """Two words' joint effect at each gap: columns gap, model and joint. A twin comes second."""
    chart: alt.LayerChart = alt.LayerChart.from_dict(joint_spec(table), validate=False)
    return chart


def joint_spec(table: pd.DataFrame) -> Spec:
    """The same as a Vega-Lite dict, at a fraction of the cost."""
    return joint_template() | {"datasets": {"joint": rows_of(table[["gap", "model", "joint"]])}}


@cache
def joint_template() -> Spec:
    legend = alt.Legend(title=None, orient="top", columns=1, labelLimit=0, rowPadding=0, padding=0)
    gaps = alt.Axis(tickMinStep=1, format="d", grid=False)
    # To ±1 at least, so that an effect of nothing looks like nothing.
    effects = alt.Scale(domain=alt.DomainUnionWith([-1, 1]))
    data = alt.Chart(alt.NamedData("joint"))
    base = data.encode(
        alt.X("gap:Q", title="gap, in words", axis=gaps, scale=alt.Scale(nice=False, padding=10)),
        alt.Y("joint:Q", title="joint effect", axis=alt.Axis(tickCount=4), scale=effects),
        alt.Color("model:N", sort=None, scale=alt.Scale(range=[TAP, GREY]), legend=legend),
    )
    points = base.mark_point(size=60, opacity=1, filled=True).encode(
        alt.Shape("model:N", sort=None, legend=None),
        tooltip=["model:N", "gap:Q", alt.Tooltip("joint:Q", title="joint effect", format="+.1f")],
    )
    zero = data.mark_rule(color=GREY, aria=False).encode(y=alt.datum(0))
    chart = alt.layer(zero, base.mark_line(strokeWidth=2.5), points)
    return to_spec(chart.properties(height=200, autosize=FIT_WIDTH))


def path_chart(path: pd.DataFrame) -> AnyChart:
    """Static taps' locations through training, against their regular positions."""
    base = alt.Chart(path)
    x = alt.X("epoch:Q", axis=alt.Axis(tickCount=5), scale=alt.Scale(nice=False))
    y = alt.Y("location:Q", title="location", axis=alt.Axis(tickMinStep=1, grid=False))
    regular = base.mark_rule(color=GREY, strokeDash=[3, 3]).encode(y="mean(base):Q", detail="tap:N")
    lines = base.mark_line(color=TAP).encode(x, y, detail="tap:N")
    return (regular + lines).properties(height=130, autosize=FIT_WIDTH)


def offsets_chart(counts: pd.DataFrame) -> AnyChart:
    """For each dynamic tap, how often it moved how far."""
    shares = counts.assign(share=counts["texts"] / counts.groupby("tap")["texts"].transform("sum"))
    size = alt.Size(
        "share:Q",
        title="share of texts",
        scale=alt.Scale(domain=[0, 1], range=[0, 900]),
        legend=alt.Legend(format="%", orient="bottom", values=[0.05, 0.25, 0.5]),
    )
    chart = (
        alt.Chart(shares)
        .mark_circle(color=TAP, opacity=0.7)
        .encode(
            alt.X("offset:Q", title="offset, in positions", axis=alt.Axis(tickMinStep=1)),
            alt.Y("tap:O"),
            size,
            tooltip=["tap:O", "offset:Q", "texts:Q"],
        )
    )
    return chart.properties(height=110, autosize=FIT_WIDTH)


def confusion_chart(confusion: pd.DataFrame) -> AnyChart:
    """A click selects a cell."""
    classes = confusion["label"].nunique()
    axis = alt.Axis(orient="top", labelOverlap=False, labelAngle=0 if classes < 4 else -90)
    base = alt.Chart(confusion).encode(
        alt.X("label:N", title="predicted", sort=None, axis=axis),
        alt.Y("truth:N", title="true label", sort=None),
        tooltip=["truth:N", alt.Tooltip("label:N", title="predicted"), "texts:Q"],
    )
    shade = alt.Opacity("texts:Q", scale=alt.Scale(range=[0.04, 0.7], zero=True), legend=None)
    cells = base.mark_rect(color=GREY, cursor="pointer").encode(shade)
    cells = cells.add_params(alt.selection_point("picked", fields=["truth", "label"], toggle=False))
    numbers = base.mark_text(color=INK, fontSize=14 if classes < 9 else 9).encode(text="texts:Q")
    return (cells + numbers).properties(height=min(600, 44 * classes), autosize=FIT_WIDTH)


def learning_chart(curves: Mapping[str, Sequence[Mapping[str, float]]]) -> AnyChart:
    """`curves` has each model's dev checks, by its name."""
    table = pd.DataFrame([{"model": name, **check} for name in curves for check in curves[name]])
    # From 0 to whole numbers, so that even a first, lone point gets round labels.
    x = alt.X(
        "epoch:Q",
        scale=alt.Scale(domain=[0, max(5, math.ceil(table["epoch"].max()))], nice=False),
        axis=alt.Axis(format="d", tickMinStep=1, tickCount=5, grid=False),
    )
    lowest = 10 * min(9, table["dev_accuracy"].min() // 10)
    y = alt.Y(
        "dev_accuracy:Q",
        title="held-out, % right",
        scale=alt.Scale(domain=[lowest, 100], nice=False),
        axis=alt.Axis(format="d", tickCount=4),
    )
    names = list(curves)
    legend = alt.Legend(title=None, orient="top", labelLimit=0) if len(names) > 1 else None
    base = alt.Chart(table).encode(
        x,
        y,
        alt.Color("model:N", scale=alt.Scale(domain=names, range=[TAP, GREY]), legend=legend),
    )
    points = base.mark_point(size=50, opacity=1).encode(
        alt.Shape("model:N", scale=alt.Scale(domain=names), legend=legend),
        tooltip=[
            "model:N",
            "epoch:Q",
            alt.Tooltip("dev_accuracy:Q", title="held-out accuracy", format=".1f"),
        ],
    )
    return (base.mark_line() + points).properties(height=120, autosize=FIT_WIDTH)
