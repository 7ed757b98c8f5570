"""A list of a file's rows to step through, with the current row's reasons beside it."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from tfvis.charts import account_html
from tfvis.corpus.scored import Scored
from tfvis.explain.firings import Firing
from tfvis.model import Model
from tfvis.text.markdown import literal
from ui import link, tables

_ROWS_IN_VIEW = 13
_HEADINGS = {
    "label": "predicted",
    "confidence": tables.percent("how sure", "The probability of the predicted label."),
    "true_label": "true label",
    "reason_1": "main reason",
    "label_offsets_off": "offsets off",
    "probability_lost": tables.percent("probability lost"),
}


def joinable(scored: Scored, rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` between their numbers in the file and its other columns, such as an ID."""
    numbered = rows.copy()
    numbered.insert(0, "#", rows.index + 1)
    return scored.identified(numbered)


def choose_label(
    row: st.delta_generator.DeltaGenerator, title: str, model: Model, key: str
) -> str | None:
    return row.selectbox(
        title, model.labels, None, placeholder="any", width=200, key=key, persist_state="session"
    )


def step_through(
    model: Model,
    scored: Scored,
    rows: pd.DataFrame,
    name: str,
    firings: Mapping[int, Firing] | None = None,
) -> None:
    """`rows` is indexed like `scored.answers`. A row with a firing opens on that filter."""
    if rows.empty:
        return
    rows = rows.assign(confidence=scored.facts["confidence"])
    shown = ["text", *(column for column in _HEADINGS if column in rows)]
    if "problem" in rows and rows["problem"].any():
        shown.append("problem")
    listing, reasons = st.columns([3, 2], gap="medium")
    with listing:
        index = tables.current_row(joinable(scored, rows[shown]), name, _ROWS_IN_VIEW, _HEADINGS)
        st.caption(
            "Click a row, or use the ↑ and ↓ keys, to see its reasons. Open shows where "
            " the filters read it. Click a heading to sort."
        )
    text, problem = scored.answers.loc[index, ["text", "problem"]]
    with reasons:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"**Row {index + 1:,}**", width="stretch")
            st.button("Previous", size="small", on_click=tables.step, args=(name, -1))
            st.button("Next", size="small", on_click=tables.step, args=(name, 1))
            st.button(
                "Open",
                icon=":material/open_in_new:",
                size="small",
                disabled=bool(problem),
                on_click=_open,
                args=(text, firings[index] if firings else None),
            )
        if problem:
            st.info(f"It was not scored. {literal(problem)}")
        else:
            st.html(account_html(model.trace(text).account()))


def _open(text: str, firing: Firing | None) -> None:
    if firing:
        link.show_sentence(text, layer=firing.layer, filter=firing.filter, position=firing.position)
    else:
        link.show_sentence(text)
