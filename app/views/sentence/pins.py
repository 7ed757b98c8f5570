"""Pinned sentences, which stack in Figure 5."""

from string import ascii_lowercase
from typing import Any

import streamlit as st

from tfvis.corpus.atlas.paper_choices import FIGURE_5_SENTENCES
from tfvis.errors import TfvisError
from tfvis.explain.trace import Trace
from tfvis.explain.views.filter_view import filter_view
from tfvis.explain.views.lines import filter_line
from tfvis.model import Model
from tfvis.text.markdown import literal
from ui import header, link
from views.sentence.choice import Choice

_LIMIT = 9


class Pins:
    def __init__(self, model: Model, current: Trace) -> None:
        self._model, self._text = model, current.typed.text
        try:
            self._traces = {
                text: model.trace(text, offsets=current.change.offsets)
                for text in link.texts("pin", _LIMIT)
            }
        except TfvisError as error:
            link.discard("pin", f"The link's pins are ignored. {error}")
            self._traces = {}
        self._same = link.switch("same") if self._traces else link.Setting("same", False)
        # With one filter for all, the first pin chooses it, so that typing does not change it.
        self.ranked_on = next(iter(self._traces.values())) if self._same.value else current

    def stack(self, choice: Choice) -> None:
        """Lines up the current sentence and the pinned ones."""
        self._choice, view = choice, choice.view
        rows = {} if self._text in self._traces else {self._text: (choice.trace, view)}
        for text, trace in self._traces.items():
            if text == self._text:
                rows[text] = (choice.trace, view)
            else:
                other = trace.changed(mute=choice.trace.change.mute)
                index = view.filter if self._same.value else None
                rows[text] = (other, filter_view(other, view.layer, index))
        self._rows = rows
        self.views = [each for _, each in rows.values()]

    def lines(self) -> str:
        lines = [filter_line(*row) for row in self._rows.values()]
        if len(lines) == 1:
            return lines[0]
        return "\n".join(f"({a}) {line}" for a, line in zip(ascii_lowercase, lines, strict=False))

    def notes(self) -> list[str]:
        if not any(text in FIGURE_5_SENTENCES for text in self._rows):
            return []
        note = "The three sentences of Figure 5 in Xiao et al. (2018) are in SST's train split"
        seen = self._model.recipe.get("data", {}).get("dataset") == "sst2"
        return [note + (", so this model has seen them." if seen else ".")]

    def pick_cell(self, cell: dict[str, Any]) -> None:
        """A click on another row brings it into the box, and pins the text that was there."""
        text = list(self._rows)[cell["row"]]
        if text == self._text:
            link.update({"position": cell["position"]})
        else:
            link.update({"pin": list(self._rows), "text": text, "position": cell["position"]})

    def draw_controls(self) -> None:
        pinned = list(self._traces)
        if self._text not in pinned:
            # A filter that was chosen by hand is the one to compare.
            keep = self._choice.by_hand and not pinned
            same = self._choice.in_view() | {"same": True} if keep else {}
            self._button("Pin to compare", "keep", [*pinned, self._text], same)
        for letter, text in zip(ascii_lowercase, self._rows, strict=False):
            if text in pinned:
                others = [other for other in pinned if other != text]
                self._button(f"Unpin ({letter}) {literal(text[:16])}", "keep_off", others, {})
        if len(pinned) > 1:
            self._button("Clear pins", "close", [], {"same": None})
        if pinned:
            st.toggle("One filter for all", **self._same.widget())
        if not set(FIGURE_5_SENTENCES) <= set(pinned):
            stock = {"text": FIGURE_5_SENTENCES[0]} if self._text == header.EXAMPLE else {}
            with_paper = list(dict.fromkeys([*pinned, *FIGURE_5_SENTENCES]))
            settings = stock | {"layer": None, "same": None, "rank": None}
            self._button("The paper's Figure 5", "article", with_paper, settings)

    def _button(self, label: str, icon: str, pins: list[str], settings: dict[str, Any]) -> None:
        full = len(pins) > _LIMIT
        st.button(
            label,
            icon=f":material/{icon}:",
            type="tertiary",
            disabled=full,
            help=f"Up to {_LIMIT} can be pinned." if full else None,
            on_click=link.update,
            args=({"pin": pins or None, **settings},),
        )
