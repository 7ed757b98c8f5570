"""Below Figure 5: the way from the words to the answer."""

import streamlit as st

from tfvis.api.library import Library
from tfvis.charts.layers import heatmap, pooling_chart
from tfvis.charts.markup import coloured_text, probability_row
from tfvis.explain.effects import word_effects
from tfvis.explain.filter_view import FilterView, layer_map, view_of_same_text
from tfvis.explain.pooling_view import pooling_view
from tfvis.explain.reading import Reading
from ui import figure, link, tables


def show(reading: Reading, view: FilterView, library: Library) -> None:
    opened = link.switch("details")
    with st.expander("The whole way from words to the answer", opened.value, **opened.widget()):
        if opened.value:
            _taps(view)
            _every_filter(reading, view)
            _pooling(reading, view)
            _words(reading, view)
            _other_models(reading, library)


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


def _every_filter(reading: Reading, view: FilterView) -> None:
    st.markdown("##### 2. Every filter, at every position")
    st.caption("Redder is more active. Click a cell to draw it above.")
    layers = list(reading.model.network.convs)
    for layer, column in zip(layers, st.columns(len(layers)), strict=True):
        with column:
            _layer(reading, view, layer)


def _layer(reading: Reading, view: FilterView, layer: str) -> None:
    window = view_of_same_text(reading, view, layer)
    cells = layer_map(reading, layer, window.curve["position"])
    outlined = view.filter if layer == view.layer else None
    figure.show(
        heatmap(cells, window, outlined),
        f"{layer}-activations",
        f"{view.model}, {layer}, all filters, {view.switches}",
        cells,
        lambda cell: link.update({"layer": layer, **cell}),
    )


def _pooling(reading: Reading, view: FilterView) -> None:
    st.markdown("##### 3. Pooling")
    if not reading.model.network.pools:
        peak = reading.activations(view.layer, view.filter)[1].max()
        st.caption(
            "This model has no chunk pooling. Max-over-time keeps only the peak of each filter's "
            f"red line: {peak:.2f} for filter {view.filter}."
        )
        return
    pooling = pooling_view(reading, view)
    source = f"filter {view.filter}'s activation"
    if view.layer == "conv2":
        source = f"the sum of filters {2 * pooling.channel} and {2 * pooling.channel + 1} (folding)"
    st.caption(
        f"{pooling.layer} cuts the red line, {source}, into chunks (grey). Each hollow circle is "
        "a regular sample, joined to the place that it read. The highest in a chunk wins."
    )
    caption = f"{view.caption}; {pooling.layer}, channel {pooling.channel}"
    figure.show(pooling_chart(pooling, view), "pooling", caption, pooling.samples)


def _words(reading: Reading, view: FilterView) -> None:
    st.markdown("##### 4. What each word adds")
    labels = reading.model.labels
    label = link.choice("class", labels, labels[reading.predicted])
    st.selectbox("To the class", labels, width=220, **label.widget())
    effects = word_effects(reading, view.tokens, labels.index(label.value))
    st.html(coloured_text(effects, label.value))
    part = "" if len(view.tokens) == len(reading.tokens) else " Only the part in view is shown."
    st.caption(f"Each number is the fall in the class's log-odds when that word is removed.{part}")


def _other_models(reading: Reading, library: Library) -> None:
    st.markdown("##### 5. The answer, beside others")
    model = reading.model
    runs = {model.name: Reading(model, reading.text).probabilities}
    if model.network.config.has_offsets:
        runs["Offsets off"] = Reading(model, reading.text, "none").probabilities
    if others := library.comparable_to(model):
        twin = library.twin_of(model)
        other = link.choice("versus", others, twin or others[0])
        st.selectbox("Compare with", others, width=220, **other.widget())
        title = f"Plain twin, {twin}" if other.value == twin else other.value
        runs[title] = Reading(library.open(other.value), reading.text).probabilities
    else:
        st.caption("No other model has these labels.")
    st.html(probability_row(model.labels, runs))
