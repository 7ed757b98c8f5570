"""The way from words to the answer: every filter, the pooling, and a long text at once."""

from __future__ import annotations

import html
import json
from typing import TYPE_CHECKING

import altair as alt
import pandas as pd

from tfvis.charts.markup import clipped
from tfvis.charts.palette import ACTIVATION, GREY, INK, TAP
from tfvis.charts.style import FIT_WIDTH, AnyChart

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from tfvis.explain.views.filter_view import FilterView
    from tfvis.explain.views.layer_views import PoolingView


def heatmap(activations: pd.DataFrame, view: FilterView, outlined: int | None) -> AnyChart:
    """All filters by position, in the view's window. A click selects a cell."""
    x = alt.X("position:O", axis=_word_axis(view, orient="top", labelAlign="left"))
    every_fourth = alt.Axis(values=activations["filter"].unique()[::4].tolist(), labelFontSize=11)
    y = alt.Y("filter:O", title=f"{view.layer} filter", axis=every_fourth)
    shade = alt.Scale(range=[f"{ACTIVATION}08", ACTIVATION], domainMin=0, interpolate="rgb")
    cells = (
        alt.Chart(activations)
        .mark_rect(cursor="pointer")
        .encode(
            x,
            y,
            alt.Color("activation:Q", scale=shade, legend=alt.Legend(orient="bottom")),
            tooltip=["filter:O", "position:O", alt.Tooltip("activation:Q", format=".2f")],
        )
        .add_params(alt.selection_point("picked", fields=["filter", "position"], toggle=False))
    )
    chosen = activations[activations["filter"] == outlined].head(1)
    outline = alt.Chart(chosen).mark_rect(filled=False, stroke=INK, strokeWidth=1.5)
    return _fitted(cells + outline.encode(y), 7 * activations["filter"].nunique())


def pooling_chart(pooling: PoolingView, view: FilterView) -> AnyChart:
    samples = pooling.samples
    top = 1.25 * (float(pooling.curve["activation"].max()) or 1.0)
    chunks = samples.groupby("chunk")["base"].agg(["min", "max"]).reset_index()
    chunks = chunks.assign(min=chunks["min"] - 0.45, max=chunks["max"] + 0.45)
    ticks = sorted(samples["base"].tolist())
    axis = _word_axis(view, values=ticks, grid=False)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=axis, scale=alt.Scale(nice=False, zero=False))

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title="activation", axis=alt.Axis(tickCount=3))

    numbers = [alt.Tooltip(f"{name}:Q", format=".2f") for name in ("offset", "location", "value")]
    points = alt.Chart(samples.assign(top=top)).encode(
        tooltip=["chunk:O", "sample:O", "kind:N", alt.Tooltip("base:Q", title="regular"), *numbers]
    )
    kind = alt.Shape("kind:N", legend=alt.Legend(title=None, orient="top", symbolOpacity=1))
    winners = points.transform_filter("datum.winner").encode(x("location"), y("value"))
    chart = alt.layer(
        alt.Chart(chunks).mark_rect(color=GREY, opacity=0.12).encode(x("min"), x2="max:Q"),
        alt.Chart(pooling.curve).mark_line(color=ACTIVATION).encode(x("position"), y("activation")),
        points.mark_rule(color=TAP, opacity=0.4).encode(
            x("base"), y("top"), x2="location:Q", y2="value:Q"
        ),
        points.mark_point(color=GREY, opacity=1).encode(x("base"), y("top")),
        points.mark_point(color=TAP, filled=True, size=55, opacity=1).encode(
            x("location"), y("value"), kind
        ),
        winners.mark_point(color=INK, size=330, strokeWidth=2.5, opacity=1),
        winners.mark_text(text="winner", align="left", dx=13, dy=-8, color=INK, fontSize=12),
    )
    return _fitted(chart, 190)


def whole_text_chart(curve: pd.DataFrame, shown: pd.Series) -> go.Figure:
    """A zoomable strip of one filter's activation over a long text."""
    import plotly.graph_objects as go

    line = go.Scatter(
        x=curve["position"],
        y=curve["activation"],
        text=[html.escape(label[:80], quote=False) for label in curve["words"]],
        hovertemplate="%{text}<br>position %{x}: %{y:.2f}<extra></extra>",
        line={"color": ACTIVATION, "width": 1},
    )
    figure = go.Figure(line)
    figure.add_vrect(shown.min(), shown.max(), fillcolor=GREY, opacity=0.2, line_width=0)
    margin = {"l": 0, "r": 0, "t": 4, "b": 0}
    return figure.update_layout(height=90, margin=margin, yaxis={"fixedrange": True, "nticks": 2})


def _word_axis(view: FilterView, **options: object) -> alt.Axis:
    """Labels positions by their words. A category axis would merge repeated words."""
    names = {
        str(position): " … ".join(
            dict.fromkeys(clipped(word, 14) for word in words[:1] + words[-1:])
        )
        for position, words in zip(view.units["position"], view.units["words"], strict=True)
    }
    label = f"{json.dumps(names)}['' + datum.value] || '·'"
    settings = {"title": None, "labelExpr": label, "labelAngle": -45, "labelOverlap": False}
    return alt.Axis.from_dict(settings | options, validate=False)


def _fitted(chart: AnyChart, height: int) -> AnyChart:
    return chart.properties(height=height, autosize=FIT_WIDTH)
