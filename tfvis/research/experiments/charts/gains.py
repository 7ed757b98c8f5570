"""TF minus twin, as a dot plot."""

import altair as alt
import pandas as pd

from tfvis.charts.palette import GREY, INK, TAP
from tfvis.charts.style import FIT_WIDTH, AnyChart, key

_KEY = [("ours, with its 95% interval", "square", TAP), ("the paper's", "diamond", INK)]


def gains_chart(gains: pd.DataFrame, model: str) -> AnyChart:
    """One model's rows, on an axis that fits every model's."""
    numbers = gains[["low", "high", "paper"]].to_numpy()
    scale = alt.Scale(domain=[min(0, numbers.min()), max(0, numbers.max())], nice=True)

    def x(field: str) -> alt.X:
        title = f"{model} minus its twin, in points"
        axis = alt.Axis(format="+", tickCount=7, labelExpr="datum.value ? datum.label : '0'")
        return alt.X(f"{field}:Q", title=title, scale=scale, axis=axis)

    own = gains[gains["model"] == model]
    names = alt.Axis(labelOverlap=False, labelFlush=False)
    base = alt.Chart(own).encode(
        alt.Y("dataset:N", title=None, sort=list(own["dataset"]), axis=names),
        tooltip=["dataset", "gain", "low", "high", "paper"],
    )
    return alt.layer(
        alt.Chart(own.head(1).assign(zero=0)).mark_rule(color=GREY).encode(x("zero")),
        base.mark_rule(color=TAP, strokeWidth=2).encode(x("low"), x2="high:Q"),
        base.mark_point(shape="diamond", color=INK, filled=True, size=90, opacity=1).encode(
            x("paper")
        ),
        base.mark_square(color=TAP, size=70, opacity=1).encode(x("gain")),
        key(_KEY),
    ).properties(height=20 * len(own), autosize=FIT_WIDTH)
