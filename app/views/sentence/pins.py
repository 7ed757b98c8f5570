"""The buttons that pin sentences, which then stack in Figure 5."""

from string import ascii_lowercase

import streamlit as st

from tfvis.corpus.atlas import FIGURE_5_SENTENCES
from tfvis.text import literal
from ui import header, link
from views.sentence.view import MOST_PINS, View


def draw_pins(view: View) -> None:
    pinned = list(view.pins)
    if view.text not in pinned:
        # A filter that was picked is the one to compare.
        same = view.filter | {"same": True, "mute": view.mute.value}
        _button(
            "Pin to compare",
            "keep",
            [*pinned, view.text],
            same if view.is_picked and not pinned else {},
        )
    for letter, text in zip(ascii_lowercase, view.rows, strict=False):
        if text in pinned:
            others = [other for other in pinned if other != text]
            _button(f"Unpin ({letter}) {literal(text[:16])}", "keep_off", others, {})
    if len(pinned) > 1:
        _button("Clear pins", "close", [], {"same": None})
    if pinned:
        st.toggle("One filter for all", **view.same.widget())
    if not set(FIGURE_5_SENTENCES) <= set(pinned):
        settings: dict[str, object] = {"layer": None, "same": None, "rank": "activation"}
        if view.text == header.EXAMPLE:
            settings["text"] = FIGURE_5_SENTENCES[0]
        with_paper = list(dict.fromkeys([*pinned, *FIGURE_5_SENTENCES]))
        _button("The paper's Figure 5", "article", with_paper, settings)


def _button(label: str, icon: str, pins: list[str], settings: dict[str, object]) -> None:
    full = len(pins) > MOST_PINS
    st.button(
        label,
        icon=f":material/{icon}:",
        type="tertiary",
        disabled=full,
        help=f"Up to {MOST_PINS} can be pinned." if full else None,
        on_click=link.update,
        args=({"pin": pins or None, **settings},),
    )
