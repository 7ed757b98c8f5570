"""How it works: the live page's tour in a frame or, for a DCNN, a picture of its layers."""

from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from tfvis import Model, TfvisError, web
from tfvis.charts import network_numbers, network_spec
from tfvis.library import DEFAULT_MODEL
from tfvis.serving import Serving
from tfvis.text import literal
from ui import figure, header, link
from ui.downloads import Downloads

# The frame's names for the link's settings. On the Sentence page, `filter` is another choice.
_SETTINGS = {"filter": "follow"} | {name: name for name in ("step", "slide", "drag", "start")}
_STYLE = """iframe { display: block; width: 100%; height: 560px; border: 0; transition: color 1ms;
color: var(--st-text-color); background: var(--st-background-color) }"""


@st.cache_resource(max_entries=2, hash_funcs={Model: id}, show_spinner=False)
def page_of(model: Model, own_words: bool) -> tuple[Model, str]:
    """It keeps the model too, so that no other can take its id."""
    return model, web.tour_page(model, own_words)


def show_tour(model: Model, text: str) -> None:
    state, settings = st.session_state, {"text": text}
    for own, name in _SETTINGS.items():
        outdated_by = () if name == "step" else ("model", "text")
        settings[own] = link.text(name, "", outdated_by).value

    def keep() -> None:
        given = dict(parse_qsl(state.tour.changed or ""))
        if given.get("view") == "sentence":
            link.show_sentence(text)
        link.update({name: given.get(own) for own, name in _SETTINGS.items()})
        state.tour_reported = {"text": text} | {own: given.get(own, "") for own in _SETTINGS}

    # A browser gets the whole vocabulary, so one on another machine gets none of a user's words.
    _, page = page_of(model, Serving.from_environment().is_private(st.get_option("server.address")))
    is_echo = state.pop("tour_reported", None) == settings
    data = {"version": str(hash(page)), "settings": urlencode(settings), "isEcho": is_echo}
    # The page is megabytes long, so it goes to a tab once, and again only if the tab asks.
    if state.get("tour_sent") != data["version"]:
        data["page"], state.tour_sent = page, data["version"]
    html = '<iframe title="The tour" sandbox="allow-scripts"></iframe>'
    script = Path(__file__).with_name("frame.js").read_text("utf-8")
    frame = st.components.v2.component("tour", html=html, css=_STYLE, js=script)
    frame(key="tour", data=data, on_changed_change=keep, on_lacking_change=forget_page)


def forget_page() -> None:
    st.session_state.pop("tour_sent", None)


def show_layers(model: Model, text: str) -> None:
    view = model.trace(text).network()
    spec, (picture, notes) = network_spec(view), st.columns([7, 3], gap="medium")
    with picture:
        header.headline("From the words to the answer. Click a box to see where its filter reads.")
        figure.draw(spec, "network", lambda firing: link.show_sentence(text, **firing))
    with notes:
        for name, _, note in (each.partition(": ") for each in view.notes):
            st.markdown(f"**{literal(name)}**: {literal(note)}")
        label, changes = f"Take one filter apart, in {DEFAULT_MODEL}", {"model": DEFAULT_MODEL}
        st.button(label, on_click=link.update, args=(changes,))
        Downloads().chart("The network", "network", spec, view.notes, network_numbers(view))


model, _, text = header.with_text()
if not text.strip():
    raise TfvisError("Type a sentence above, and the tour will use it.")
(show_layers if web.why_not_exportable(model) else show_tour)(model, text)
