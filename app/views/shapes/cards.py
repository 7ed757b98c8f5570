"""A small card for each filter: its class, its shape and the words that it reads."""

from html import escape
from pathlib import Path

import streamlit as st

from tfvis import Model
from tfvis.charts import class_colour
from tfvis.corpus.atlas import AtlasEntry, shape_svgs, words_of
from ui import link

KEY = (
    "○&nbsp;a tap's regular place &emsp; :blue[●]&nbsp;where a static tap reads &emsp; "
    ":blue[▮]&nbsp;where dynamic taps go &emsp; The number is its mean effect."
)
_STYLE, _SCRIPT = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".css", ".js"))


def draw(model: Model, layer: str, entries: dict[int, AtlasEntry | None], chosen: int) -> None:
    def picked() -> None:
        link.update({"filter": (st.session_state.cards.picked or {}).get("filter")})

    shapes = shape_svgs(model, layer)
    html = "".join(
        _card(model, index, entry, shapes.get(index, ""), index == chosen)
        for index, entry in entries.items()
    )
    component = st.components.v2.component(
        "cards", html='<section aria-label="Filters"></section>', css=_STYLE, js=_SCRIPT
    )
    component(key="cards", data={"html": html}, on_picked_change=picked)


def _card(model: Model, index: int, entry: AtlasEntry | None, shape: str, is_chosen: bool) -> str:
    def colour(label: str | None) -> str:
        return f'style="--class:{class_colour(model.labels, label or "")}"'

    side, words, favours = "", "", entry.favours if entry else None
    if entry:
        effect = "" if entry.effect is None else f"{entry.effect:.2f}"
        side = f"{favours or ''} {effect}" if entry.fires else "never fires"
        # A filter that feeds another layer may push one way in some texts, and back in others.
        towards = {pattern.words: pattern.towards for pattern in entry.typical}
        words = " ".join(
            f"<span {colour(towards.get(each) or favours)}>{escape(each)}</span>"
            for each in words_of(entry)
        )
    return (
        f'<button value="{index}" tabindex="-1" aria-pressed="{str(is_chosen).lower()}" '
        f'class="{"minor" if entry and not entry.matters else ""}" {colour(favours)}>'
        f'<span class="top"><b>Filter {index}</b> <bdi>{escape(side)}</bdi></span>{shape}'
        f'<span class="words" dir="auto">{words}</span></button>'
    )
