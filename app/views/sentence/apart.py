"""Two words pulled apart: Figure 5 with a row for each gap, beside their joint effect.

The Sentence page and the Negation page both show it.
"""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tfvis import Model, charts
from tfvis.explain import caption_of
from tfvis.library import Library
from tfvis.negation import Pulled, joint_table, summary
from tfvis.text import literal
from ui import figure, header, link
from ui.downloads import Downloads

_SILENT = (
    "Where the filter is **silent**, that is its part: one word alone would make it fire, and a "
    "tap reads the other word to hold it back."
)


def ask_for_fillers(stock: Sequence[str], outdated_by: Sequence[str] = ()) -> tuple[str, ...]:
    fillers = link.text("fillers", " | ".join(stock), outdated_by)
    st.text_input(
        "Fillers: type your own, with | between them",
        autocomplete="off",
        # An empty box brings the stock ones back.
        **fillers.widget(lambda typed: link.update({"fillers": typed.strip() or None})),
    )
    return tuple(filler.strip() for filler in fillers.value.split("|"))


def draw_apart(
    rows: Sequence[Pulled],
    model: Model,
    library: Library,
    menu: Downloads,
    leans: str | None = None,
) -> None:
    """`leans` is the right answer, if it is known."""
    line, first = summary(rows, leans), rows[0].trace
    way = charts.direction(first.labels, first.side, first.rival)
    plus, minus = (first.side, first.rival)[::way]
    views = [
        row.trace.view(None, row.filter, row.position, (row.pair.first, row.pair.second))
        for row in rows
    ]
    headings = [_heading(row, way, leans) for row in rows]
    stacked = charts.sampling_spec(views, [row.pair.first for row in rows], headings)
    header.headline(line)
    taps, effects = st.columns([3, 1])
    with taps:
        figure.draw(stacked, "apart", alt="One filter's taps, with a row for each gap")
        if any(
            row.reads_both and view.activation <= 0 for row, view in zip(rows, views, strict=True)
        ):
            st.caption(_SILENT)

    twin = library.twin_of(model)
    table = joint_table(rows, library.open(twin) if twin else None)
    table["joint"] *= way
    joint, signs = charts.joint_spec(table), f"Plus speaks for {plus}, and minus for {minus}."
    with effects:
        figure.draw(joint, "joint", alt="The two words' joint effect at each gap")
        st.caption(literal(signs))
        header.terms("joint effect")
        if twin:
            header.terms("plain twin")
        elif model.has_offsets:
            st.caption("This model has no plain twin here. Turn its offsets off to compare.")

    caption, numbers = [line, *caption_of(first)], partial(charts.sampling_numbers, views)
    menu.chart("The words pulled apart", "apart", stacked, caption, numbers)
    menu.chart("Their joint effect", "joint-effect", joint, [*caption, signs], table)


def _heading(row: Pulled, way: int, leans: str | None) -> str:
    chances = row.trace.probabilities
    answer = str(chances.idxmax())
    is_wrong = leans in chances and answer != leans
    joint = f"{way * row.pair.joint:+z.1f}".replace("-", "−")
    return f"gap {row.gap}\njoint {joint}\n{answer[:10]} {chances.max():.0%}{' ✗' * is_wrong}"
