"""The atlas: a card for each filter that matters, a table of them all, and one filter in full."""

from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis import Model
from tfvis.corpus.atlas import browse
from tfvis.text import literal
from ui import browser, figure, link, tables
from views.shapes.filter_cards import draw_cards
from views.shapes.one_filter import draw_filter

_NONE = -1
_COLUMNS = {
    "response": tables.number("response", "The best score that a tap gives the word."),
    "loyalty": None,
    "effect": tables.number("mean effect", "In log-odds, over all the texts."),
    "strong": tables.percent("strong in", "The share of texts in which it moves the answer much."),
    "fires": tables.percent("fires on", "The share of texts."),
    "reach": tables.number("dynamic reach", "The mean distance that its dynamic taps move."),
    "moved": tables.number("static move", "The mean distance that its static taps moved."),
    "dilation": tables.number("change of span"),
}


def draw_atlas(model: Model, controls: DeltaGenerator) -> None:
    """The search box goes in `controls`."""
    atlas = model.atlas
    if atlas is None:
        st.info("This checkpoint has no atlas. `tfvis atlas FOLDER [FILE]` adds one.")
        return
    word = link.text("word", "")
    with controls:
        label = "Find the filters that respond to a word"
        box: dict[str, Any] = {"placeholder": label, "label_visibility": "collapsed", "width": 320}
        st.text_input(label, type="search", **box, **word.widget())
    if atlas.is_outdated:
        st.info(
            "This atlas is from an earlier version, so it has no effects, and its classes are "
            "estimates. `tfvis atlas FOLDER [FILE]` renews it."
        )
    table, places = _tables(model)
    query, found = word.value.strip()[:200], "filters"
    if query:
        table = browse.search(model, atlas, query).merge(table)
        found = f"filters that respond to “{query[:60]}”"
    chosen = _chosen(model)
    if table.empty:
        st.info(f"No filter responds strongly to “{literal(query[:60])}”.")
    else:
        busy = table[table["matters"]]
        count = literal(f"{len(busy)} of the {len(table)} {found} matter:")
        st.markdown(f"**{count}** each {browse.matters_rule(atlas)}. Click one to see more.")
        if not busy.empty:
            draw_cards(busy, places, model.labels, chosen, _pick)
        _draw_table(
            table,
            idle=len(table) - len(busy),
            unfolded=bool(query),
            caption=f"{model.name}: its {found}.",
        )
    if chosen:
        browser.bring_into_view((chosen, st.session_state.get("picks")))
        draw_filter(model, browse.entry_of(atlas, *chosen))


@lru_cache(maxsize=16)
def _tables(model: Model) -> tuple[pd.DataFrame, pd.DataFrame]:
    assert model.atlas is not None
    return browse.overview(model, model.atlas), browse.tap_places(model, model.atlas)


def _chosen(model: Model) -> tuple[str, int] | None:
    layers = model.network.convs
    first = next(iter(layers))
    layer = link.choice("layer", layers, first, outdated_by=("model", "word")).value
    numbers = range(layers[layer].filters)
    index = link.choice("filter", numbers, _NONE, outdated_by=("model", "word", "layer")).value
    return None if index == _NONE else (layer, index)


def _pick(row: Any) -> None:
    st.session_state.picks = st.session_state.get("picks", 0) + 1  # so that each click scrolls
    link.update({"layer": row["layer"], "filter": row["filter"]})


def _draw_table(table: pd.DataFrame, idle: int, unfolded: bool, caption: str) -> None:
    opened = link.switch("idle", unfolded, outdated_by=("word",))
    with st.expander(
        f"All of them as a table, with the {idle} idle", opened.value, **opened.widget()
    ):
        if opened.value:
            tables.clickable(table, "atlas", _pick, rows=10, column_config=_COLUMNS)
            figure.table_download("Download as CSV", "atlas", table, caption)
