"""Pinned sentences, which stack in Figure 5."""

from collections.abc import Sequence

import streamlit as st

from tfvis.atlas.paper_choices import FIGURE_5_SENTENCES
from tfvis.checkpoint.contents import Checkpoint
from tfvis.errors import TfvisError
from tfvis.explain.filter_view import FilterView, filter_view
from tfvis.explain.reading import Reading
from ui import link

_LIMIT = 6
Row = tuple[Reading, FilterView]


def stack(reading: Reading, view: FilterView) -> list[Row]:
    """The current sentence and the pinned ones."""
    pinned = list(link.texts("pin", _LIMIT))
    rows = [] if reading.text in pinned else [(reading, view)]
    if not pinned:
        return rows
    same = link.switch("same")
    try:
        for text in pinned:
            if text == reading.text:
                rows.append((reading, view))
            else:
                other = Reading(reading.model, text, reading.offsets)
                index = view.filter if same.value else None
                rows.append((other, filter_view(other, view.layer, index)))
    except TfvisError as error:
        link.discard("pin", f"The link's pins are ignored. {error}")
        return [(reading, view)]
    return rows


def notes(model: Checkpoint, rows: Sequence[Row]) -> list[str]:
    if not any(reading.text in FIGURE_5_SENTENCES for reading, _ in rows):
        return []
    note = "The three sentences of Figure 5 in Xiao et al. (2018) are in SST's train split"
    seen = model.recipe.get("data", {}).get("dataset") == "sst2"
    return [note + (", so this model has seen them." if seen else ".")]


def controls(text: str, keep_filter: bool) -> None:
    pinned = list(link.texts("pin", _LIMIT))

    def button(label: str, icon: str, changes: dict[str, object], full: bool = False) -> None:
        st.button(
            label,
            icon=f":material/{icon}:",
            type="tertiary",
            disabled=full,
            help=f"Up to {_LIMIT} can be pinned." if full else None,
            on_click=link.update,
            args=(changes,),
        )

    if text in pinned:
        button("Unpin", "keep_off", {"pin": [other for other in pinned if other != text]})
    else:
        same = {"same": True} if keep_filter and not pinned else {}
        button("Pin to compare", "keep", {"pin": [*pinned, text], **same}, len(pinned) == _LIMIT)
    if pinned:
        button("Clear pins", "close", {"pin": None, "same": None})
        st.toggle("One filter for all", **link.switch("same").widget())
    preset = {"text": FIGURE_5_SENTENCES[0], "layer": None, "same": None, "rank": None}
    button("The paper's Figure 5", "article", {**preset, "pin": list(FIGURE_5_SENTENCES)})
