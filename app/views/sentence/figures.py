"""The Sentence page's pictures, each with its place in the download menu."""

from functools import partial

import streamlit as st

from tfvis import TfvisError, charts
from tfvis.explain.views import caption_of
from tfvis.library import Library
from tfvis.negation import FILLERS, pull_apart
from tfvis.text import literal
from ui import figure, header, link
from ui.downloads import Downloads
from views.sentence.apart import ask_for_fillers, draw_apart
from views.sentence.view import View

_HEIGHT = 280  # pixels, which fill a laptop's first screen


def draw_figure5(view: View, menu: Downloads) -> None:
    shown, line = view.shown, view.line
    header.headline(line)
    spec = charts.sampling_spec([shown], height=_HEIGHT)
    figure.draw(spec, "figure5", lambda word: view.pick_filter({"position": word["position"]}))
    header.terms("activation", "offset", "skip capture", notes=shown.notes)
    caption = [line, *caption_of(view.trace), f"The layer is {shown.layer}.", *shown.notes]
    numbers = partial(charts.sampling_numbers, [shown])
    menu.chart("Where the filter reads (Figure 5)", "figure5", spec, caption, numbers)


def pull_the_words_apart(view: View, library: Library, menu: Downloads) -> None:
    assert view.words
    place, fillers = st.container(gap="xsmall"), ask_for_fillers(FILLERS)
    try:
        rows = pull_apart(
            view.model, view.text, *view.words, fillers, view.offsets, mute=view.muted
        )
    except TfvisError as error:
        place.warning(literal(error))
        return
    with place:
        draw_apart(rows, view.model, library, menu)


def draw_network(view: View, menu: Downloads) -> None:
    shown, network = view.shown, view.trace.network()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**The whole network.** Click a box to draw its taps above.", width="content")
        if patterns := view.account.rows["pattern"].tolist()[: len(view.account.reasons)]:
            st.markdown("Light a reason's path:", width="content")
            # The same words can be two reasons, and a browser tells choices apart by their labels.
            names = [f"{number}) {charts.clipped(each)}" for number, each in enumerate(patterns, 1)]
            st.pills(
                "Light a reason's path",
                range(len(names)),
                format_func=lambda number: literal(names[number]),
                label_visibility="collapsed",
                size="small",
                **link.Setting("lit", view.reason).widget(view.pick_reason),
            )
    spec = charts.network_spec(network, view.reason, (shown.layer, shown.filter, shown.position))
    figure.draw(spec, "network", view.pick_firing, "The whole network, from words to answer")
    st.caption("  \n".join(map(literal, network.notes)))
    caption = [*caption_of(view.trace), *network.notes]
    menu.chart(
        "The whole network", "network", spec, caption, partial(charts.network_numbers, network)
    )
