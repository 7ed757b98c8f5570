"""Charts of the stored results."""

import altair as alt
import pandas as pd

from tfvis.charts import FIT_WIDTH, GREY, INK, TAP, key
from tfvis.paper.figures import BUT_FILTER, DCNN, Figure
from tfvis.paper.results import LONGEST_TRAINED_GAP
from tfvis.paper.summaries import TITLES

_CHANCE = 50
_LINES = {  # colour, point
    "tf-mccnn-pointer": (TAP, "circle"),
    "tf-mccnn": (TAP, "diamond"),
    "mccnn": (GREY, "square"),
    "mccnn-dilated": (GREY, "triangle-down"),
    "mccnn-wide": (GREY, "triangle-up"),
    "dcnn": (INK, "cross"),
    "bilstm": (INK, "triangle-left"),
}


def but_figure(counts: pd.DataFrame) -> Figure:
    """For each word, the share of its sentences in which a filter reads on from it across a gap."""
    means = counts.groupby(["model", "word"]).mean()
    shares = means.div(means["sentences"], axis=0)
    table = pd.DataFrame(
        {
            "chosen": shares.loc["trained"]["chosen"],
            "untrained": shares.loc["untrained"]["chosen"],
        }
    )
    table = table.sort_values(["chosen", "untrained"], ascending=False).reset_index()
    base = alt.Chart(table).encode(alt.Y("word:N", title=None, sort=list(table["word"])))
    title = "share of the sentences that hold the word"
    x = {name: alt.X(f"{name}:Q", title=title).axis(format="%", tickCount=5) for name in table}
    entries = [
        (f"filter {BUT_FILTER}", "square", TAP),
        ("an untrained network's best filter for “but”", "square", GREY),
    ]
    chart = alt.layer(
        base.mark_bar(color=TAP, height=10, yOffset=-5).encode(x["chosen"]),
        base.mark_bar(color=GREY, height=10, yOffset=5).encode(x["untrained"]),
        key(entries),
    ).properties(height=26 * len(table), autosize=FIT_WIDTH)
    caption = (
        f"{DCNN} on SST-2's test split: how often a filter reads a word, a gap and a later word."
    )
    return Figure(chart, [caption], counts)


def gains_figure(gains: pd.DataFrame, by: str, title: str) -> Figure:
    """Rows of `claimed_gains`, a line for each `by`: ours with its interval, and the paper's."""
    table = gains.assign(low=gains["ours"] - gains["margin"], high=gains["ours"] + gains["margin"])
    numbers = alt.Axis(tickCount=7, labelExpr="datum.value ? format(datum.value, '+') : '0'")
    x = {name: alt.X(f"{name}:Q", title=title, axis=numbers) for name in table}
    base = alt.Chart(table.round(2)).encode(
        alt.Y(f"{by}:N", title=None, sort=list(table[by])).axis(labelOverlap=False, labelLimit=0),
        tooltip=[by, "ours", "margin", "paper", "verdict"],
    )
    chart = alt.layer(
        alt.Chart(pd.DataFrame({"ours": [0]})).mark_rule(color=GREY).encode(x["ours"]),
        base.mark_rule(color=TAP, strokeWidth=2).encode(x["low"], x2="high:Q"),
        base.mark_point(shape="diamond", color=INK, filled=True, size=90, opacity=1).encode(
            x["paper"]
        ),
        base.mark_square(color=TAP, size=70, opacity=1).encode(x["ours"]),
        key([("ours, with its 95% interval", "square", TAP), ("the paper's", "diamond", INK)]),
    ).properties(height=22 * len(table), autosize=FIT_WIDTH)
    return Figure(chart, ["Gains in test accuracy, here and in Xiao et al. (2018)."], gains)


def scope_figure(scope: pd.DataFrame) -> Figure:
    table = scope.groupby(["model", "gap"], as_index=False)["accuracy"].mean().round(1)
    table["network"] = table.pop("model").map(TITLES)
    names, longest = [TITLES[model] for model in _LINES], int(table["gap"].max())
    colours, shapes = (
        alt.Scale(domain=names, range=each) for each in zip(*_LINES.values(), strict=True)
    )
    legend = alt.Legend(title=None, orient="top", columns=alt.ExprRef("floor(width / 140)"))
    x = alt.X("gap:Q", title="tokens between “not” and its adjective")
    x = x.scale(domain=[0, longest], nice=False).axis(tickMinStep=1, format="d", grid=False)
    base = alt.Chart(table).encode(
        x,
        alt.Y("accuracy:Q", title="accuracy (%)")
        .scale(domain=[_CHANCE - 10, 100])
        .axis(tickCount=5),
        alt.Color("network:N", scale=colours, legend=legend),
    )
    unseen = alt.Chart(pd.DataFrame({"gap": [LONGEST_TRAINED_GAP + 0.5], "end": longest})).encode(x)
    label = unseen.mark_text(text="longer than in training", color=INK, align="left", dx=4, dy=-9)
    chart = alt.layer(
        unseen.mark_rect(color=GREY, opacity=0.12, tooltip=None).encode(x2="end:Q"),
        label.encode(y=alt.value(0)),
        base.mark_line(strokeWidth=1.5),
        base.mark_point(size=70, filled=True, opacity=1).encode(
            alt.Shape("network:N", scale=shapes, legend=legend), tooltip=list(table)
        ),
    ).properties(height=240, autosize=FIT_WIDTH)
    return Figure(
        chart, [f"The scope task, where guessing gets {_CHANCE}%. Means over seeds."], table
    )
