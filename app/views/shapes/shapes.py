"""What a model's filters learned: the atlas, and Figure 6."""

from typing import Any

import pandas as pd
import streamlit as st

from tfvis import paper
from tfvis.charts import shapes_chart
from tfvis.corpus.atlas import FILTER, filter_table, matters_rule, search
from tfvis.text import literal
from ui import figure, header, link
from ui.downloads import Downloads
from views.shapes import cards
from views.shapes.one_filter import draw_filter

_ATLAS, _FIGURE_6 = "atlas", "figure6"
_VIEWS = {_ATLAS: "Atlas", _FIGURE_6: "Figure 6"}
_ORDERS = {"effect": "Largest effect first", "moved": "Moved furthest first", "number": "By number"}
_PANELS = 12  # of each layer, in Figure 6


def draw_atlas(filters: pd.DataFrame) -> None:
    own = filters[filters["layer"] == layer.value]
    numbers = range(model.network.convs[layer.value].filters)
    top = next(iter(own["filter"]), 0)
    chosen = link.choice("filter", numbers, top, outdated_by=("model", "word", "layer")).value
    if own.empty:
        st.info(f"No filter in {layer.value} responds strongly to “{literal(query)}”.")
        return
    left, right = st.columns([5, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        if model.atlas:
            found = f"filters that respond to “{literal(query)}”" if query else "filters"
            count = f"{own['matters'].sum()} of the {len(own)} {found} matter:"
            st.markdown(f"**{count}** each {matters_rule(model.atlas)}.")
        st.caption(cards.KEY if model.has_offsets else "This model's taps cannot move.")
        cards.draw_cards(model, layer.value, own["filter"], chosen)
    with right:
        draw_filter(model, layer.value, chosen, menu)


def draw_figure_6(filters: pd.DataFrame) -> None:
    shapes = model.shapes()
    if shapes.empty:
        st.info(f"{literal(model.name)} has no static offsets, so it has no Figure 6.")
        return
    header.headline(paper.spread_verdict(shapes))
    st.caption(
        "A filter's middle taps are the static ones, and its span runs from the first of them to "
        "the last. 0 is its centre. The atlas has every filter's shape."
    )
    shown = filters.merge(shapes[FILTER].drop_duplicates()).groupby("layer").head(_PANELS)
    panels = shown[FILTER].sort_values("layer", kind="stable").merge(shapes)
    caption = f"{model.name}: the static taps of {len(shown)} filters."
    if panels.empty:
        st.info(f"No filter with static taps responds strongly to “{literal(query)}”.")
    else:
        parts = st.columns(2, gap="large")
        for part, half in zip(parts, _halves(panels), strict=False):
            with part:
                figure.draw(
                    shapes_chart(half, 3, axis_of=panels), f"six_{half.index[0]}", alt=caption
                )
        menu.chart("Figure 6", "figure6", shapes_chart(panels, 3), caption, panels)
    st.markdown("**Every filter's change of span**")
    spread = paper.spread_figure({model.name: shapes})
    figure.draw(spread.chart, "spread", alt=spread.caption[0])
    menu.chart("Every filter's change of span", "spread", *spread)


def _halves(panels: pd.DataFrame) -> list[pd.DataFrame]:
    """A layer each, or else half of the filters each. They stand side by side on a wide screen."""
    is_late = panels.groupby(FILTER, sort=False).ngroup() >= _PANELS / 2
    halves = panels.groupby("layer" if panels["layer"].nunique() > 1 else is_late)
    return [half for _, half in halves]


model, _ = header.with_title(
    "Filter shapes",
    "A filter reads a few words at a time, each through one *tap*. A *static* tap learned one "
    "place to read, and a *dynamic* tap picks its place afresh in each text.",
)
layers = list(model.network.convs)
# Links once named a layer's shapes, or the paper's, here.
view = link.parsed("shapes", lambda name: _ATLAS if name == _ATLAS else _FIGURE_6, _ATLAS)
layer = link.choice("layer", layers, layers[0], outdated_by=("model",))
order = link.choice("order", _ORDERS, "effect")
word = link.text("word", "")
query = word.value.strip()[:60] if model.atlas else ""

with header.row():
    bare: dict[str, Any] = {"label_visibility": "collapsed"}
    named = _VIEWS.__getitem__
    st.segmented_control("Show", _VIEWS, format_func=named, required=True, **bare, **view.widget())
    if len(layers) > 1 and view.value == _ATLAS:
        st.segmented_control("Layer", layers, required=True, **bare, **layer.widget())
    named = _ORDERS.__getitem__
    st.selectbox("Order", _ORDERS, format_func=named, width=200, **bare, **order.widget())
    if model.atlas:
        label = "Find the filters for a word"
        st.text_input(label, type="search", placeholder=label, width=240, **bare, **word.widget())
    st.space("stretch")
    menu = Downloads()
if model.atlas is None or model.atlas.version == 1:
    has = "an atlas with no effects" if model.atlas else "no atlas of its filters' words"
    st.info(f"This checkpoint has {has}. `tfvis atlas FOLDER [FILE]` renews it.")

table = filter_table(model)
if model.atlas and query:
    table = table[table.set_index(FILTER).index.isin(search(model, model.atlas, query))]
if order.value != "effect":
    by_move = order.value == "moved"
    table = table.sort_values("moved" if by_move else "filter", ascending=not by_move)
(draw_atlas if view.value == _ATLAS else draw_figure_6)(table)
menu.table("The filters, as a table", "atlas", table, f"{model.name}: its filters.")
