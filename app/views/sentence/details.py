"""Below Figure 5: the way from the words to the answer."""

import streamlit as st

from tfvis import Trace, charts
from tfvis.explain.views import (
    FilterView,
    layer_map,
    pooling_view,
    reasons_sheet,
    view_of_same_text,
)
from tfvis.library import Library
from tfvis.text import literal
from ui import browser, figure, link, tables
from views.sentence.view import View


def draw_details(view: View, library: Library) -> None:
    opened = link.switch("details")
    with st.expander("The whole way from words to the answer", opened.value, **opened.widget()):
        if opened.value:
            browser.bring_into_view()
            _taps(view.shown)
            _every_filter(view)
            _pooling(view.trace, view.shown, view.caption)
            _words(view)
            _every_reason(view)
            _other_models(view, library)


def _taps(shown: FilterView) -> None:
    st.markdown(f"##### 1. What each tap of filter {shown.filter} read")
    numbers = {name: tables.number(name) for name in ("offset", "location")}
    score = st.column_config.NumberColumn("score", format="%.1f")
    st.dataframe(
        shown.taps[["tap", "kind", "base", "offset", "location", "reads", "score"]],
        hide_index=True,
        column_config=numbers | {"base": "regular position", "score": score},
    )
    st.caption(f"From the scores to the activation: {shown.sum}.")


def _every_filter(view: View) -> None:
    st.markdown("##### 2. Every filter, at every position of its centre")
    st.caption("Redder is more active. Click a cell to draw it above.")
    layers = view.trace.layers
    for layer, column in zip(layers, st.columns(len(layers)), strict=True):
        with column:
            _layer(view, layer)


def _layer(view: View, layer: str) -> None:
    window = view_of_same_text(view.trace, view.shown, layer)
    cells = layer_map(view.trace, layer, window.curve["position"])
    figure.show(
        charts.heatmap(cells, window, view.shown.filter if layer == view.shown.layer else None),
        f"{layer}-activations",
        [*view.caption, f"All of {layer}'s filters."],
        cells,
        lambda cell: link.update({"layer": layer, **cell}),
    )


def _pooling(trace: Trace, view: FilterView, caption: list[str]) -> None:
    st.markdown("##### 3. Pooling")
    pooling = pooling_view(trace, view)
    if pooling is None:
        peak = trace.activations(view.layer, view.filter)[1].max()
        st.caption(
            "This model has no chunk pooling. Max-over-time keeps only the peak of each filter's "
            f"red line: {peak:.1f} for filter {view.filter}."
        )
        return
    source = f"filter {view.filter}'s activation"
    if len(pooling.filters) > 1:
        source = f"the sum of filters {' and '.join(map(str, pooling.filters))} (folding)"
    st.caption(
        f"{pooling.layer} cuts the red line, {source}, into chunks (grey). Each hollow circle is "
        "a regular sample, joined to the place that it read. The highest in a chunk wins."
    )
    caption = [*caption, f"{pooling.layer}, channel {pooling.channel}: {source}."]
    figure.show(charts.pooling_chart(pooling, view), "pooling", caption, pooling.samples)


def _words(view: View) -> None:
    st.markdown("##### 4. What deleting each word would do")
    trace, labels = view.trace, view.model.labels
    label = link.choice("class", labels, labels[trace.predicted], ["model"])
    if view.can_compare:
        st.selectbox("To the class", labels, width=220, **label.widget())
    if label.value == view.against.value:
        trace = trace.changed(versus=None)
    trace = trace.towards(label.value)
    effects = trace.word_effects(tokens=view.shown.tokens)
    st.html(charts.coloured_text(effects, labels, trace.side, trace.rival))
    part = " Only the part in view is shown." if view.shown.is_excerpt else ""
    st.caption(
        "Each number is what the total loses when that word is deleted and the model runs again. "
        f"Unlike reasons, these need not add up to the answer.{part}"
    )


def _every_reason(view: View) -> None:
    st.markdown("##### 5. Every reason")
    trace = view.trace
    reasons = reasons_sheet(trace, trace.reasons())
    way = charts.direction(trace.labels, trace.side, trace.rival)
    plus, minus = (trace.side, trace.rival)[::way]
    st.caption(literal(f"As in the bars, plus speaks for {plus}, and minus for {minus}."))
    signed = reasons.assign(effect=way * reasons["effect"])
    st.dataframe(
        signed[["pattern", "effect", "towards", "skip", "filters"]],
        hide_index=True,
        column_config={"effect": tables.number("effect"), "skip": "skip capture"},
    )
    figure.table_download("Download every reason", "every-reason", reasons, view.caption)


def _other_models(view: View, library: Library) -> None:
    st.markdown("##### 6. The answer, beside others")
    model, text = view.model, view.text
    runs = {f"{model.name}, {view.shown.switches}": view.trace.chances}
    if model.has_offsets:
        runs[f"{model.name}, all offsets off"] = model.trace(text, offsets="none").chances
    if others := library.comparable_to(model):
        twin = library.twin_of(model)
        other = link.choice("versus", others, twin or others[0], ["model"])
        st.selectbox("Compare with", others, width=220, **other.widget())
        title = f"Plain twin, {twin}" if other.value == twin else other.value
        runs[title] = library.open(other.value).trace(text).chances
    else:
        st.caption("No other model has these labels.")
    st.html(charts.probability_row(model.labels, runs))
