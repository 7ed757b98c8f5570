"""Charts of the stored results."""

import altair as alt
import pandas as pd

from tfvis.charts.style import FIT_WIDTH, GREY, INK, TAP, key
from tfvis.paper.figures import BUT_FILTER, DCNN, SIGNED, Figure
from tfvis.paper.results import LONGEST_TRAINED_GAP

_CHANCE = 50
_NAMES = alt.Axis(labelOverlap=False, labelFlush=False, labelLimit=0)
_LINES = {  # name, colour, point
    "tf-mccnn-pointer": ("moving taps, our pointer", TAP, "circle"),
    "tf-mccnn": ("moving taps, the paper's", TAP, "diamond"),
    "mccnn": ("one plain layer", GREY, "square"),
    "mccnn-dilated": ("one layer, dilated", GREY, "triangle-down"),
    "mccnn-wide": ("one layer, much wider", GREY, "triangle-up"),
    "dcnn": ("two plain layers", INK, "cross"),
    "bilstm": ("BiLSTM", INK, "triangle-left"),
}


def but_figure(counts: pd.DataFrame) -> Figure:
    """For each word, the share of its sentences in which the filter reads it and a later word."""
    table = counts.groupby(["model", "word"], as_index=False).mean().round()
    table = table.assign(
        all=table["chosen"] / table["sentences"],
        praised=table["praise"] / table["sentences"],
        label=list(map("{:.0f} of {:.0f}".format, table["chosen"], table["sentences"])),
        word=table["word"] + " …",
    )
    words = table.query("model == 'trained'").sort_values("all", ascending=False)["word"].tolist()
    x = alt.X("all:Q", title="share of the sentences that hold the word")
    x = x.axis(format="%", tickCount=5).scale(domainMax=1.25 * table["all"].max(), nice=False)
    layers = []
    for model, colour, shift in (("trained", TAP, -6), ("untrained", GREY, 6)):
        base = alt.Chart(table[table["model"] == model])
        base = base.encode(x, alt.Y("word:N", title=None, sort=words).axis(_NAMES))
        bar = base.mark_bar(color=colour, height=11, yOffset=shift)
        layers += [
            bar.encode(opacity=alt.value(0.4)),
            bar.encode(x="praised:Q"),
            base.mark_text(color=colour, align="left", dx=4, dy=shift).encode(text="label:N"),
        ]
    entries = [
        (f"filter {BUT_FILTER}", "square", TAP),
        ("an untrained network's best for “but”", "square", GREY),
    ]
    caption = [
        f"{DCNN} on SST-2's test split: how often a filter's taps land on a word and, across a "
        "gap, on a later one. In the solid part of a bar, that is a word of praise."
    ]
    chart = alt.layer(*layers, key(entries)).properties(height=28 * len(words), autosize=FIT_WIDTH)
    return Figure(chart, caption, counts)


def gains_figure(gains: pd.DataFrame, by: str, title: str, among: pd.DataFrame) -> Figure:
    """Rows of `claimed_gains`, a line for each `by`. The axis also fits the rows `among`."""
    ours, margin = among["ours"], among["margin"]
    ends = pd.concat([ours - margin, ours + margin, among["paper"]])
    x = alt.X("ours:Q", title=title, axis=SIGNED).scale(domain=[ends.min(), ends.max()], nice=True)
    table = gains.assign(low=ours - margin, high=ours + margin)
    base = alt.Chart(table.round(2)).encode(
        alt.Y(f"{by}:N", title=None, sort=list(table[by])).axis(_NAMES),
        tooltip=[by, "ours", "margin", "paper", "verdict"],
    )
    papers = base.mark_point(shape="diamond", color=INK, filled=True, size=90, opacity=1)
    chart = alt.layer(
        alt.Chart(pd.DataFrame({"ours": [0]})).mark_rule(color=GREY).encode(x),
        base.mark_rule(color=TAP, strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        papers.encode(x="paper:Q"),
        base.mark_square(color=TAP, size=70, opacity=1).encode(x),
        key([("ours, with its 95% interval", "square", TAP), ("the paper's", "diamond", INK)]),
    ).properties(height=24 * len(table), autosize=FIT_WIDTH)
    return Figure(chart, ["Gains in test accuracy, here and in Xiao et al. (2018)."], gains)


def scope_figure(scope: pd.DataFrame) -> Figure:
    table = scope.groupby(["model", "gap"], as_index=False)[["accuracy"]].mean().round(1)
    table["network"] = [_LINES[model][0] for model in table.pop("model")]
    names, *looks = zip(*_LINES.values(), strict=True)
    colours, shapes = (alt.Scale(domain=names, range=each) for each in looks)
    longest = int(table["gap"].max())
    legend = alt.Legend(
        title=None,
        orient="top",
        columns=alt.ExprRef("max(1, floor(width / 170))"),
        labelFontSize=12,
        symbolSize=70,
        rowPadding=0,
    )
    x = alt.X("gap:Q", title="tokens between “not” and its adjective")
    x = x.scale(domain=[0, longest], nice=False).axis(tickMinStep=1, format="d", grid=False)
    base = alt.Chart(table).encode(
        x,
        alt.Y("accuracy:Q", title="accuracy (%)").scale(zero=False).axis(tickCount=5),
        alt.Color("network:N", scale=colours, legend=legend),
    )
    unseen = alt.Chart(pd.DataFrame({"gap": [LONGEST_TRAINED_GAP + 0.5], "end": longest})).encode(x)
    label = unseen.mark_text(text="longer than in training", color=INK, align="left", dx=4, dy=-13)
    chart = alt.layer(
        unseen.mark_rect(color=GREY, opacity=0.12, tooltip=None).encode(x2="end:Q"),
        label.encode(y=alt.value(0)),
        base.mark_line(strokeWidth=1.5),
        base.mark_point(size=70, filled=True, opacity=1).encode(
            alt.Shape("network:N", scale=shapes, legend=legend), tooltip=list(table)
        ),
    ).properties(height=280, autosize=FIT_WIDTH)
    return Figure(
        chart, [f"The scope task, where guessing gets {_CHANCE}%. Means over seeds."], table
    )
