"""The top row of a page: the text or a title, the model menu, and the model's card."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis import Model
from tfvis.cards import card
from tfvis.library import DEFAULT_MODEL, Library
from tfvis.serving import Serving
from tfvis.text import literal
from tfvis.web import wording
from ui import link

_PURPOSES = {
    DEFAULT_MODEL: "everyday sentiment, one layer",
    "sst2-tf-dcnn": "film reviews, two layers",
    "sst2-tf-mccnn": "film reviews, one layer",
    "sst2-tf-dcnn-paper": "the paper's TF-DCNN",
    "sst2-tf-mccnn-paper": "the paper's TF-MCCNN",
    "trec-tf-dcnn": "six kinds of question",
}


def row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


class Top(NamedTuple):
    model: Model
    library: Library
    text: str
    title: DeltaGenerator  # above a text box, or else beside the model menu
    row: DeltaGenerator
    below: DeltaGenerator  # with tighter gaps than the page's own


def draw(has_text: bool) -> None:
    """The entry script draws this row, so that it stays in place from page to page."""
    page = st.container(gap="xsmall")
    above = page.container(gap=None)
    with page, (line := row()):
        title, text = (above, _text_box()) if has_text else (st.container(gap=None), "")
        st.session_state.top = Top(*_model_menu(), text, title, line, page)


def top() -> Top:
    return st.session_state.top


def with_title(title: str, subtitle: str) -> tuple[Model, Library]:
    top().title.header(title, anchor=False)
    top().title.markdown(subtitle)
    return top()[:2]


def with_text() -> tuple[Model, Library, str]:
    return top()[:3]


def terms(*names: str, notes: Sequence[str] = ()) -> None:
    """Defines these terms in a caption."""
    defined = (f"**{name.capitalize()}:** {wording.TERMS[name]}." for name in names)
    st.caption(" ".join([*defined, *map(literal, notes)]))


def headline(text: str) -> None:
    """A finding in one sentence, which may quote a user's words."""
    st.markdown(f"**{literal(' '.join(text.split()))}**", anchors=False)


def _text_box() -> str:
    # A one-line box would drop a line break, and join the words on either side.
    text = link.parsed("text", lambda given: " ".join(given.splitlines()), wording.EXAMPLES[0])
    fits = link.fits(text.value)
    st.text_input(
        "Type a sentence" if fits else "Type a sentence (this text is too long for a link)",
        live="120ms",
        autocomplete="off",
        placeholder="Type a sentence, or paste a review",
        label_visibility="collapsed" if fits else "visible",
        **text.widget(link.type_text),
    )
    return text.value


def _model_menu() -> tuple[Model, Library]:
    library = Library(Serving.from_environment().folders)
    names = [name for name in _PURPOSES if name in library.names]
    chosen = link.choice("model", library.names, (names or library.names)[0])
    # A plain twin is listed only while a link names it.
    others = (name for name in library.names if name not in names)
    names += [name for name in others if name == chosen.value or not library.is_twin(name)]
    icon, widget = ":material/network_node:", chosen.widget()
    st.selectbox("Model", names, label_visibility="collapsed", icon=icon, width=250, **widget)
    model = library.open(chosen.value)
    about = st.popover("Card", icon=":material/info:", key="card", on_change="rerun")
    if about.open:
        about.markdown(f"#### {literal(model.name)}\n{card(model)}", anchors=False)
        uses = (f"- `{name}`: {use}" for name, use in _PURPOSES.items() if name in names)
        about.markdown("\n".join(["#### The models in the menu", *uses]), anchors=False)
    if library.problems:
        with st.popover(f"{len(library.problems)} damaged", icon=":material/warning:"):
            for problem in library.problems:
                st.warning(literal(problem))
    return model, library
