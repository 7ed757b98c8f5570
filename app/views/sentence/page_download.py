"""The offer of the model as one HTML file, which opens on the current sentence."""

import streamlit as st

from tfvis import Model
from tfvis.library import Library
from tfvis.text import literal


def offer_page(model: Model, library: Library, text: str) -> None:
    menu = st.popover(
        "Download a live page",
        icon=":material/download:",
        type="tertiary",
        key="save_page",
        on_change="rerun",
    )
    if not menu.open:
        return
    from tfvis import web

    with menu.container(width=380):
        if problem := web.why_not_exportable(model):
            st.info(literal(problem))
            return
        st.markdown(
            "One HTML file that runs this model in any browser, with no server and no network. "
            "It has this view, the tour, negation and the filters. Send it to a class, or put it "
            "on a course site."
        )
        own_words, opening = False, text
        if web.is_from_a_file(model):
            own_words = st.checkbox("Include the words from my file", key=f"own_{model.name}")
            notice = st.warning if own_words else st.info
            notice(literal(web.what_a_page_holds(model, own_words)))
            if not (own_words or web.may_be_quoted(text, model)):
                opening = ""
        st.caption(
            "It opens on this sentence."
            if opening
            else "It opens on an example, since this sentence may be private."
        )

        def content() -> str:
            twin = library.twin_of(model)
            return web.live_page(model, library.open(twin) if twin else None, opening, own_words)

        st.download_button("HTML", content, f"{model.name}.html", "text/html", on_click="ignore")
