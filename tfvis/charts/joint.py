"""Two words' joint effect against the gap between them."""

from functools import cache

import altair as alt
import pandas as pd

from tfvis.charts.style import FIT_WIDTH, GREY, TAP, Spec, rows_of, to_spec


def joint_spec(table: pd.DataFrame) -> Spec:
    """From the columns gap, model and joint. A plain twin comes second."""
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
