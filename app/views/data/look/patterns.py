"""The words that the model relies on, and a way to make the next model ignore some."""

from typing import Any

import pandas as pd
import streamlit as st

from tfvis.corpus import Exploration
from ui import figure, header, link, tables
from views.data import row_list
from views.data.fix import fixes, training
from views.data.work import Work

_PATTERNS_SHOWN = 500
_EFFECT = tables.number("effect")


def show(work: Work) -> None:
    found, key = work.found, work.file.key(f"pattern_{work.model.name}")
    with header.row():
        label = row_list.choose_label("For the class", found, f"class_{key}")
        st.caption(
            "A pattern is a few words that speak for a class. Its effect is how far they push the "
            "answers over the whole file, in log-odds. Click one to list its rows."
        )
        name = "patterns" if label is None else "patterns-of-one-class"
        figure.table_download("Download", name, lambda: _by_row(found, label))
    patterns = found.patterns()
    if label:
        patterns = patterns[patterns["label"] == label]
    if patterns.empty:
        st.info("No word in this file speaks for that class.")
        return
    clicked = st.session_state.get(key)
    chosen = patterns.loc[clicked if clicked in patterns.index else patterns.index[0]]
    _listing(work, patterns.head(_PATTERNS_SHOWN), key, chosen.name, label)
    uses = found.uses(chosen["pattern"], chosen["label"])
    uses = uses[~uses.index.duplicated()]
    header.headline(f"{len(uses):,} row(s) have the reason “{chosen['pattern']}”.")
    rows = found.answers().loc[uses.index].assign(filters=uses["filters"])
    row_list.step_through(found, rows, key)


def _listing(work: Work, patterns: pd.DataFrame, key: str, chosen: Any, label: str | None) -> None:
    def choose(row: pd.Series) -> None:
        st.session_state[key] = row.name

    def ignore(row: Any) -> None:
        choose(row)
        phrase = work.found.whole_phrase(row["pattern"], patterns["label"][row.name])
        work.fixes.ignore(phrase, work.model)

    can_fix = training.offered() and work.file.own.labels is not None
    listing, phrases = st.columns([3, 2], gap="medium") if can_fix else (st.container(), None)
    shown = patterns.assign(label=patterns["label"].map(work.found.scored.spelled))
    with listing:
        tables.clickable(
            shown[["pattern", "label", "effect", "texts"]],
            f"patterns_{key}",
            choose,
            rows=6,
            column_config={"label": None if label else "speaks for", "effect": _EFFECT},
            marked=chosen,
            action=("Ignore this", ignore) if can_fix else None,
        )
    if phrases:
        with phrases:
            st.caption(
                "A shortcut, such as a signature, says nothing about the task. Ignoring a pattern "
                "takes out the whole repeated phrase around it. Look through each class for one."
            )
            if fixes.edit_phrases(work.fixes, work.model) != work.model.ignore:
                st.button("Train without them", on_click=link.update, args=({"section": "train"},))


def _by_row(found: Exploration, label: str | None) -> pd.DataFrame:
    """A line for each reason, under its pattern, and the patterns in their order."""
    totals = found.patterns().set_index(["label", "pattern"])["effect"]
    uses = found.uses(label=label)
    uses["total_effect"] = totals.reindex(
        [*zip(uses["towards"], uses["pattern"], strict=True)]
    ).array
    uses["effect"] = uses["effect"].abs()
    uses = uses.sort_values(["total_effect", "pattern"], ascending=False, kind="stable")
    return row_list.joinable(found, uses)
