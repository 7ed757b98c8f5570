"""The scope experiment: accuracy against the gap, a line for each network."""

import json

import altair as alt
import pandas as pd

from tfvis.charts.palette import GREY, INK, TAP
from tfvis.charts.style import FIT_WIDTH, AnyChart
from tfvis.research.experiments.scope.contenders import LONGEST_SEEN

_LOOKS = {  # colour, point, dash: the same in both charts
    "mccnn": (GREY, "square", [1, 0]),
    "mccnn-wide": (INK, "triangle-up", [6, 3]),
    "mccnn-dilated": (GREY, "triangle-down", [2, 3]),
    "dcnn": (INK, "triangle-right", [2, 3]),
    "bilstm": (INK, "triangle-left", [1, 0]),
    "tf-mccnn": (TAP, "diamond", [6, 3]),
    "tf-mccnn-pointer": (TAP, "circle", [1, 0]),
    "tf-mccnn-guided": (TAP, "cross", [2, 3]),
}
_CHANCE = 50


def scope_chart(curves: pd.DataFrame, lowest: float) -> AnyChart:
    """The axis reaches down to `lowest`, or else to chance."""
    labels = [
        f"{row['network']}: {row['parameters'] / 1000:.0f}k parameters, {row['seconds']:.0f} s"
        for row in curves.to_dict("records")
    ]
    names, gaps = list(dict.fromkeys(labels)), [0, int(curves["gap"].max())]
    colours, shapes, dashes = zip(
        *(_LOOKS[model] for model in curves["model"].unique()), strict=True
    )
    legend = alt.Legend(title=None, orient="bottom", columns=1, labelLimit=0, labelFontSize=12)
    x = alt.X(
        "gap:Q",
        title="gap between “not” and its adjective, in tokens",
        scale=alt.Scale(domain=gaps, nice=False),
        axis=alt.Axis(tickMinStep=1, format="d", grid=False),
    )
    y_scale = alt.Scale(domain=[min(_CHANCE, lowest), 100], nice=False)
    base = alt.Chart(curves.assign(label=labels)).encode(
        x,
        alt.Y("accuracy:Q", title="accuracy (%)", scale=y_scale, axis=alt.Axis(tickCount=5)),
        alt.Color("label:N", scale=alt.Scale(domain=names, range=colours), legend=legend),
    )
    points = base.mark_point(size=70, filled=True, opacity=1).encode(
        alt.Shape("label:N", scale=alt.Scale(domain=names, range=shapes), legend=legend),
        tooltip=["network", "gap", "accuracy"],
    )
    # Not a scale, which would dash the legend's points too.
    dash = alt.ExprRef(f"{json.dumps(dict(zip(names, dashes, strict=True)))}[datum.label]")
    unseen = alt.Chart(pd.DataFrame({"gap": [LONGEST_SEEN + 0.5], "end": gaps[1:]})).encode(x)
    return alt.layer(
        unseen.mark_rect(color=GREY, opacity=0.15, tooltip=None).encode(x2="end:Q"),
        unseen.mark_text(
            text="not seen in training", color=INK, align="left", dx=4, dy=-8, tooltip=None
        ).encode(y=alt.value(0)),
        base.mark_line(strokeDash=dash),
        points,
    ).properties(height=190, autosize=FIT_WIDTH)
