"""Held-out accuracy through training, for a model and its twin."""

import math
from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from tfvis.charts.palette import GREY, TAP
from tfvis.charts.style import FIT_WIDTH, AnyChart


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
