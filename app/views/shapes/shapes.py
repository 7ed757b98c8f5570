"""What a model's filters learned: a card for each, and one of them in full."""

from typing import Any

import streamlit as st

from tfvis.charts import moves_figure, path_figure, shapes_chart
from tfvis.corpus import atlas
from tfvis.text import literal
from ui import figure, header, link
from ui.downloads import Downloads
from views.shapes import cards

_ORDERS = {"effect": "Largest effect first", "moved": "Moved furthest first", "number": "By number"}
_PANELS = 12  # in the download of Figure 6


def draw_filter(layer: str, index: int) -> None:
    name = f"{layer}, filter {index}"
    st.subheader(name, anchor=False)
    if entry := entries.get(index):
        st.markdown(literal(described(entry)))
    if len(static := shapes[shapes["filter"] == index]):
        chart = shapes_chart(static.assign(panel="Its static taps"), axis_of=shapes)
        figure.draw(chart, "shape", alt="Its static taps, as in Figure 6")
    if entry:
        draw_words(entry)
    moves = atlas.dynamic_moves(model).query("layer == @layer and filter == @index")
    path = atlas.training_path(model, layer, index)
    for title, file, table, plot in (
        ("Its static taps in training", "path", path, path_figure),
        ("Where its dynamic taps go", "moves", moves, moves_figure),
    ):
        if not table.empty:
            st.markdown(f"**{title}**")
            st.plotly_chart(plot(table), key=file, alt=title, config={"displayModeBar": False})
            menu.table(f"Filter {index}: its taps' {file}", file, table, [f"{model.name}, {name}."])


def described(entry: atlas.AtlasEntry) -> str:
    if entry.fires == 0:
        return "It fired on none of the training texts. These words came closest."
    fires = f"It fires on {entry.fires:.1%} of texts"
    if entry.favoured_share is None:
        return f"{fires}, and favours {entry.favours or 'no class'}."
    return (
        f"{fires}, and moves the answer by {atlas.STRONG_EFFECT} or more in {entry.strong:.1%}. "
        f"{entry.favoured_share:.0%} of its effect goes towards {entry.favours}."
    )


def draw_words(entry: atlas.AtlasEntry) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for number, pattern in enumerate(entry.typical):
            label, icon = literal(pattern.words[:80]), ":material/redo:" if pattern.skip else None
            count = f"Read in {pattern.count:,} of the training texts."
            if st.button(label, f"pattern_{number}", count, icon=icon, size="small"):
                link.show_sentence(pattern.example, layer=entry.layer, filter=entry.filter)
    if entry.typical:
        caption = f"Click a pattern to try it, with {atlas.PLACEHOLDER} for each skipped word."
        if any(pattern.skip for pattern in entry.typical):
            caption += " An arrow marks a skip capture: a moved tap links its two words."
        st.caption(literal(caption))
    lines = [
        f"| {tap} | {literal(', '.join(word for word, _ in words[:4]))} |"
        for tap, words in entry.words.items()
    ]
    if lines:
        st.markdown("\n".join(["| Tap | The words that it scores highest |", "|---|---|", *lines]))


model, _ = header.with_title(
    "Filter shapes",
    "A filter reads a few words at a time, each through one *tap*. A *static* tap learned one "
    "place to read, and a *dynamic* tap picks its place afresh in each text.",
)
layers = model.network.convs
layer = link.choice("layer", layers, next(iter(layers)), outdated_by=("model",))
order = link.choice("order", _ORDERS, "effect")
word = link.text("word", "")
query = word.value.strip()[:60] if model.atlas else ""

with header.row():
    bare: dict[str, Any] = {"label_visibility": "collapsed"}
    if len(layers) > 1:
        st.segmented_control("Layer", list(layers), required=True, **bare, **layer.widget())
    named = _ORDERS.__getitem__
    st.selectbox("Order", _ORDERS, format_func=named, width=200, **bare, **order.widget())
    if model.atlas:
        label = "Find the filters for a word"
        st.text_input(label, type="search", placeholder=label, width=240, **bare, **word.widget())
    st.space("stretch")
    menu = Downloads()
if model.atlas is None or model.atlas.version == 1:
    has = "an atlas with no effects" if model.atlas else "no atlas of its filters' words"
    st.info(f"This checkpoint has {has}. `tfvis atlas FOLDER [FILE]` renews it.")

listed = model.atlas.filters if model.atlas else []
entries = {entry.filter: entry for entry in listed if entry.layer == layer.value}
shapes = model.shapes().query("layer == @layer.value")
table = atlas.filter_table(model).query("layer == @layer.value")
if model.atlas and query:
    table = table[table.set_index(atlas.FILTER).index.isin(atlas.search(model, model.atlas, query))]
if order.value != "effect":
    by_move = order.value == "moved"
    table = table.sort_values("moved" if by_move else "filter", ascending=not by_move)
numbers, top = range(layers[layer.value].filters), next(iter(table["filter"]), 0)
chosen = link.choice("filter", numbers, top, outdated_by=("model", "word", "layer")).value

if menu.open and len(drawn := table[["filter"]].merge(shapes)):
    panels = drawn[drawn["filter"].isin(drawn["filter"].unique()[:_PANELS])]
    title, caption = "The first cards, as in Figure 6", [f"Static taps of {model.name}."]
    menu.chart(title, "figure6", shapes_chart(panels), caption, panels)
menu.table("These filters, as a table", "atlas", table, [f"Filters of {model.name}."])
if table.empty:
    st.info(f"No filter in {layer.value} responds strongly to “{literal(query)}”.")
else:
    left, right = st.columns([5, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        if model.atlas:
            found = f"filters that respond to “{literal(query)}”" if query else "filters"
            count, rule = table["matters"].sum(), atlas.matters_rule(model.atlas)
            some = f"**{count} of the {len(table)} {found} matter:** each {rule}."
            st.markdown(some if count else f"**None of the {len(table)} {found}** alone {rule}.")
        st.caption(cards.KEY if model.has_offsets else "This model's taps cannot move.")
        shown = {index: entries.get(index) for index in table["filter"]}
        cards.draw(model, layer.value, shown, chosen)
    with right:
        draw_filter(layer.value, chosen)
