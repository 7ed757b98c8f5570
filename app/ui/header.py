"""The top row of every page: the text or a title, the model, and its card."""

import streamlit as st

from tfvis import Model
from tfvis.library import Library
from tfvis.text import MAX_TOKENS
from ui import link
from ui.picker import model_picker as model_picker

EXAMPLE = "The characters are not, for one moment, boring."


def row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def with_title(title: str, subtitle: str) -> tuple[Model, Library]:
    with row():
        st.markdown(f"#### {title}\n{subtitle}", width="stretch", anchors=False)
        return model_picker()


def with_text() -> tuple[Model, Library, str]:
    text = link.text("text", EXAMPLE)
    with row():
        st.text_input("Type a sentence", live="120ms", autocomplete="off", **text.widget())
        _long_text(text.value)
        model, library = model_picker()
    return model, library, text.value


def headline(text: str) -> None:
    st.container(key="headline").text(text)


def _long_text(current: str) -> None:
    paste = st.popover("Long text", icon=":material/notes:", key="paste", on_change="rerun")
    if not paste.open:
        return
    draft = f"draft_{hash(current)}"  # kept until the text itself changes

    def use_draft() -> None:
        link.update({"text": st.session_state[draft]})
        st.session_state.paste = False

    label = f"Paste up to {MAX_TOKENS:,} tokens"
    paste.text_area(label, current, height=220, width=480, key=draft, persist_state="session")
    paste.button("Show it", type="primary", on_click=use_draft)
