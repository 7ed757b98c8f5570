"""The figures of the page "The paper". `tfvis figures` writes the same Figures 5 and 6."""

import random
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

import altair as alt
import pandas as pd

from tfvis.charts import sampling_numbers, sampling_spec, shapes_chart
from tfvis.charts.style import DOT, FIT_WIDTH, GREY, INK, TAP, AnyChart, Spec, key
from tfvis.corpus.atlas import span_changes
from tfvis.model import Model
from tfvis.paper.published import FIGURE_5_PAIRS
from tfvis.pictures import FilterView

DCNN, MCCNN = "sst2-tf-dcnn-paper", "sst2-tf-mccnn-paper"  # the two networks as published
BUT_FILTER = 38  # in the DCNN, the one whose taps land on both words of Figure 5 (b) and of (c)
SIGNED = alt.Axis(tickCount=7, labelExpr="datum.value ? format(datum.value, '+') : '0'")


class Figure(NamedTuple):
    chart: AnyChart | Spec
    caption: list[str]
    numbers: pd.DataFrame


class Panel(NamedTuple):
    """One sentence of Figure 5, with one filter."""

    heading: str
    text: str
    view: FilterView
    words: tuple[int, int] | None = None  # the two tokens, if the filter is their link


def figure_5_panels(model: Model, texts: Sequence[str] = ()) -> list[list[Panel]]:
    """A column of the most active filters and, for the paper's own sentences, one of best links."""
    active, links = [], []
    for number, text in enumerate(texts or FIGURE_5_PAIRS):
        trace, letter = model.trace(text), ascii_lowercase[number % 26]
        view = trace.view()
        active.append(Panel(f"({letter}) Most active: filter {view.filter}", text, view))
        # A model that ignores one of the paper's words has no link to draw.
        if not texts and set(FIGURE_5_PAIRS[text]) <= set(trace.tokens):
            first, second = map(trace.tokens.index, FIGURE_5_PAIRS[text])
            table = trace.link(first, second).dropna(subset="filter")
            # The claim is that a moved tap reads both words, so such filters come first.
            best = table.sort_values(["reads_both", "moved"], ascending=False).iloc[0]
            view = trace.view(None, int(best["filter"]), int(best["position"]), (first, second))
            joint = f"joint effect {trace.pair(first, second).joint:+.2f}".replace("-", "−")
            heading = f"({letter}) Best link: filter {view.filter}\n{joint}"
            links.append(Panel(heading, text, view, (first, second)))
    return [active, links] if len(links) == len(active) else [active]


def but_panels(model: Model) -> list[Panel]:
    """The one filter that reads the paper's two words in both of its sentences with "but"."""
    panels = []
    for letter, (text, words) in zip(ascii_lowercase, FIGURE_5_PAIRS.items(), strict=False):
        if "but" in words:
            trace = model.trace(text)
            first, second = map(trace.tokens.index, words)
            view = trace.view(None, BUT_FILTER, None, (first, second))
            panels.append(Panel(f"({letter}) Filter {BUT_FILTER}", text, view, (first, second)))
    return panels


def figure_5_spec(panels: Sequence[Panel]) -> Spec:
    return sampling_spec([each.view for each in panels], headings=[each.heading for each in panels])


def figure_5(columns: list[list[Panel]]) -> Figure:
    """As one file: each sentence's best link stands under its most active filter."""
    panels = [panel for row in zip(*columns, strict=True) for panel in row]
    views = [panel.view for panel in panels]
    caption = [f"{views[0].model}, {views[0].layer}: the most active filter."]
    if len(columns) > 1:
        pairs = ", ".join(f"“{first} … {second}”" for first, second in FIGURE_5_PAIRS.values())
        caption.append(f"Under each, the filter that best links the paper's two words: {pairs}.")
    caption += dict.fromkeys(note for view in views for note in view.notes)
    return Figure(figure_5_spec(panels), caption, sampling_numbers(views))


def figure_6_panels(model: Model, letter: str) -> pd.DataFrame:
    """A DCNN's first two filters in each layer, or four of an MCCNN's drawn with a fixed seed."""
    shapes, chosen = model.shapes(), [0, 1]
    if len(model.network.convs) == 1:
        filters = shapes["filter"].unique().tolist()
        chosen = random.Random(0).sample(filters, min(4, len(filters)))
    shapes = shapes[shapes["filter"].isin(chosen)]
    titles = f"({letter}) " + shapes["layer"] + ", filter " + shapes["filter"].astype(str)
    return shapes.assign(model=model.name, panel=titles)


def figure_6(models: Sequence[Model]) -> Figure:
    """Of models that have static offsets."""
    panels = pd.concat(map(figure_6_panels, models, ascii_lowercase), ignore_index=True)
    names = (f"({letter}) {m.name}" for letter, m in zip(ascii_lowercase, models, strict=False))
    return Figure(shapes_chart(panels, 4), [f"Static taps of {' and '.join(names)}."], panels)


def spread_figure(shapes: dict[str, pd.DataFrame]) -> Figure:
    """A dot for each filter of each named model, and the mean of each layer."""
    changes = pd.concat({name: span_changes(own) for name, own in shapes.items()}, names=["model"])
    table = changes.reset_index(name="change")
    rows = table["model"] + " " + table["layer"]
    base = alt.Chart(table.assign(row=rows).round(2)).encode(alt.Y("row:N", title=None, sort=None))
    x = alt.X("change:Q", title="change of span, in positions")
    chart = alt.layer(
        alt.Chart(pd.DataFrame({"change": [0]})).mark_rule(color=GREY).encode(x.axis(SIGNED)),
        base.mark_circle(
            color=TAP, opacity=0.5, size=34, yOffset=alt.ExprRef("datum.filter * 17 % 29 - 14")
        ).encode(x, tooltip=["filter", "change"]),
        base.mark_tick(color=INK, thickness=3, size=36, opacity=1).encode(alt.X("mean(change):Q")),
        key([("a filter", DOT, TAP), ("the mean", "M0,-1V1", INK)]),
    ).properties(height=48 * rows.nunique(), autosize=FIT_WIDTH)
    caption = [f"How far each filter's static taps spread in training, in {' and '.join(shapes)}."]
    return Figure(chart, caption, table)
