"""The controls that overrule how a file is read, and a preview of the result."""

from functools import partial
from typing import Any

import streamlit as st

from tfvis.tables import DELIMITERS, Columns, ReadOptions, Table

_ENCODINGS = "utf-8 windows-1252 mac-roman utf-16-le cp1250 cp1251 cp932 gb18030".split()
_SETTINGS = ("encoding", "delimiter", "quotes", "sheet", "header_row", "first_row")
_FIND_OUT = "find out"
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 30


def chosen(serial: int) -> ReadOptions:
    """What the controls for that upload say. It is needed before they can be drawn."""
    values: dict[str, Any] = {name: st.session_state.get(f"{name}_{serial}") for name in _SETTINGS}
    if values["header_row"] == 0:
        values |= {"header": False, "header_row": None}
    return ReadOptions(**values)


def controls(serial: int, sheets: tuple[str, ...]) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    common: dict[str, Any] = {"placeholder": _FIND_OUT, "width": 170, "persist_state": "session"}
    select = partial(row.selectbox, index=None, **common)
    number = partial(row.number_input, value=None, step=1, **common)
    if sheets:
        select("Sheet", sheets, key=f"sheet_{serial}")
    else:
        select("Encoding", _ENCODINGS, key=f"encoding_{serial}", accept_new_options=True)
        select("Delimiter", list(DELIMITERS), key=f"delimiter_{serial}")
        meanings = {True: "enclose cells", False: "are just text"}
        select("Quotation marks", meanings, format_func=meanings.get, key=f"quotes_{serial}")
    number("Header row (0 for none)", min_value=0, key=f"header_row_{serial}")
    number("First row of texts", min_value=1, key=f"first_row_{serial}")


def preview(table: Table, columns: Columns) -> None:
    roles = dict.fromkeys(columns.text, "text") | {columns.label or "": "label"}
    names = sorted(table.rows.columns, key=lambda name: name not in roles)[:_PREVIEW_COLUMNS]
    headings = {name: f"{name} (read as the {role})" for name, role in roles.items() if name}
    st.dataframe(table.rows[names].head(_PREVIEW_ROWS), hide_index=True, column_config=headings)
