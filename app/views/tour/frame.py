"""The tour runs in the browser, in a frame, and the app keeps its settings in the link."""

from functools import lru_cache
from pathlib import Path

import streamlit as st

from tfvis import Model, web
from tfvis.serving import Serving
from ui import link

STEPS = range(1, 8)
# The link's names for the tour's settings. On the Sentence page, `filter` means another choice.
_SETTINGS = {name: name for name in ("edges", "slide", "dilation", "tap", "drag", "at", "pointer")}
_SETTINGS["follow"] = "filter"
_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def show_tour(model: Model, text: str, step: int) -> None:
    state = st.session_state
    # A browser gets the whole vocabulary, so one on another machine gets none of a user's words.
    page = _page(model, Serving.from_environment().is_private(st.get_option("server.address")))
    settings = {"text": text, "step": str(step)}
    for name, own in _SETTINGS.items():
        outdated_by = ["model"] if name in ("follow", "edges", "dilation") else ["model", "text"]
        settings[own] = link.text(name, "", outdated_by).value

    def keep() -> None:
        given = state.tour.changed or {}
        typed = str(given.get("text", text))
        if given.get("view") == "sentence":
            link.show_sentence(typed)
            return
        changes: dict[str, object] = {} if typed == text else {"text": typed}
        names = _SETTINGS | {"step": "step"}
        link.update(changes | {name: given.get(own) or None for name, own in names.items()})

    # The page is megabytes long, so it goes to a tab once, and again only if the tab asks.
    version = str(hash(page))
    data = {"version": version, "settings": settings}
    if state.get("tour_sent") != version:
        data["page"], state.tour_sent = page, version
    component = st.components.v2.component(
        "tour",
        html='<iframe title="The tour" sandbox="allow-scripts"></iframe>',
        css="iframe { display: block; width: 100%; height: 560px; border: 0 }",
        js=_SCRIPT,
    )
    component(
        key="tour",
        data=data,
        on_changed_change=keep,
        on_lacking_change=lambda: state.pop("tour_sent", None),
    )


@lru_cache(maxsize=2)
def _page(model: Model, own_words: bool) -> str:
    return web.tour_page(model, own_words)
