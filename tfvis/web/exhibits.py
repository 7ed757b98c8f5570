"""The parts of the page that no typing changes, worked out once by the app's own code."""

from typing import Any

import pandas as pd
from markdown_it import MarkdownIt

from tfvis.cards import card
from tfvis.charts.curves import gap_chart
from tfvis.charts.figure6 import shapes_chart
from tfvis.charts.style import Spec, to_spec
from tfvis.model import Model
from tfvis.negation.frames import PRESETS, compare_curves, fill, find_carrier, gap_curves

_MOST_SHAPES = 12
_SHAPE_COLUMNS = (1, 2, 4)  # for screens of each width
_LONGEST_PATTERN = 20


def growing_gaps(model: Model, twin: Model | None) -> list[dict[str, Any]]:
    """The Negation page's presets. A twin's curve is drawn, but the twin is not in the file."""
    gaps = []
    for name, (frame, fillers) in PRESETS.items():
        filled = fill(frame, fillers.split("|"), model.tokenizer)
        traces = [model.trace(sentence.text) for sentence in filled]
        carrier = find_carrier(traces, filled)
        label, curves = gap_curves(model, twin, filled, carrier.first)
        left_out = traces[0].typed.words[carrier.first]
        gaps.append(
            {
                "name": name,
                "sentences": [{"text": sentence.text, "gap": sentence.gap} for sentence in filled],
                "filter": carrier.filter,
                "line": carrier.line,
                # No label goes in the title, which Vega-Lite copies into an expression.
                "chart": to_spec(gap_chart(curves, "probability", "probability of that answer")),
                "verdict": f"{compare_curves(label, curves)} The control leaves out “{left_out}”.",
            }
        )
    return gaps


def shape_charts(model: Model) -> dict[int, Spec]:
    """Figure 6 for the filters that matter most, by its number of columns."""
    shapes = model.shapes()
    moving = set(shapes["filter"])
    titles = [(index, title) for index, title in _ranked_filters(model) if index in moving]
    if not titles:
        return {}
    panels = pd.DataFrame(titles[:_MOST_SHAPES], columns=["filter", "panel"]).merge(shapes)
    return {columns: to_spec(shapes_chart(panels, columns)) for columns in _SHAPE_COLUMNS}


def _ranked_filters(model: Model) -> list[tuple[int, str]]:
    """Each with its panel's title. With no atlas, the classifier's weights say which matter."""
    if model.atlas is None:
        say = model.network.get_parameter("output.weight").std(0)
        return [(index, f"filter {index}") for index in say.argsort(descending=True).tolist()]
    entries = [entry for entry in model.atlas.filters if entry.matters] or model.atlas.filters
    ranked = []
    for entry in sorted(entries, key=lambda entry: entry.effect or entry.fires, reverse=True):
        pattern = entry.typical[0].words if entry.typical else "no word"
        if len(pattern) > _LONGEST_PATTERN:
            pattern = pattern[: _LONGEST_PATTERN - 1] + "…"
        ranked.append((entry.filter, f"{entry.filter}: {pattern}"))
    return ranked


def card_html(model: Model) -> str:
    return str(MarkdownIt("js-default").disable(["link", "image", "autolink"]).render(card(model)))
