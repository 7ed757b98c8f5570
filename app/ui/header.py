"""The top row of every page: the text or a title, the model, and its card."""

import streamlit as st

from tfvis.api.library import Library
from tfvis.cards.card import card
from tfvis.checkpoint.contents import Checkpoint
from tfvis.checkpoint.shelf import DEFAULT_MODEL
from tfvis.serving import Serving
from tfvis.text.markdown import literal
from tfvis.text.tokens import MAX_TOKENS
from ui import link

EXAMPLE = "The characters are not, for one moment, boring."


def row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def with_title(title: str, subtitle: str) -> tuple[Checkpoint, Library]:
    with row():
        st.markdown(f"#### {title}\n{subtitle}", width="stretch", anchors=False)
        return model_picker()


def with_text() -> tuple[Checkpoint, Library, str]:
    text = link.text("text", EXAMPLE)
    with row():
        st.text_input("Type a sentence", live="120ms", autocomplete="off", **text.widget())
        paste = st.popover("Long text", icon=":material/notes:", key="paste", on_change="rerun")
        if paste.open:
            with paste.form("long_text", border=False):
                label = f"Paste up to {MAX_TOKENS:,} tokens"
                st.text_area(label, text.value, height=220, width=480, key="pasted")
                st.form_submit_button("Show it", type="primary", on_click=_use_pasted)
        model, library = model_picker()
    return model, library, text.value


def model_picker() -> tuple[Checkpoint, Library]:
    library = Library(Serving.from_environment().shelves)
    name = link.choice("model", library.names, DEFAULT_MODEL)
    st.selectbox("Model", library.names, width=200, **name.widget())
    model = library.open(name.value)
    about = st.popover("Card", icon=":material/info:", key="card", on_change="rerun")
    if about.open:
        about.markdown(f"#### {literal(model.name)}\n{card(model)}")
    if library.problems:
        with st.popover(f"{len(library.problems)} damaged", icon=":material/warning:"):
            for problem in library.problems:
                st.warning(literal(problem))
    return model, library


def headline(text: str) -> None:
    st.container(key="headline").text(text)


def _use_pasted() -> None:
    link.update({"text": st.session_state.pasted})
    st.session_state.paste = False
