"""The words that the model relies on, and a way to make the next model ignore some."""

import streamlit as st

from ui import header
from ui.downloads import Downloads
from views.data import rows, training
from views.data.work import Work

_SHOWN = 500
_COLUMNS = {"label": "speaks for", "effect": st.column_config.NumberColumn(format="%.2f")}


def show(work: Work, menu: Downloads) -> None:
    found, labels = work.found, work.model.labels
    with header.row():
        key = work.key(f"class_{hash(labels)}")
        label = st.selectbox(
            "For the class", labels, None, found.spelled, key, placeholder="any", width=140
        )
        st.caption(
            "A pattern is a few words that speak for a class. Its effect is how far they push the "
            "answers over the whole file, in log-odds. Tick one to list its rows."
        )
    patterns = found.patterns()[["pattern", "label", "effect", "texts"]]
    patterns = patterns[patterns["label"] == label] if label else patterns
    menu.table("These patterns", "patterns", lambda: found.spelled_out(patterns))
    if patterns.empty:
        st.info("No word in this file speaks for that class.")
        return
    listing, fixing = st.columns([3, 2], gap="medium")
    with listing:
        chosen = work.choose_row(found.spelled_out(patterns.head(_SHOWN)), "The patterns", _COLUMNS)
    pattern, label = patterns.iloc[chosen][["pattern", "label"]]
    if training.offered() and work.rows.labels is not None:
        with fixing:
            _ignoring(work, pattern, label)
    uses = found.uses(pattern, label)
    uses = uses[~uses.index.duplicated()]
    header.headline(f"{len(uses):,} row(s) have the reason “{pattern}”.")
    rows.list_rows(work, found.answers().loc[uses.index].assign(filters=uses["filters"]))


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
            training.button("Train without them")
    work.edit_phrases()
