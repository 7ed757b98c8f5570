"""The words that the model relies on, and a way to make the next model ignore some."""

import pandas as pd
import streamlit as st

from tfvis.corpus import Exploration
from ui import header, link, table
from ui.downloads import Downloads
from views.data import rows, training
from views.data.work import Work, offer_rows

_SHOWN = 500
_COLUMNS = {"label": "speaks for", "effect": table.number("effect")}


def show(work: Work, menu: Downloads) -> None:
    found = work.found
    with header.row():
        label = work.choose_class("For the class", "speaks_for")
        st.caption(
            "A pattern is a few words that speak for a class. Its effect is how far they push the "
            "answers over the whole file, in log-odds. Tick one to list its rows."
        )
    offer_rows(menu, "Each use of these patterns", "patterns", lambda: _by_row(found, label))
    patterns = found.patterns()[["pattern", "label", "effect", "texts"]]
    patterns = (patterns[patterns["label"] == label] if label else patterns).head(_SHOWN)
    if patterns.empty:
        st.info("No word in this file speaks for that class.")
        return
    can_fix = training.offered() and work.rows.labels is not None
    listing, fixing = st.columns([3, 2], gap="medium") if can_fix else (st.container(), None)
    with listing:
        key, shown = work.key(f"patterns_{work.model.name}"), found.spelled_out(patterns)
        chosen = table.show(shown, key, "The patterns", _COLUMNS, rows=6, choose=True)
    pattern, label = patterns.loc[chosen.name, ["pattern", "label"]]
    if fixing:
        with fixing:
            _ignoring(work, pattern, label)
    uses = found.uses(pattern, label)
    uses = uses[~uses.index.duplicated()]
    header.headline(f"{len(uses):,} row(s) have the reason “{pattern}”.")
    rows.list_rows(work, found.answers().loc[uses.index].assign(filters=uses["filters"]), "uses")


def _ignoring(work: Work, pattern: str, label: str) -> None:
    def ignore() -> None:
        phrase = work.found.whole_phrase(pattern, label)
        if phrase.casefold() not in map(str.casefold, work.file.phrases):
            work.file.phrases = (*work.file.phrases, phrase)

    st.caption(
        "A shortcut, such as a signature, says nothing about the task. Ignoring a pattern takes "
        "out the whole repeated phrase around it. Look through each class for one."
    )
    with st.container(horizontal=True):
        st.button("Ignore this pattern", on_click=ignore)
        if not {*work.file.phrases} <= {*work.model.ignore}:
            st.button("Train without them", on_click=link.update, args=({"section": "train"},))
    work.edit_phrases()


def _by_row(found: Exploration, label: str | None) -> pd.DataFrame:
    """A line for each reason, under its pattern, and the patterns in their order."""
    uses = found.uses(label=label).assign(effect=lambda uses: uses["effect"].abs())
    totals = uses.groupby(["towards", "pattern"])["effect"].transform("sum").to_numpy()
    uses = uses.assign(total_effect=totals)
    return found.for_a_file(uses.sort_values(["total_effect", "pattern"], ascending=False))
