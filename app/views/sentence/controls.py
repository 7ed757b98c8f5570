"""The controls of Figure 5: which filter it draws, and what is switched off."""

import streamlit as st

from tfvis.explain import rank_filters
from ui import link, offsets
from views.sentence.view import BY_ACTIVATION, BY_PAIR, BY_REASON, View

_RANKS = {
    BY_PAIR: "The two words' filter",
    BY_REASON: "The main reason's filter",
    BY_ACTIVATION: "The most active filter",
}


def draw_controls(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        apart = link.Setting("apart", view.is_apart).widget(view.pull_apart)
        st.toggle("**Pull apart**", disabled=view.pair is None, **apart)
        if not view.is_apart:
            _choice(view)
        offsets.draw_switches(view.model, view.switch)
        for layer, index in view.muted:
            name = f"{layer} filter {index}" if len(view.trace.layers) > 1 else f"filter {index}"
            label = f"Turn {name} back on"
            st.button(label, size="small", on_click=view.turn, args=(layer, index, False))


def _choice(view: View) -> None:
    st.segmented_control(
        "Draw",
        view.ranks,
        format_func=_RANKS.__getitem__,
        label_visibility="collapsed",
        size="small",
        wrap=True,
        **link.Setting("rank", view.rank).widget(view.pick_rank),
    )
    menu = st.popover("Any filter", size="small", key="filters", on_change="rerun")
    if menu.open:
        with menu.container(width=340):
            _any_filter(view)


def _any_filter(view: View) -> None:
    shown, layers = view.shown, view.trace.layers
    if len(layers) > 1:
        layer = link.Setting("layer", shown.layer).widget(
            lambda layer: view.pick_filter(
                {"layer": layer, "filter": view.trace.view(layer).filter, "position": None}
            )
        )
        st.segmented_control("Layer", layers, required=True, **layer)

    ranked = rank_filters(view.trace, shown.layer)[["filter", "activation", "pattern"]]
    names = {
        index: f"Filter {index} · {activation:.1f} · {pattern[:40] or 'no word'}"
        for index, activation, pattern in ranked.to_numpy(object).tolist()
    }
    index = link.Setting("filter", shown.filter).widget(
        lambda index: view.pick_filter({"filter": index, "position": None}), relabelled=True
    )
    st.selectbox(
        "Filter, the most active first", list(names), format_func=names.__getitem__, **index
    )
    if len(shown.positions) > 1:
        position = link.Setting("position", shown.position).widget(
            lambda position: view.pick_filter({"position": position})
        )
        st.select_slider("Its position (or click the figure)", shown.positions, **position)
    off = link.Setting("is_off", shown.is_off).widget(
        lambda off: view.turn(shown.layer, shown.filter, off)
    )
    st.toggle("Turn this filter off", **off)
