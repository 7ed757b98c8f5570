"""The Sentence page's choice of layer, filter, position and switches.

Settings are read apart from being drawn, so that the chart reaches the browser before its controls.
"""

import streamlit as st

from tfvis.checkpoint.contents import Checkpoint
from tfvis.explain.captures import captures
from tfvis.explain.effects import rank_filters
from tfvis.explain.filter_view import FilterView, filter_view
from tfvis.explain.reading import Reading
from tfvis.nn.sampling import Offsets
from tfvis.text.markdown import literal
from ui import link

_TOP = -1  # follow the head of the ranked list as the text changes
_CHIPS = 6
_RANKS = ("activation", "effect")
_OFFSETS: dict[tuple[bool, bool], Offsets] = {
    (True, True): "all",
    (False, True): "static",
    (True, False): "dynamic",
    (False, False): "none",
}


class Switches:
    """Which offsets stay on, and whether the chosen filter is off."""

    def __init__(self, model: Checkpoint) -> None:
        self.dynamic, self.static = link.switch("dynamic", True), link.switch("static", True)
        self.mute, self._moves = link.switch("mute"), model.network.config.has_offsets
        self.offsets: Offsets = (
            _OFFSETS[self.dynamic.value, self.static.value] if self._moves else "all"
        )

    def draw(self) -> None:
        if self._moves:
            st.toggle(
                "Dynamic offsets", help="Moves that depend on the text.", **self.dynamic.widget()
            )
            st.toggle(
                "Static offsets",
                help="Moves that are the same for every text.",
                **self.static.widget(),
            )
        else:
            st.caption("A plain model: no tap moves.", width="content")
        st.toggle("Turn this filter off", **self.mute.widget())


class Choice:
    """The layer, filter and position in view."""

    def __init__(self, reading: Reading) -> None:
        self._layers = list(reading.model.network.convs)
        self._layer = link.choice("layer", self._layers, "conv1")
        self._rank = link.choice("rank", _RANKS, "activation")
        layer = self._layer.value
        self._ranked = rank_filters(reading, layer, by_effect=self._rank.value == "effect")
        filters = self._ranked["filter"].tolist()
        self._filter = link.choice("filter", [_TOP, *filters], _TOP)
        self.by_hand = self._filter.value != _TOP
        index = self._filter.value if self.by_hand else filters[0]
        self._positions = reading.activations(layer, index)[0].tolist()
        peak = int(reading.taps(layer).position[0, index])
        self._position = link.choice("position", self._positions, peak)
        self.view = filter_view(reading, layer, index, self._position.value)

    def draw(self) -> None:
        rank = self._rank.value
        names = {_TOP: "The top-ranked filter"}
        columns = (self._ranked[name].tolist() for name in ("filter", "pattern", rank))
        for index, pattern, value in zip(*columns, strict=True):
            measure = f"{value:+.2f}" if rank == "effect" else f"{value:.2f}"
            names[index] = f"Filter {index} · {measure} · {pattern[:50] or 'silent'}"
        if self.by_hand:
            # A label that followed the text would be out of date whenever typing ran ahead.
            names[self._filter.value] = f"Filter {self._filter.value} (shown)"
        st.segmented_control("Layer", self._layers, required=True, **self._layer.widget())
        st.segmented_control(
            "Rank filters by",
            _RANKS,
            required=True,
            help="Effect is how much the prediction's log-odds fall when the filter is turned off.",
            **self._rank.widget(),
        )
        picker = self._filter.widget(relabelled=self.by_hand)
        st.selectbox("Filter", list(names), format_func=names.__getitem__, width=340, **picker)
        first, last = self._positions[0], self._positions[-1]
        st.slider("Position (or click the chart)", first, last, **self._position.widget())


def capture_chips(reading: Reading, view: FilterView) -> None:
    found = captures(reading.taps("conv1"), reading.words)
    chips = list(zip(found["filter"].tolist(), found["pattern"], strict=True))
    meaning = "A filter reads two words across a gap, and a dynamic tap moved to reach one."
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = "Skip captures" if chips else "No skip capture in this text"
        st.caption(title, help=meaning, width="content")
        _chips(chips[:_CHIPS], view)
        if len(chips) > _CHIPS:
            more = st.popover("More", type="tertiary", key="more_chips", on_change="rerun")
            if more.open:
                with more.container(horizontal=True, gap="xsmall"):
                    _chips(chips[_CHIPS:], view, first=_CHIPS)


def _chips(chips: list[tuple[int, str]], view: FilterView, first: int = 0) -> None:
    for number, (index, pattern) in enumerate(chips, first):
        st.button(
            f"{literal(pattern[:60])} :small[· filter {index}]",
            key=f"chip_{number}",
            type="primary" if (view.layer, view.filter) == ("conv1", index) else "secondary",
            size="small",
            on_click=link.update,
            args=({"layer": "conv1", "filter": index},),
        )
