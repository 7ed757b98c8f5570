"""The controls that choose a filter, switch things off, and choose a class to compare with."""

import streamlit as st

from tfvis.explain.views import RANKS, rank_filters
from tfvis.text import literal
from ui import header, link
from views.sentence.view import THE_OTHERS, TOP, View

_RANK_HELP = (
    "Reason: the filter behind the first reason comes first. Activation: the most active, as in "
    "the paper. Effect: the one that moves the answer most, either way."
)


def draw_controls(view: View) -> None:
    is_changed = view.mute.value or view.against.value or view.trace.change.offsets != "all"
    st.session_state.setdefault("controls", bool(is_changed))
    panel = st.expander("Choose a filter, or turn offsets off", key="controls", on_change="rerun")
    if panel.open:
        with panel:
            with header.row():
                _filter(view)
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                _switches(view)


def draw_comparison(view: View) -> None:
    if view.can_compare:
        names = {THE_OTHERS: "Compared with the other classes"}
        answer = view.trace.side
        names |= {label: f"Compared with {label}" for label in view.model.labels if label != answer}
        st.selectbox(
            "The class to compare with",
            names,
            format_func=names.__getitem__,
            label_visibility="collapsed",
            width=280,
            **view.against.widget(),
        )


def draw_readers(view: View) -> None:
    """A deeper filter reads no word itself, so offer the filters that read them for it."""
    if not view.readers:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        layer = view.readers[0].layer
        st.caption(f"This reason's words were first read in {layer}, by", width="content")
        for number, reader in enumerate(view.readers, 1):
            st.button(
                f"filter {reader.filter}: {literal(view.trace.typed.spell(reader.tokens)[:40])}",
                key=f"reader_{number}",
                type="primary" if number == view.reader else "secondary",
                size="small",
                on_click=link.update,
                args=({"reader": number},),
            )


def _filter(view: View) -> None:
    layer, index = view.shown.layer, view.shown.filter
    if len(view.trace.layers) > 1:
        shown = link.Setting("layer", layer)
        st.segmented_control("Layer", view.trace.layers, required=True, **shown.widget())
    st.segmented_control(
        "Rank filters by", RANKS, required=True, help=_RANK_HELP, **view.rank.widget()
    )

    measure = "activation" if view.rank.value == "activation" else "effect"
    ranked = rank_filters(view.unmuted, layer, measure)
    names = {TOP: "The top-ranked filter"}
    for each, pattern, value in ranked[["filter", "pattern", measure]].to_numpy(object).tolist():
        figure = f"{abs(value):.1f}"
        if measure == "effect" and float(figure):
            figure += f" {view.unmuted.favoured(value)}"
        names[each] = f"Filter {each} · {figure} · {pattern[:50] or 'no word'}"
    if view.is_picked:
        # A label that followed the text would be out of date whenever typing ran ahead.
        names[index] = f"Filter {index} (shown)"
    # A picked reason can show a layer that the link does not name.
    picker = link.Setting("filter", index if view.is_picked else TOP).widget(
        lambda value: link.update({"layer": layer, "filter": value})
    )
    st.selectbox("Filter", list(names), format_func=names.__getitem__, width=340, **picker)
    first, last = view.positions[0], view.positions[-1]
    st.slider("Its centre (or click the chart)", first, last, **view.position.widget())


def _switches(view: View) -> None:
    if view.model.has_offsets:
        dynamic = view.dynamic.widget(lambda value: view.switch("dynamic", value))
        static = view.static.widget(lambda value: view.switch("static", value))
        st.toggle("Dynamic offsets", help="Moves that depend on the text.", **dynamic)
        st.toggle("Static offsets", help="Moves that are the same for every text.", **static)
    else:
        st.caption("A plain model: no tap moves.", width="content")
    st.toggle("Turn this filter off", **view.mute.widget(view.turn_off))
