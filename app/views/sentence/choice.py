"""Which filter the Sentence page draws, and what is switched off.

Settings are read apart from being drawn, so that the chart reaches the browser before its controls.
"""

import streamlit as st

from tfvis.explain.firings import Firing
from tfvis.explain.trace import Trace
from tfvis.explain.views.filter_view import filter_view
from tfvis.explain.views.filters import rank_filters, top_filter
from tfvis.model import Model
from tfvis.nn.sampling import Offsets
from tfvis.text.markdown import literal
from ui import link

_TOP = -1  # follow the head of the ranked list as the text changes
_READERS = 4
_RANKS = ("activation", "effect")
_OFFSETS: dict[tuple[bool, bool], Offsets] = {
    (True, True): "all",
    (False, True): "static",
    (True, False): "dynamic",
    (False, False): "none",
}
_ANOTHER_VIEW = ("model", "text", "layer", "filter", "rank", "dynamic", "static")


class Switches:
    """Which offsets stay on."""

    def __init__(self, model: Model) -> None:
        self._dynamic, self._static = link.switch("dynamic", True), link.switch("static", True)
        self._moves = model.network.config.has_offsets
        self.offsets: Offsets = "all"
        if self._moves:
            self.offsets = _OFFSETS[self._dynamic.value, self._static.value]

    def draw(self) -> None:
        if not self._moves:
            st.caption("A plain model: no tap moves.", width="content")
            return
        dynamic, static = "depend on the text", "are the same for every text"
        st.toggle("Dynamic offsets", help=f"Moves that {dynamic}.", **self._dynamic.widget())
        st.toggle("Static offsets", help=f"Moves that {static}.", **self._static.widget())


class Choice:
    """The filter behind a picked reason, else one chosen by hand, else the top-ranked one."""

    def __init__(self, trace: Trace, ranked_on: Trace) -> None:
        """`ranked_on` is the text whose top-ranked filter is the default."""
        self._unmuted = trace
        self._layer = link.choice("layer", trace.record.convs, trace.first_layer, ["model"])
        self._rank = link.choice("rank", _RANKS, "activation")
        self._mute = link.switch("mute")
        filters = range(trace.layer(self._layer.value).filters)
        self._filter = link.choice("filter", [_TOP, *filters], _TOP, ["model", "layer"])

        firing = self._picked_firing()
        self.by_hand = firing is not None or self._filter.value != _TOP
        layer, index = self._layer.value, self._filter.value
        if firing:
            layer, index = firing.layer, firing.filter
        elif index == _TOP:
            index = top_filter(ranked_on, layer, self._rank.value)
        self._positions = trace.activations(layer, index)[0].tolist()
        start = firing.position if firing else int(trace.peaks(layer).position[index])
        outdated_by = (*_ANOTHER_VIEW, "reason", "reader")
        self._position = link.choice("position", self._positions, start, outdated_by)

        self.trace = trace.changed(mute={(layer, index)}) if self._mute.value else trace
        self.view = filter_view(self.trace, layer, index, self._position.value)

    @property
    def reason(self) -> int | None:
        """The picked one, counted from 0."""
        return self._reason - 1 if self._reason and not self._mute.value else None

    def pick_reason(self, number: int) -> None:
        if self._mute.value:  # these reasons are not the ones that a link's numbers count
            self.pick_firing(self.trace.shown_reasons[number].firings[0])
        else:
            link.update({"layer": None, "filter": None, "reason": number + 1})

    def pick_firing(self, firing: Firing) -> None:
        place = {"layer": firing.layer, "filter": firing.filter, "position": firing.position}
        link.update({"mute": None, **place})

    def in_view(self) -> dict[str, object]:
        """The settings that keep this filter in view, whatever is typed next."""
        return {"layer": self.view.layer, "filter": self.view.filter}

    def draw_readers(self) -> None:
        """A deeper filter reads no word itself, so offer the filters that read them for it."""
        if not self._readers:
            return
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            layer = self._readers[0].layer
            st.caption(f"This reason's words were first read in {layer}, by", width="content")
            for number, reader in enumerate(self._readers, 1):
                read = filter_view(self._unmuted, layer, reader.filter, reader.position).pattern
                st.button(
                    f"filter {reader.filter}: {literal(read[:40])}",
                    key=f"reader_{number}",
                    type="primary" if number == self._reader else "secondary",
                    size="small",
                    on_click=link.update,
                    args=({"reader": number},),
                )

    def draw(self) -> None:
        layers = list(self._unmuted.record.convs)
        if len(layers) > 1:
            shown = link.Setting("layer", self.view.layer)
            st.segmented_control("Layer", layers, required=True, **shown.widget())
        st.segmented_control(
            "Rank filters by",
            _RANKS,
            required=True,
            help="A filter's effect is its part of the reasons, towards the answer or against it.",
            **self._rank.widget(),
        )
        self._draw_filters()
        first, last = self._positions[0], self._positions[-1]
        st.slider("Position (or click the chart)", first, last, **self._position.widget())

    def draw_mute(self) -> None:
        st.toggle("Turn this filter off", **self._mute.widget())

    def _draw_filters(self) -> None:
        view, rank = self.view, self._rank.value
        ranked = rank_filters(self._unmuted, view.layer, rank)
        names = {_TOP: "The top-ranked filter"}
        columns = (ranked[name].tolist() for name in ("filter", "pattern", rank))
        for index, pattern, value in zip(*columns, strict=True):
            measure = f"{value:+.2f}" if rank == "effect" else f"{value:.2f}"
            names[index] = f"Filter {index} · {measure} · {pattern[:50] or 'no word'}"
        if self.by_hand:
            # A label that followed the text would be out of date whenever typing ran ahead.
            names[view.filter] = f"Filter {view.filter} (shown)"
        shown = link.Setting("filter", view.filter if self.by_hand else _TOP)
        picker = shown.widget(relabelled=self.by_hand)
        # A picked reason can show a layer that the link does not name.
        picker["on_change"] = lambda: link.update(
            {"layer": view.layer, "filter": st.session_state.filter}
        )
        st.selectbox("Filter", list(names), format_func=names.__getitem__, width=340, **picker)

    def _picked_firing(self) -> Firing | None:
        reasons = self._unmuted.shown_reasons
        self._reason = link.choice("reason", range(len(reasons) + 1), 0, _ANOTHER_VIEW).value
        self._readers: list[Firing] = []
        firing = None
        if self._reason:
            reason = reasons[self._reason - 1]
            firing = reason.firings[0]
            if not self._unmuted.layer(firing.layer).reads_words:
                self._readers = self._unmuted.readers_of(reason)[:_READERS]
        numbers = range(len(self._readers) + 1)
        self._reader = link.choice("reader", numbers, 0, (*_ANOTHER_VIEW, "reason")).value
        return self._readers[self._reader - 1] if self._reader else firing
