"""The model's atlas, and Figure 6."""

import pandas as pd
import streamlit as st

from tfvis.corpus.atlas import static_shapes
from ui import header, link
from views.shapes import panels
from views.shapes.atlas import draw_atlas

_ATLAS, _PAPER = "atlas", "paper"

model, library = header.with_title("Filter shapes", "What each of the model's filters learned.")
convs = model.shapes()
shapes = pd.concat([convs, static_shapes.pool_shapes(model, panels.POOLED_TOKENS)])
views = {_ATLAS: "Atlas"}
if not convs.empty:
    views[_PAPER] = "The paper's Figure 6"
views |= {layer: f"{layer}'s shapes" for layer in sorted(set(shapes["layer"]))}
shown = link.choice("shapes", views, _ATLAS, outdated_by=("model",))
controls = header.row()
if len(views) > 1:
    controls.segmented_control(
        "Show",
        views,
        format_func=views.__getitem__,
        required=True,
        label_visibility="collapsed",
        **shown.widget(),
    )

if shown.value != _ATLAS:
    if shown.value == _PAPER:
        panels.draw_paper_arrangement(model, library)
    else:
        panels.draw_layer(model, shapes, shown.value, controls)
    panels.draw_dilation(model)
    st.markdown("#### Atlas", anchors=False)
    controls = header.row()
draw_atlas(model, controls)
