"""The atlas: every filter in a table, and one filter in full."""

from collections.abc import Callable
from functools import lru_cache

import pandas as pd
import streamlit as st

from tfvis.atlas.browse import best_words, entry_of, offset_counts, overview, search
from tfvis.atlas.patterns import PLACEHOLDER
from tfvis.atlas.static_shapes import conv_shapes, training_path
from tfvis.charts.curves import offsets_chart, path_chart
from tfvis.charts.figure6 import shapes_chart
from tfvis.charts.style import AnyChart
from tfvis.checkpoint.atlas_file import Atlas, AtlasEntry, Pattern
from tfvis.checkpoint.contents import Checkpoint
from tfvis.text.markdown import literal
from ui import figure, link, tables


def show(model: Checkpoint) -> None:
    st.markdown("#### Atlas")
    if model.atlas is None:
        st.info("This checkpoint has no atlas. `tfvis atlas FOLDER [FILE]` adds one.")
        return
    st.caption(
        f"What each filter did on {model.atlas.texts:,} training texts. Click a heading to sort, "
        "or a row to see that filter below."
    )
    top_layer, top_filter = _overview(model, model.atlas)
    layers = model.network.convs
    layer = link.choice("layer", layers, top_layer)
    filters = range(layers[layer.value].filters)
    index = link.choice("filter", filters, top_filter if layer.value == top_layer else 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"#### {layer.value}, filter {index.value}", width="content", anchors=False)
        st.selectbox("Layer", list(layers), width=120, **layer.widget())
        st.selectbox("Filter", filters, width=120, **index.widget())
    _filter(model, entry_of(model.atlas, layer.value, index.value))


@lru_cache(maxsize=16)
def _table(model: Checkpoint) -> pd.DataFrame:
    assert model.atlas is not None
    return overview(model, model.atlas)


def _overview(model: Checkpoint, atlas: Atlas) -> tuple[str, int]:
    """Returns the layer and filter of the first row."""
    word = link.text("word", "")
    label = "Find the filters that respond to a word"
    st.text_input(label, type="search", placeholder="such as: boring", width=360, **word.widget())
    table = _table(model)
    if word.value.strip():
        table = search(model, atlas, word.value[:200]).merge(table)
        if table.empty:
            st.info(f"No filter responds strongly to “{literal(word.value[:60])}”.")
            return "conv1", 0
    columns = {
        "response": tables.number("response", "The best score that a tap gives the word."),
        "pattern": "strongest pattern",
        "fires": tables.percent("fires on", "The share of texts."),
        "dead": st.column_config.CheckboxColumn("dead", help="It fired on no text."),
        "reach": tables.number("dynamic reach", "The mean distance that its dynamic taps move."),
        "moved": tables.number("static move", "The mean distance that its static taps moved."),
        "dilation": tables.number("change of span"),
        "shape": "static shape",
    }
    tables.clickable(
        table,
        "atlas",
        lambda row: link.update({"layer": row["layer"], "filter": row["filter"]}),
        column_config=columns,
    )
    return table["layer"].iloc[0], int(table["filter"].iloc[0])


def _filter(model: Checkpoint, entry: AtlasEntry) -> None:
    if entry.fires == 0:
        st.info("This filter is dead: it fired on none of the training texts.")
    else:
        favours = f"favours {entry.favours}" if entry.favours else "favours no class"
        st.text(f"It fires on {entry.fires:.1%} of texts, and {favours}.")
        _patterns("Strongest patterns", entry.strongest, entry)
        _patterns("Typical patterns", entry.typical, entry)
        st.caption(
            f"Click a pattern to try it, with {literal(PLACEHOLDER)} for each word it skips. Out "
            "of its sentence, the filter may read it differently."
        )
        st.dataframe(best_words(entry), hide_index=True, width="content")
    _charts(model, entry)


def _patterns(title: str, patterns: list[Pattern], entry: AtlasEntry) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(title, width=130)
        for number, pattern in enumerate(patterns):
            st.button(
                literal(pattern.words[:80]),
                key=f"{title.split()[0].lower()}_{number}",
                help=f"Activation {pattern.activation}; seen {pattern.count:,} time(s)",
                size="small",
                on_click=link.show_sentence,
                args=(pattern.example,),
                kwargs={"layer": entry.layer, "filter": entry.filter},
            )


def _charts(model: Checkpoint, entry: AtlasEntry) -> None:
    shapes = conv_shapes(model)
    shape = shapes[(shapes["layer"] == entry.layer) & (shapes["filter"] == entry.filter)]
    if shape.empty:
        st.caption("This filter is not transformable, so it has no offsets to draw.")
        return
    path = training_path(model, entry.layer, entry.filter)
    parts: tuple[tuple[str, str, pd.DataFrame, Callable[[pd.DataFrame], AnyChart]], ...] = (
        ("Static shape", "shape", shape, shapes_chart),
        ("Static taps through training", "path", path, path_chart),
        ("How far each dynamic tap moves", "offsets", offset_counts(entry), offsets_chart),
    )
    for column, (title, name, table, chart) in zip(st.columns(3, gap="large"), parts, strict=True):
        with column:
            st.markdown(f"**{title}**")
            if table.empty:
                st.caption("Nothing was recorded.")
            else:
                caption = f"{model.name}, {entry.layer}, filter {entry.filter}: {title.lower()}"
                figure.show(chart(table), name, caption, table)
