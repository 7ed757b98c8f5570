"""The scope experiment: accuracy against the gap, a line for each network."""

import altair as alt
import pandas as pd

from tfvis.charts.style import AMBER, BLUE, FIT_WIDTH, GREY, INK, RED, AnyChart
from tfvis.research.experiments.scope.contenders import LONGEST_SEEN

# Each network keeps its colour and shape in both charts. Those with moving taps are the cool ones.
_LOOKS = {
    "mccnn": (GREY, "circle"),
    "mccnn-wide": (AMBER, "triangle-up"),
    "mccnn-dilated": ("#d36fae", "triangle-down"),
    "dcnn": (RED, "triangle-right"),
    "bilstm": ("#6b9a2f", "triangle-left"),
    "tf-mccnn": (BLUE, "square"),
    "tf-mccnn-pointer": ("#12a5a5", "diamond"),
    "tf-mccnn-guided": ("#8f6be0", "cross"),
}
_CHANCE = 50


def scope_chart(curves: pd.DataFrame, lowest: float) -> AnyChart:
    """The axis reaches down to `lowest`, or else to chance."""
    labels = [
        f"{row['network']}: {row['parameters'] / 1000:.0f}k parameters, {row['seconds']:.0f} s"
        for row in curves.to_dict("records")
    ]
    names, gaps = list(dict.fromkeys(labels)), [0, int(curves["gap"].max())]
    colours, shapes = zip(*(_LOOKS[model] for model in curves["model"].unique()), strict=True)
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
    points = base.mark_point(size=50, filled=True, opacity=1).encode(
        alt.Shape("label:N", scale=alt.Scale(domain=names, range=shapes), legend=legend),
        tooltip=["network", "gap", "accuracy"],
    )
    unseen = alt.Chart(pd.DataFrame({"gap": [LONGEST_SEEN + 0.5], "end": gaps[1:]})).encode(x)
    return alt.layer(
        unseen.mark_rect(color=GREY, opacity=0.15, tooltip=None).encode(x2="end:Q"),
        unseen.mark_text(
            text="not seen in training", color=INK, align="left", dx=4, dy=-8, tooltip=None
        ).encode(y=alt.value(0)),
        base.mark_line(),
        points,
    ).properties(height=190, autosize=FIT_WIDTH)
