"""One filter of the atlas, in full."""

import streamlit as st

from tfvis import Model
from tfvis.charts import offsets_chart, path_chart
from tfvis.corpus.atlas import PLACEHOLDER, STRONG_EFFECT, AtlasEntry, dynamic_moves, training_path
from tfvis.text import literal
from ui import figure, link
from ui.downloads import Downloads


def draw_filter(model: Model, layer: str, index: int, menu: Downloads) -> None:
    name = f"{layer}, filter {index}"
    st.subheader(name, anchor=False)
    entries = model.atlas.filters if model.atlas else []
    if entry := next((e for e in entries if (e.layer, e.filter) == (layer, index)), None):
        st.markdown(literal(_described(entry)))
        _draw_words(entry)
    moves = dynamic_moves(model).query("layer == @layer and filter == @index")
    for title, file, table, chart in (
        ("Where its dynamic taps go", "moves", moves, offsets_chart),
        ("Its static taps in training", "path", training_path(model, layer, index), path_chart),
    ):
        if not table.empty:
            st.markdown(f"**{title}**")
            figure.draw(chart(table), file, alt=title)
            caption = f"{model.name}, {name}. {title}."
            menu.chart(f"Filter {index}: {title.lower()}", file, chart(table), caption, table)


def _described(entry: AtlasEntry) -> str:
    if entry.fires == 0:
        return "It fired on none of the training texts. These words came closest."
    fires = f"It fires on {entry.fires:.1%} of texts"
    if entry.favoured_share is None:
        return f"{fires}, and favours {entry.favours or 'no class'}."
    return (
        f"{fires}, and moves the answer by {STRONG_EFFECT} or more in {entry.strong:.1%}. "
        f"{entry.favoured_share:.0%} of its effect goes towards {entry.favours}."
    )


def _draw_words(entry: AtlasEntry) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for number, pattern in enumerate(entry.typical):
            st.button(
                literal(pattern.words[:80]),
                key=f"pattern_{number}",
                help=f"Read in {pattern.count:,} of the training texts.",
                icon=":material/redo:" if pattern.skip else None,
                size="small",
                on_click=link.show_sentence,
                args=(pattern.example,),
                kwargs={"layer": entry.layer, "filter": entry.filter},
            )
    if entry.typical:
        caption = f"Click a pattern to try it, with {literal(PLACEHOLDER)} for each skipped word."
        if any(pattern.skip for pattern in entry.typical):
            caption += " An arrow marks a skip capture: a moved tap links its two words."
        st.caption(caption)
    lines = [
        f"| {tap} | {literal(', '.join(word for word, _ in words[:4]))} |"
        for tap, words in entry.words.items()
    ]
    if lines:
        st.markdown("\n".join(["| Tap | The words that it scores highest |", "|---|---|", *lines]))
