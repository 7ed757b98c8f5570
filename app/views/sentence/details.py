"""Below Figure 5: the way from the words to the answer."""

import streamlit as st

from tfvis.charts.layers import heatmap, pooling_chart
from tfvis.charts.markup import coloured_text, probability_row
from tfvis.explain.trace import Trace
from tfvis.explain.views.filter_view import FilterView
from tfvis.explain.views.layer_views import layer_map, pooling_view, view_of_same_text
from tfvis.explain.views.sheets import listed_reasons
from tfvis.library import Library
from tfvis.model import Model
from ui import browser, figure, link, tables


def draw_details(model: Model, trace: Trace, view: FilterView, library: Library) -> None:
    opened = link.switch("details")
    with st.expander("The whole way from words to the answer", opened.value, **opened.widget()):
        if opened.value:
            browser.bring_into_view()
            _taps(view)
            _every_filter(trace, view)
            _pooling(trace, view)
            _words(trace, view)
            _every_reason(trace)
            _other_models(model, trace.typed.text, library)


def _taps(view: FilterView) -> None:
    st.markdown(f"##### 1. What each tap of filter {view.filter} read")
    st.dataframe(
        view.taps[["tap", "kind", "base", "offset", "location", "reads", "score"]],
        hide_index=True,
        column_config={name: tables.number(name) for name in ("offset", "location", "score")}
        | {"base": "regular position"},
    )
    if view.activation > 0:
        st.caption(f"The scores and the bias, {view.bias:+.2f}, add up to {view.activation:.2f}.")
    else:
        st.caption("The filter is silent here, so no score gets past its ReLU.")


def _every_filter(trace: Trace, view: FilterView) -> None:
    st.markdown("##### 2. Every filter, at every position")
    st.caption("Redder is more active. Click a cell to draw it above.")
    layers = list(trace.record.convs)
    for layer, column in zip(layers, st.columns(len(layers)), strict=True):
        with column:
            _layer(trace, view, layer)


def _layer(trace: Trace, view: FilterView, layer: str) -> None:
    window = view_of_same_text(trace, view, layer)
    cells = layer_map(trace, layer, window.curve["position"])
    outlined = view.filter if layer == view.layer else None
    figure.show(
        heatmap(cells, window, outlined),
        f"{layer}-activations",
        f"{view.model}, {layer}, all filters, {view.switches}",
        cells,
        lambda cell: link.update({"layer": layer, **cell}),
    )


def _pooling(trace: Trace, view: FilterView) -> None:
    st.markdown("##### 3. Pooling")
    pooling = pooling_view(trace, view)
    if pooling is None:
        peak = trace.activations(view.layer, view.filter)[1].max()
        st.caption(
            "This model has no chunk pooling. Max-over-time keeps only the peak of each filter's "
            f"red line: {peak:.2f} for filter {view.filter}."
        )
        return
    source = f"filter {view.filter}'s activation"
    if len(pooling.filters) > 1:
        source = f"the sum of filters {' and '.join(map(str, pooling.filters))} (folding)"
    st.caption(
        f"{pooling.layer} cuts the red line, {source}, into chunks (grey). Each hollow circle is "
        "a regular sample, joined to the place that it read. The highest in a chunk wins."
    )
    caption = f"{view.caption}; {pooling.layer}, channel {pooling.channel}"
    figure.show(pooling_chart(pooling, view), "pooling", caption, pooling.samples)


def _words(trace: Trace, view: FilterView) -> None:
    st.markdown("##### 4. What deleting each word would do")
    labels = trace.labels
    label = link.choice("class", labels, labels[trace.predicted], ["model"])
    st.selectbox("To the class", labels, width=220, **label.widget())
    towards = trace.towards(label.value)
    effects = towards.word_effects(tokens=view.tokens)
    st.html(coloured_text(effects, labels, towards.side, towards.rival))
    part = " Only the part in view is shown." if view.is_excerpt else ""
    st.caption(
        "Each number is the fall in the class's log-odds when that word is deleted and the model "
        f"runs again. Unlike reasons, these need not add up to the answer.{part}"
    )


def _every_reason(trace: Trace) -> None:
    st.markdown("##### 5. Every reason")
    st.caption("Effects count towards the answer, so a reason against it is below zero.")
    reasons = listed_reasons(trace)
    columns = {"effect": tables.number("effect"), "skip": "skip capture"}
    st.dataframe(reasons, hide_index=True, column_config=columns)
    figure.table_download("Download every reason", "every-reason", reasons)


def _other_models(model: Model, text: str, library: Library) -> None:
    st.markdown("##### 6. The answer, beside others")
    runs = {model.name: model.trace(text).chances}
    if model.network.config.has_offsets:
        runs["Offsets off"] = model.trace(text, offsets="none").chances
    if others := library.comparable_to(model):
        twin = library.twin_of(model)
        other = link.choice("versus", others, twin or others[0], ["model"])
        st.selectbox("Compare with", others, width=220, **other.widget())
        title = f"Plain twin, {twin}" if other.value == twin else other.value
        runs[title] = library.open(other.value).trace(text).chances
    else:
        st.caption("No other model has these labels.")
    st.html(probability_row(model.labels, runs))
