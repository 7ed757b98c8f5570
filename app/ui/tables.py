"""Tables whose rows can be clicked."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from ui import link

_ROW_PIXELS = 35


def percent(label: str, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format="percent", help=help)


def number(label: str, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format="%.2f", help=help)


def clickable(
    table: pd.DataFrame, name: str, on_row: Callable[[Any], None], rows: int = 8, **options: Any
) -> None:
    """A click on any cell passes that row to `on_row`."""
    key = f"table_{name}"

    def clicked() -> None:
        if cells := st.session_state[key].selection.cells:
            on_row(table.iloc[cells[0][0]])

    st.dataframe(
        table,
        key=key,
        on_select=clicked,
        selection_mode="single-cell",
        hide_index=True,
        height=_ROW_PIXELS * (min(rows, max(1, len(table))) + 1) + 3,
        placeholder="",
        **options,
    )


def of_texts(table: pd.DataFrame, name: str, index: int | None = None, **options: Any) -> None:
    """A click opens the row's text on the Sentence page, on conv1's filter `index` if given."""
    clickable(table, name, lambda row: link.show_sentence(row["text"], filter=index), **options)
