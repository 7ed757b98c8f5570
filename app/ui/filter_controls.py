"""The Sentence page's choice of layer, filter, position and switches."""

import streamlit as st

from tfvis.analysis.effects import rank_filters
from tfvis.analysis.filter_view import FilterView, filter_view
from tfvis.analysis.patterns import captures
from tfvis.analysis.reading import Reading
from tfvis.checkpoint.contents import Checkpoint
from tfvis.nn.sampling import Offsets
from tfvis.text.markdown import literal
from ui import link

_TOP = -1  # follow the head of the ranked list as the text changes
_CHIPS = 8
_OFFSETS: dict[tuple[bool, bool], Offsets] = {
    (True, True): "all",
    (False, True): "static",
    (True, False): "dynamic",
    (False, False): "none",
}


def switches(model: Checkpoint) -> tuple[Offsets, bool]:
    """Which offsets stay on, and whether the chosen filter is off."""
    dynamic, static = link.switch("dynamic", True), link.switch("static", True)
    moves, mute = model.network.config.has_offsets, link.switch("mute")
    if moves:
        st.toggle("Dynamic offsets", help="Moves that depend on the text.", **dynamic.widget())
        st.toggle(
            "Static offsets", help="Moves that are the same for every text.", **static.widget()
        )
    else:
        st.caption("A plain model: no tap moves.", width="content")
    st.toggle("Turn this filter off", **mute.widget())
    return _OFFSETS[dynamic.value, static.value] if moves else "all", mute.value


def choose(reading: Reading) -> FilterView:
    layers = list(reading.model.network.convs)
    layer = link.choice("layer", layers, "conv1")
    rank = link.choice("rank", ("activation", "effect"), "activation")
    ranked = rank_filters(reading, layer.value, by_effect=rank.value == "effect")
    top = int(ranked["filter"].iloc[0])
    names = {_TOP: f"{'Most active' if rank.value == 'activation' else 'Most effect'}: {top}"}
    for index, pattern, value in ranked[["filter", "pattern", rank.value]].itertuples(index=False):
        measure = f"{value:+.2f}" if rank.value == "effect" else f"{value:.2f}"
        names[index] = f"Filter {index} · {measure} · {pattern[:50] or 'silent'}"
    chosen = link.choice("filter", names, _TOP)
    index = top if chosen.value == _TOP else chosen.value
    positions = reading.activations(layer.value, index)[0].tolist()
    peak = int(reading.taps(layer.value).position[0, index])
    position = link.choice("position", positions, peak)

    st.segmented_control("Layer", layers, required=True, **layer.widget())
    st.segmented_control(
        "Rank filters by",
        ("activation", "effect"),
        required=True,
        help="Effect is how much the prediction's log-odds fall when the filter is turned off.",
        **rank.widget(),
    )
    st.selectbox("Filter", list(names), format_func=names.__getitem__, width=340, **chosen.widget())
    st.slider("Position (or click the chart)", positions[0], positions[-1], **position.widget())
    return filter_view(reading, layer.value, index, position.value)


def capture_chips(reading: Reading, view: FilterView) -> None:
    found = captures(reading.taps("conv1"), reading.words)
    chips = list(zip(found["filter"].tolist(), found["pattern"], strict=True))
    meaning = "A filter reads two words across a gap, and a dynamic tap moved to reach one."
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = "Skip captures" if chips else "No skip capture in this text"
        st.caption(title, help=meaning, width="content")
        _chips(chips[:_CHIPS], view)
        if len(chips) > _CHIPS:
            with st.popover(f"{len(chips) - _CHIPS} more").container(horizontal=True, gap="xsmall"):
                _chips(chips[_CHIPS:], view, first=_CHIPS)


def _chips(chips: list[tuple[int, str]], view: FilterView, first: int = 0) -> None:
    for number, (index, pattern) in enumerate(chips, first):
        st.button(
            f"{literal(pattern[:60])} :small[({index})]",
            key=f"chip_{number}",
            help=f"Show filter {index}",
            type="primary" if (view.layer, view.filter) == ("conv1", index) else "secondary",
            size="small",
            on_click=link.update,
            args=({"layer": "conv1", "filter": index},),
        )
