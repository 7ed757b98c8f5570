"""The model picker, and the chosen model's card."""

import streamlit as st

from tfvis import Model
from tfvis.cards import card
from tfvis.library import DEFAULT_MODEL, Library
from tfvis.serving import Serving
from tfvis.text import literal
from ui import link

_PURPOSES = {
    "sentiment-tf-mccnn": "sentiment; start here",
    "sst2-tf-dcnn": "film reviews, two layers",
    "sst2-tf-mccnn": "film reviews, one layer",
    "sst2-tf-dcnn-paper": "as in the paper",
    "trec-tf-dcnn": "six kinds of question",
}


def model_picker() -> tuple[Model, Library]:
    library = _library()
    options = _options(library)
    name = link.choice("model", options, DEFAULT_MODEL)
    st.selectbox("Model", options, format_func=options.__getitem__, width=340, **name.widget())
    model = library.open(name.value)
    about = st.popover("Card", icon=":material/info:", key="card", on_change="rerun")
    if about.open:
        about.markdown(f"#### {literal(model.name)}\n{card(model)}")
    if library.problems:
        with st.popover(f"{len(library.problems)} damaged", icon=":material/warning:"):
            for problem in library.problems:
                st.warning(literal(problem))
    return model, library


def _library() -> Library:
    """The folders are listed again on every run but a keystroke's."""
    if "library" not in st.session_state or not link.only_changed("text"):
        st.session_state.library = Library(Serving.from_environment().shelves)
    library: Library = st.session_state.library
    return library


def _options(library: Library) -> dict[str, str]:
    """Each model's line in the picker: the shipped ones first, and the twins last."""
    if st.session_state.get("model_options", {}).keys() != set(library.names):
        twins = [name for name in library.names if library.is_twin(name)]
        others = [name for name in library.names if name not in twins]
        options = {name: f"{name} · {use}" for name, use in _PURPOSES.items() if name in others}
        options |= {name: f"{name} · added here" for name in others if name not in options}
        options |= {name: f"Plain twin, to compare: {name}" for name in twins}
        st.session_state.model_options = options
    return dict(st.session_state.model_options)
