"""The one description of what the Sentence page shows.

It is read from the link, and the headings, the pictures and the downloads are all made from it.
Nothing is drawn here, so that the chart can reach the browser before its controls.
"""

from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from tfvis import Model, TfvisError, Trace
from tfvis.corpus.atlas import FIGURE_5_SENTENCES
from tfvis.explain.views import (
    RANKS,
    FilterView,
    Firing,
    caption_of,
    filter_line,
    lead_firing,
    top_view,
)
from ui import link

TOP = -1  # in the place of a filter: follow the head of the ranked list as the text changes
THE_OTHERS = ""  # in the place of a class to compare with
MOST_PINS = 9
_READERS = 4
_OFFSETS: dict[tuple[bool, bool], Any] = {
    (True, True): "all",
    (False, True): "static",
    (True, False): "dynamic",
    (False, False): "none",
}
_ANOTHER_FILTER = ("model", "layer", "filter")
_OTHER_REASONS = (*_ANOTHER_FILTER, "text", "rank", "dynamic", "static", "against")


@dataclass(frozen=True)
class Row:
    """One sentence of Figure 5."""

    trace: Trace
    shown: FilterView


class View:
    """A model, a text, the switches, a filter, the class compared, and any pinned sentences."""

    reason: int | None  # the one whose filter is shown, counted from 0
    readers: list[Firing]  # if that filter is a deeper one: those that read the words for it

    def __init__(self, model: Model, text: str) -> None:
        self.model, self.text = model, text
        self.dynamic, self.static = link.switch("dynamic", True), link.switch("static", True)
        self._offsets = _OFFSETS[self.dynamic.value, self.static.value]
        if not model.has_offsets:
            self._offsets = "all"
        self.can_compare = len(model.labels) > 2 and not model.network.config.neutral
        classes = [THE_OTHERS, *(model.labels if self.can_compare else ())]
        self.against = link.choice("against", classes, THE_OTHERS, ["model"])
        self.unmuted = self._trace(text)
        self._read_pins()
        layer, index, position = self._read_filter()
        self.mute = link.switch("mute", outdated_by=(*_ANOTHER_FILTER, "rank", "reason"))
        self._muted = [(layer, index)] if self.mute.value else []
        self.trace = self._trace(text, self._muted) if self._muted else self.unmuted
        self.shown = self.trace.view(layer, index, position)
        self.account, self.rows = self.trace.account(), self._rows()
        if self._muted:  # A filter that is off is named, so that no other can take its place.
            self.is_picked, self.reason, self.reader, self.readers = True, None, 0, []
            is_peak = position == self.unmuted.peaks(layer).position[index]
            place = self.filter | {"position": None if is_peak else position}
            link.settle({"reason": None, "reader": None, **place})
        if self.against.value and self.trace.rival != self.against.value:
            self.against = link.Setting("against", THE_OTHERS)
            link.settle({"against": None})

    @property
    def filter(self) -> dict[str, object]:
        """The settings that keep this filter in view, whatever else changes."""
        return {"layer": self.shown.layer, "filter": self.shown.filter}

    @property
    def views(self) -> list[FilterView]:
        return [row.shown for row in self.rows.values()]

    @property
    def lines(self) -> list[str]:
        lines = [filter_line(row.trace, row.shown) for row in self.rows.values()]
        if len(lines) == 1:
            is_quiet = not (self.is_picked or self.account.reasons)
            return [f"No word counts for much here. {lines[0]}"] if is_quiet else lines
        return [f"({a}) {line}" for a, line in zip(ascii_lowercase, lines, strict=False)]

    @property
    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(note for shown in self.views for note in shown.notes))
        if not self.model.network.pools and any(shown.has_other_peaks for shown in self.views):
            notes.insert(0, "Only a filter's highest peak counts towards the answer.")
        if any(text in FIGURE_5_SENTENCES for text in self.rows):
            note = "The three sentences of Figure 5 in Xiao et al. (2018) are in SST's train split"
            seen = self.model.recipe.get("data", {}).get("dataset") == "sst2"
            notes.append(note + (", so this model has seen them." if seen else "."))
        return notes

    @property
    def caption(self) -> list[str]:
        """What every download of the current sentence says."""
        return caption_of(self.trace)

    @property
    def figure_caption(self) -> list[str]:
        if len(self.rows) == 1:
            return [*self.lines, *self.caption, f"The layer is {self.shown.layer}.", *self.notes]
        whole = f"{self.model.name}, {self.shown.layer}, {self.shown.switches}."
        if self.against.value:
            whole += f" Each other answer is compared with {self.against.value}."
        return [*self.lines, whole, *self.notes]

    def switch(self, name: str, value: bool) -> None:
        """A filter that was picked stays, so that before and after can be compared."""
        kept = self.filter | {"mute": self.mute.value} if self.is_picked else {}
        link.update({name: value, **kept})

    def turn_off(self, value: bool) -> None:
        link.update({**self.filter, "position": self.shown.position, "mute": value})

    def pick_reason(self, number: int) -> None:
        if not self._muted:
            link.update({"layer": None, "filter": None, "reason": number + 1})
        else:  # These reasons are not the ones that a link's numbers count.
            firing = lead_firing(self.trace.shown_reasons[number])
            link.update(
                {"layer": firing.layer, "filter": firing.filter, "position": firing.position}
            )

    def pick_cell(self, cell: dict[str, Any]) -> None:
        """A click on another row brings it into the box, and pins the text that was there."""
        texts = list(self.rows)
        if cell["row"] >= len(texts):  # the second half of a double click, on a row that has gone
            return
        text, changes = texts[cell["row"]], {"position": cell["position"]}
        if text != self.text:
            if len(texts) > MOST_PINS:
                texts.remove(text)
            changes |= {"pin": texts, "text": text}
            if self.is_picked:  # Each row keeps the filter that it was drawn with.
                index = self.rows[text].shown.filter
                stays_off = self.mute.value and index == self.shown.filter
                changes |= self.filter | {"filter": index, "mute": stays_off}
        link.update(changes)

    def _trace(self, text: str, mute: list[tuple[str, int]] | None = None) -> Trace:
        """An answer cannot be compared with itself, so then it is compared with the others."""
        trace, against = self.model.trace(text, self._offsets, mute or ()), self.against.value
        if against and against != trace.labels[trace.predicted]:
            return trace.towards(versus=against)
        return trace

    def _read_pins(self) -> None:
        try:
            self.pins = {text: self._trace(text) for text in link.texts("pin", MOST_PINS)}
        except TfvisError as error:
            link.discard("pin", f"The link's pins are ignored. {error}")
            self.pins = {}
        self.same = link.switch("same") if self.pins else link.Setting("same", False)

    def _read_filter(self) -> tuple[str, int, int]:
        """The one behind a picked reason, else one chosen by number, else the top-ranked one."""
        trace = self.unmuted
        layer = link.choice("layer", trace.layers, trace.first_layer, ["model"]).value
        self.rank = link.choice("rank", RANKS, RANKS[0])
        filters = [TOP, *range(trace.layer(layer).filters)]
        index = link.choice("filter", filters, TOP, ["model", "layer", "rank"]).value
        firing, start = self._read_reason(), None
        self.is_picked = firing is not None or index != TOP
        if firing:
            layer, index, start = firing.layer, firing.filter, firing.position
        elif index == TOP and self.same.value:  # The first pin chooses, so typing changes nothing.
            index, _ = top_view(next(iter(self.pins.values())), layer, self.rank.value)
        elif index == TOP:
            index, start = top_view(trace, layer, self.rank.value)
            if self.rank.value == RANKS[0] and trace.shown_reasons:
                self.reason = 0
        if start is None:
            start = int(trace.peaks(layer).position[index])
        self.positions = trace.activations(layer, index)[0].tolist()
        outdated_by = (*_OTHER_REASONS, "reason", "reader")
        self.position = link.choice("position", self.positions, start, outdated_by)
        return layer, index, self.position.value

    def _read_reason(self) -> Firing | None:
        """A link counts reasons and their readers from 1."""
        trace, reasons = self.unmuted, self.unmuted.shown_reasons
        number = link.choice("reason", range(len(reasons) + 1), 0, _OTHER_REASONS).value
        self.reason = number - 1 if number else None
        self.readers = []
        firing = lead_firing(reasons[number - 1]) if number else None
        if firing and not trace.layer(firing.layer).reads_words:
            self.readers = trace.readers_of(reasons[number - 1])[:_READERS]
        numbers = range(len(self.readers) + 1)
        self.reader = link.choice("reader", numbers, 0, (*_OTHER_REASONS, "reason")).value
        return self.readers[self.reader - 1] if self.reader else firing

    def _rows(self) -> dict[str, Row]:
        """The current sentence comes first, unless it is one of the pins."""
        layer, own = self.shown.layer, Row(self.trace, self.shown)
        rows = {} if self.text in self.pins else {self.text: own}
        for text, unmuted in self.pins.items():
            index, position = self.shown.filter, None
            if not self.same.value:
                index, position = top_view(unmuted, layer, self.rank.value)
            trace = self._trace(text, self._muted) if self._muted else unmuted
            rows[text] = (
                own if text == self.text else Row(trace, trace.view(layer, index, position))
            )
        return rows
