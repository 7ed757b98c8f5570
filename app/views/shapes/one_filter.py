"""One filter of the atlas, in full."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from tfvis import Model
from tfvis.charts import AnyChart, offsets_chart, path_chart, shapes_chart
from tfvis.corpus.atlas import PLACEHOLDER, AtlasEntry, Pattern, browse, static_shapes
from tfvis.text import literal
from ui import figure, link


def draw_filter(model: Model, entry: AtlasEntry) -> None:
    st.markdown(f"#### {entry.layer}, filter {entry.filter}", anchors=False)
    st.text(browse.describe_filter(entry))
    if entry.typical:
        _patterns("Typical patterns", "typical", entry.typical, entry)
        _patterns("Strongest patterns", "strongest", entry.strongest, entry)
        st.caption(f"Click a pattern to try it, with {literal(PLACEHOLDER)} for each skipped word.")
    st.button(
        "See the whole sentences that it fires on",
        icon=":material/open_in_new:",
        type="tertiary",
        on_click=link.show_page,
        args=(link.DATA_PAGE, {"section": "filters", "layer": entry.layer, "filter": entry.filter}),
    )
    if entry.words:
        st.dataframe(browse.best_words(entry), hide_index=True)
    _charts(model, entry)


def _patterns(title: str, name: str, patterns: list[Pattern], entry: AtlasEntry) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(title, width=130)
        for number, pattern in enumerate(patterns):
            seen = f"Texts in which it was read: {pattern.count:,}. "
            seen += f"Its highest activation: {pattern.activation}."
            if pattern.effect is not None:
                seen += f" Its effects there add up to {pattern.effect} towards {pattern.towards}."
            st.button(
                literal(pattern.words[:80]),
                key=f"{name}_{number}",
                help=literal(seen),
                size="small",
                on_click=link.show_sentence,
                args=(pattern.example,),
                kwargs={"layer": entry.layer, "filter": entry.filter},
            )


def _charts(model: Model, entry: AtlasEntry) -> None:
    shapes = model.shapes()
    shape = shapes[(shapes["layer"] == entry.layer) & (shapes["filter"] == entry.filter)]
    if shape.empty:
        st.caption("This filter is not transformable, so it has no offsets to draw.")
        return
    path = static_shapes.training_path(model, entry.layer, entry.filter)
    parts: tuple[tuple[str, str, pd.DataFrame, Callable[[pd.DataFrame], AnyChart]], ...] = (
        ("Static shape", "shape", shape, shapes_chart),
        ("Static taps through training", "path", path, path_chart),
        ("How far each dynamic tap moves", "offsets", browse.offset_counts(entry), offsets_chart),
    )
    for column, (title, name, table, chart) in zip(st.columns(3, gap="large"), parts, strict=True):
        with column:
            st.markdown(f"**{title}**")
            if table.empty:
                st.caption("Nothing was recorded.")
            else:
                caption = f"{model.name}, {entry.layer}, filter {entry.filter}: {title.lower()}"
                figure.show(chart(table), name, caption, table)
