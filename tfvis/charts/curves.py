"""Small charts: against the gap, over a file, and through training."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

import altair as alt
import pandas as pd

from tfvis.charts.palette import GREY, INK, TAP
from tfvis.charts.style import FIT_WIDTH, AnyChart, Spec, rows_of, to_spec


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
    data = alt.Chart(alt.NamedData("joint"))
    dashes = alt.ExprRef("datum.model == data('joint')[0].model ? [1, 0] : [5, 3]")
    points = alt.OverlayMarkDef(size=70)
    lines = data.mark_line(strokeWidth=2.5, strokeDash=dashes, point=points).encode(
        alt.X("gap:Q", title="gap, in tokens", axis=gaps, scale=alt.Scale(nice=False, padding=10)),
        alt.Y("joint:Q", title="joint effect", axis=alt.Axis(tickCount=4)),
        alt.Color("model:N", sort=None, scale=alt.Scale(range=[TAP, GREY]), legend=legend),
        tooltip=["model:N", "gap:Q", alt.Tooltip("joint:Q", title="joint effect", format="+.1f")],
    )
    # To ±1 at least, so that an effect of nothing looks like nothing.
    least = data.mark_rule(opacity=0, aria=False).encode(y=alt.datum(-1), y2=alt.datum(1))
    zero = data.mark_rule(color=GREY, aria=False).encode(y=alt.datum(0))
    chart = alt.layer(least, zero, lines)
    return to_spec(chart.properties(height=200, autosize=FIT_WIDTH))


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
