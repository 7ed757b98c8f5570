"""Figure 6, with the atlas below it."""

import pandas as pd
import streamlit as st

from tfvis.atlas.paper_choices import figure_6_panels
from tfvis.atlas.static_shapes import (
    conv_shapes,
    dilation_verdict,
    layer_summary,
    pool_shapes,
    sheets,
)
from tfvis.charts.figure6 import shapes_chart
from tfvis.checkpoint.contents import Checkpoint
from ui import figure, header, link, tables
from views.shapes import atlas

_PAPER = "paper"
_PAPER_MODELS = {"dcnn": "sst2-tf-dcnn", "mccnn": "sst2-tf-mccnn"}
_POOLED_TOKENS = 20


def show_panels(halves: list[pd.DataFrame], titles: list[str], caption: list[str]) -> None:
    """Two charts, which stand side by side on a wide screen."""
    everything = pd.concat(halves, ignore_index=True)
    for column, half, title in zip(st.columns(2, gap="large"), halves, titles, strict=False):
        with column:
            st.text(title)
            figure.draw(shapes_chart(half, 2, axis_of=everything), title)
    figure.downloads(shapes_chart(everything, 2), "figure6", caption, everything)


def show_paper_arrangement(models: list[Checkpoint]) -> None:
    halves = [figure_6_panels(each, letter) for each, letter in zip(models, "ab", strict=True)]
    titles = [f"(a) {models[0].name}: the first two filters of each layer"]
    titles += [f"(b) {models[1].name}: filters drawn at random"]
    show_panels(halves, titles, [f"{title}; static taps" for title in titles])


def show_layer(model: Checkpoint, shapes: pd.DataFrame, layer: str) -> None:
    order = link.choice("order", ("moved", "number"), "moved")
    pages = sheets(shapes[shapes["layer"] == layer], by_movement=order.value == "moved")
    sheet = link.choice("sheet", range(1, len(pages) + 1), 1)
    with controls:
        names = {"moved": "moved furthest", "number": "number"}
        st.segmented_control(
            "Sort by", names, format_func=names.__getitem__, required=True, **order.widget()
        )
        st.selectbox(
            f"Page, of {len(pages)}", range(1, len(pages) + 1), width=110, **sheet.widget()
        )
    titles, halves = (list(part) for part in zip(*pages[sheet.value - 1].items(), strict=True))
    note = f" Pooling offsets grow with the text; these are for {_POOLED_TOKENS} tokens."
    pooled = note * layer.startswith("pool")
    show_panels(halves, titles, [f"{model.name}, {layer}, static offsets.{pooled}"])
    if pooled:
        st.caption(pooled)


def show_summary(model: Checkpoint, shapes: pd.DataFrame) -> None:
    summary = layer_summary(shapes)
    header.headline(dilation_verdict(summary))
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


model, library = header.with_title(
    "Filter shapes",
    "A filter's middle taps each learned one shift, the same for every text. 0 is its centre.",
)
convs = conv_shapes(model)
shapes = pd.concat([convs, pool_shapes(model, _POOLED_TOKENS)])
if shapes.empty:
    st.info("This is a plain model, so every tap sits on the regular grid. Its atlas is below.")
else:
    options = [_PAPER] * (not convs.empty) + sorted(set(shapes["layer"]))
    shown = link.choice("shapes", options, options[0])
    controls = header.row()
    names = {_PAPER: "The paper's Figure 6"}
    controls.segmented_control(
        "Show", options, format_func=lambda o: names.get(o, o), required=True, **shown.widget()
    )
    if shown.value == _PAPER:
        own = model.network.config.architecture
        show_paper_arrangement(
            [model if kind == own else library.open(name) for kind, name in _PAPER_MODELS.items()]
        )
    else:
        show_layer(model, shapes, shown.value)
    if not convs.empty:
        show_summary(model, convs)
atlas.show(model)
