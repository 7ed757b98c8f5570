"""The offer of the model as one HTML file, which opens on the current sentence."""

from tfvis import Model, web
from tfvis.library import Library
from tfvis.text import literal
from ui.downloads import Downloads


def offer_page(menu: Downloads, model: Model, library: Library, text: str) -> None:
    section = menu.section("A live page")
    if problem := web.why_not_exportable(model):
        section.caption(literal(problem))
        return
    section.caption("One file that runs this model in any browser, with no server or network.")
    own_words = False
    if is_private := bool(web.what_a_page_holds(model)):
        own_words = section.checkbox("Include the words from my file", key=f"own_{model.name}")
        section.caption(literal(web.what_a_page_holds(model, own_words)))

    def content() -> str:
        twin = library.twin_of(model)
        opening = None if is_private and not own_words else text  # It may be one of their rows.
        return web.live_page(model, library.open(twin) if twin else None, opening, own_words)

    name = f"{model.name}.html"
    section.download_button(
        "HTML", content, name, "text/html", key=f"save_{name}", on_click="ignore"
    )
