"""How it works: the live page's tour, on the app's model and sentence."""

import streamlit as st

from tfvis import TfvisError, web
from tfvis.library import DEFAULT_MODEL
from tfvis.text import literal
from ui import header, link
from views.tour.frame import STEPS, show_tour

model, _, text = header.with_text()
step = link.choice("step", STEPS, 1)
if web.why_not_exportable(model):
    st.info(
        f"The tour follows a network with one layer of filters, an MCCNN. {literal(model.name)} "
        "is a DCNN, which has two. The Sentence page shows both of its layers."
    )
    to_default = {"model": DEFAULT_MODEL}
    label = f"Take the tour with {DEFAULT_MODEL}"
    st.button(label, type="primary", on_click=link.update, args=(to_default,))
elif not text.strip():
    raise TfvisError("Type a sentence above, and the tour will use it.")
else:
    show_tour(model, text, step.value)
