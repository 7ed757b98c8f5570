"""The offer of the model as one HTML file, which opens on the current sentence."""

import streamlit as st

from tfvis.library import Library
from tfvis.model import Model
from tfvis.networks.checkpoint.shelf import shipped
from tfvis.text.markdown import literal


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
    from tfvis.web.document import WHAT_IT_HOLDS, page_html, why_not_exportable

    def content() -> str:
        twin = library.twin_of(model)
        return page_html(model, library.open(twin) if twin else None, text)

    with menu.container(width=380):
        if problem := why_not_exportable(model):
            st.info(literal(problem))
            return
        st.markdown(
            "One HTML file that runs this model in any browser, with no server and no network. "
            "It opens on this sentence. Send it to a class, or put it on a course site."
        )
        if model.name not in shipped():
            st.warning(WHAT_IT_HOLDS)
        name = f"{model.name}.html"
        st.download_button("HTML", content, name, "text/html", on_click="ignore")
