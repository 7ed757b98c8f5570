"""From a plain filter to a transformable one, and on to the answer."""

import streamlit as st

from tfvis.errors import TfvisError
from ui import header, link
from views.tour import steps

model, _, text = header.with_text()
if not text.strip():
    raise TfvisError("Type a sentence above, and the tour will use it.")

titles = dict(enumerate(steps.STEPS, 1))
step = link.choice("step", titles, 1)
with st.container(horizontal=True, vertical_alignment="center"):
    st.segmented_control(
        "Step",
        list(titles),
        format_func=lambda number: f"{number}\\. {titles[number]}",
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **step.widget(),
    )
    if step.value < len(titles):
        st.button("Next", type="primary", on_click=link.update, args=({"step": step.value + 1},))
    else:
        st.button(
            "Explore this sentence", type="primary", on_click=link.show_sentence, args=(text,)
        )

steps.STEPS[titles[step.value]](model, text)
