"""Figure 6: the static shapes, as in the paper or a layer at a time."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis import Model
from tfvis.charts import shapes_chart
from tfvis.corpus.atlas import figure_6_models, figure_6_panels, static_shapes
from tfvis.library import Library
from ui import figure, header, link, tables

POOLED_TOKENS = 20
_ORDERS = {"moved": "moved furthest", "number": "number"}
_EXPLANATION = "A filter's middle taps each learned one shift, the same for every text."


def draw_paper_arrangement(model: Model, library: Library) -> None:
    deep, shallow = (library.open(name) for name in figure_6_models(model))
    halves = {
        f"(a) {deep.name}: the first two filters of each layer": figure_6_panels(deep, "a"),
        f"(b) {shallow.name}: filters drawn at random": figure_6_panels(shallow, "b"),
    }
    _draw_halves(halves, [f"{title}; static taps" for title in halves])


def draw_layer(model: Model, shapes: pd.DataFrame, layer: str, controls: DeltaGenerator) -> None:
    order = link.choice("order", _ORDERS, "moved")
    pages = static_shapes.sheets(
        shapes[shapes["layer"] == layer], by_movement=order.value == "moved"
    )
    numbers = range(1, len(pages) + 1)
    sheet = link.choice("sheet", numbers, 1, outdated_by=("model", "shapes", "order"))
    with controls:
        st.segmented_control(
            "Sort by", _ORDERS, format_func=_ORDERS.__getitem__, required=True, **order.widget()
        )
        st.selectbox(f"Page, of {len(pages)}", numbers, width=110, **sheet.widget())
    notes = []
    if layer in model.network.pools:
        notes.append(f"Pooling offsets grow with the text; these are for {POOLED_TOKENS} tokens.")
    _draw_halves(pages[sheet.value - 1], [f"{model.name}, {layer}, static offsets.", *notes])
    for note in notes:
        st.caption(note)


def draw_dilation(model: Model) -> None:
    summary = static_shapes.layer_summary(model.shapes())
    if summary.empty:
        return
    header.headline(static_shapes.dilation_verdict(summary))
    columns = {
        "moved": tables.number("mean offset"),
        "dilation": tables.number("change of span", "From the first static tap to the last."),
        "margin": tables.number("± (95%)"),
        "widened": "filters that widened",
    }
    st.dataframe(summary, column_config=columns)
    if limit := model.recipe.get("training", {}).get("static_limit"):
        st.caption(
            f"Training held this model's static offsets within ±{limit}, so that two taps never "
            "meet. sst2-tf-dcnn-paper had no such limit, and is the fairer test of the claim."
        )


def _draw_halves(halves: dict[str, pd.DataFrame], caption: list[str]) -> None:
    """Two titled charts, which stand side by side on a wide screen."""
    st.caption(f"{_EXPLANATION} 0 is the filter's centre.")
    everything = pd.concat(halves.values(), ignore_index=True)
    for column, (title, half) in zip(st.columns(2, gap="large"), halves.items(), strict=False):
        with column:
            st.text(title)
            figure.draw(shapes_chart(half, 2, axis_of=everything), title)
    figure.downloads(shapes_chart(everything, 2), "figure6", caption, everything)
