"""Lists of a file's rows. Each row opens on the Sentence page, and each list downloads."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from tfvis.charts import Mark, account_html, marked_sentence
from tfvis.corpus import Exploration
from tfvis.text import literal
from ui import browser, figure, link, tables

_ROWS_IN_VIEW = 7
_WHOLE_TEXT = 80  # tokens
_HEADINGS = {
    "label": "answer",
    "confidence": tables.percent("how sure", "The probability of the answer."),
    "true_label": "true label",
    "main_reason": "main reason for it",
}


def joinable(found: Exploration, rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` between their numbers in the file and its other columns, such as an ID."""
    numbered = rows.drop(columns="tokens", errors="ignore")
    numbered.insert(0, "#", rows.index + 1)
    for name in {"towards", "other_label", "twin_label"}.intersection(rows):
        numbered[name] = numbered[name].map(found.scored.spelled)
    if "filters" in rows:  # The strongest comes first.
        layers_and_filters = numbered.pop("filters")
        numbered["layer"], numbered["filter"] = (layers_and_filters.str[0].str[i] for i in (0, 1))
    return found.scored.identified(numbered)


def download(found: Exploration, name: str, rows: pd.DataFrame, label: str = "Download") -> None:
    figure.table_download(label, name, lambda: joinable(found, rows))


def choose_label(title: str, found: Exploration, key: str) -> str | None:
    return st.selectbox(
        title,
        found.model.labels,
        None,
        format_func=found.scored.spelled,
        placeholder="any",
        width=200,
        key=key,
        persist_state="session",
    )


def step_through(
    found: Exploration,
    rows: pd.DataFrame,
    name: str,
    headings: Mapping[str, Any] = _HEADINGS,
    detail: Callable[[int], None] | None = None,
) -> None:
    """A table of rows, and under it the current row's reasons, or else its `detail`.

    A row that has `filters` opens on the first of them.
    """
    if rows.empty:
        return
    shown = ["text", *(column for column in headings if column in rows)]
    if "problem" in rows and rows["problem"].any():
        shown.append("problem")
    top = st.empty()
    index = tables.current_row(joinable(found, rows[shown]), name, _ROWS_IN_VIEW, headings)
    if index != rows.index[0]:  # The user chose it, and its reasons may be below the screen.
        with top:
            browser.bring_into_view(name)
    text, problem = found.scored.answers.loc[index, ["text", "problem"]]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**Row {index + 1:,}**", width="content")
        st.button("Previous", size="small", on_click=tables.step, args=(name, -1))
        st.button("Next", size="small", on_click=tables.step, args=(name, 1))
        if not problem:
            open_button(text, "open", rows["filters"][index][0] if "filters" in rows else None)
        st.caption("Click a row, or use ↑ and ↓. Click a heading to sort.", width="content")
    if problem:
        st.info(f"It was not scored. {literal(problem)}")
    elif detail:
        detail(index)
    else:
        st.html(account_html(found.model.trace(text).account()))


def sentence(
    found: Exploration, row: Any, remark: str, key: str, filter: tuple[str, int], arc: bool = False
) -> None:
    """One line for a row with `text` and `tokens`: the whole text, with those words marked."""
    typed, marks = found.model.read(row.text), dict.fromkeys(row.tokens, Mark())
    marked = marked_sentence(typed, marks, row.tokens if arc else (), _WHOLE_TEXT)
    note = escape(f"Row {row.Index + 1:,} · {remark}")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(f'{marked}<br><small style="opacity:0.75">{note}</small>', width="stretch")
        open_button(row.text, key, filter)


def open_button(text: str, key: str, filter: tuple[str, int] | None = None) -> None:
    st.button(
        "Open",
        key=key,
        icon=":material/open_in_new:",
        size="small",
        on_click=link.show_sentence,
        args=(text,),
        kwargs={"layer": filter[0], "filter": filter[1]} if filter else {},
    )
