"""One filter, shown through the file's sentences."""

import streamlit as st

import tfvis
from tfvis.corpus import Exploration
from ui import header, link
from views.data import row_list
from views.data.work import Work

_PARTS = {
    "top": ("Where it fires most", "It fires on no text in this file."),
    "middle": ("From the middle of its range, at random", "No other text is in that range."),
}
_PATTERNS_NAMED = 3


def ask_for_a_file(model: tfvis.Model) -> None:
    layer, chosen = _settings(model, {})
    st.info(
        f"Open a file or a sample to see the sentences of {layer.value}, filter {chosen.value}."
    )


def show(work: Work) -> None:
    found, model = work.found, work.model
    led = work.file.remember("Naming the filters", found, lambda _: _patterns_led(found))
    layer, chosen = _settings(model, led)
    place = (layer.value, chosen.value)
    with st.spinner("Running the filter over the file"):
        sentences = found.filter_sentences(*place)
    with header.row():
        if len(model.network.convs) > 1:
            st.segmented_control(
                "Layer", list(model.network.convs), required=True, **layer.widget()
            )
        names = {index: f"Filter {index} · {led[at, index]}" for at, index in led if at == place[0]}
        count = model.network.convs[layer.value].filters
        names |= {index: f"Filter {index}" for index in range(count) if index not in names}
        st.selectbox(
            "Filter, the most relied on first",
            names,
            format_func=lambda index: names.get(index, str(index)),
            width=380,
            **chosen.widget(relabelled=True),
        )
        st.caption("The marks show the words that it read. The best cases alone would flatter it.")
        table = sentences.assign(layer=layer.value, filter=chosen.value)
        row_list.download(found, f"{layer.value}-filter-{chosen.value}", table)
    for column, (part, (title, if_none)) in zip(
        st.columns(2, gap="large"), _PARTS.items(), strict=True
    ):
        with column:
            st.markdown(f"**{title}**")
            rows = sentences[sentences["part"] == part]
            if rows.empty:
                st.caption(if_none)
            for number, row in enumerate(rows.itertuples()):
                answer = found.scored.spelled(str(row.label))
                remark = f"activation {row.activation:.1f} · the answer is {answer}"
                row_list.sentence(found, row, remark, f"{part}_{number}", place)


def _settings(
    model: tfvis.Model, led: dict[tuple[str, int], str]
) -> tuple[link.Setting[str], link.Setting[int]]:
    """By default, the first layer's filter that the file's answers rely on most."""
    layers = model.network.convs
    layer = link.choice("layer", layers, next(iter(layers)), ["model"])
    # -1 is the Sentence page's "top-ranked filter", which carries over.
    index = link.choice("filter", range(-1, layers[layer.value].filters), -1, ["model", "layer"])
    best = next((number for at, number in led if at == layer.value), 0)
    return layer, index if index.value >= 0 else link.Setting("filter", best)


def _patterns_led(found: Exploration) -> dict[tuple[str, int], str]:
    """For each filter that leads reasons, its main patterns. The greatest effect comes first."""
    reasons = found.reasons
    effects = reasons["effect"].abs().groupby([reasons["filters"].str[0], reasons["pattern"]]).sum()
    ranked = effects.groupby(level=0).sum().sort_values(ascending=False).index
    named: dict[tuple[str, int], list[str]] = {place: [] for place in ranked}
    leading = effects.sort_values(ascending=False).groupby(level=0).head(_PATTERNS_NAMED)
    for place, pattern in leading.index:
        named[place].append(pattern[:24])
    return {place: ", ".join(patterns) for place, patterns in named.items()}
