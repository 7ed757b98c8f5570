"""Streamlit's table, with a chosen row or a button in each row."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from ui import link

Action = tuple[str, Callable[[Any], None]]  # a button's label, and what it does with its row
_ROW_HEIGHT = 35
_BUTTON = "_button"


def percent(label: str, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format="percent", help=help)


def number(label: str, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format="%.2f", help=help)


def show(
    table: pd.DataFrame,
    name: str,
    alt: str,
    columns: Mapping[str, Any] | None = None,
    rows: int = 8,
    action: Action | None = None,
    choose: bool = False,
) -> Any:
    """With `choose`, one row is always chosen, at first the top one, and it is returned.

    `columns` holds a heading, None to hide it, or `percent` or `number`, by column.
    """
    shown, config = table, dict(columns or {})
    if action:
        label, act = action
        click = f"click_{name}"
        shown = table.assign(**{_BUTTON: label})
        config[_BUTTON] = st.column_config.ButtonColumn(
            "",
            pinned=True,
            key=click,
            on_click=lambda: act(table.iloc[st.session_state[click]["row"]]),
        )
    options: dict[str, Any] = {
        "height": _ROW_HEIGHT * (min(rows, max(len(table), 1)) + 1) + 3,
        "hide_index": True,
        "column_config": config,
        "placeholder": "",
        "alt": alt,
    }
    if not choose or table.empty:
        st.dataframe(shown, **options)
        return None
    # A selection is a position, so it must not outlive the rows that it was made among.
    key = f"table_{name}_{hash(tuple(table.index))}"
    event = st.dataframe(
        shown, key=key, on_select="rerun", selection_mode="single-row-required", **options
    )
    return table.iloc[next(iter(event.selection.rows), 0)]


def opens_sentence(**settings: object) -> Action:
    """The action that opens a row's `text` on the Sentence page."""
    return "Open", lambda row: link.show_sentence(row["text"], **settings)
