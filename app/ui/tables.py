"""Tables whose rows can be clicked, or reached by keyboard.

Streamlit's grid cannot do this: it takes Tab for a click, ignores a second click on a cell, and
tells the server nothing of its order, which is lost with the page. So assets/table.js draws a
plain HTML table, and the order and the place are kept here.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from ui import browser, link

_PAGE_ROWS = 100
_MOST_COLUMNS, _LONGEST_CELL = 30, 300
Columns = Mapping[str, Any]  # a heading, None to hide it, or `percent` or `number`, by column
Action = tuple[str, Callable[[Any], None]]  # a button's label, and what it does with its row


@dataclass
class _Place:
    """Where a user is in a table. A row is its position as given; a rank, its position as shown."""

    index: pd.Index  # tells when the table has become another
    order: pd.Index = field(init=False)  # rows, by rank
    sort: str | None = None
    descending: bool = False
    first: int = 0  # the rank that the page starts at
    marked: int | None = None

    @property
    def page(self) -> list[int]:
        return self.order[self.first : self.first + _PAGE_ROWS].tolist()

    def rank_of(self, row: int | None) -> int:
        return int((self.order == row).argmax())

    def mark(self, row: int) -> None:
        rank = self.rank_of(row)
        self.marked, self.first = row, rank - rank % _PAGE_ROWS


def percent(label: str, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format="percent", help=help)


def number(label: str, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format="%.2f", help=help)


def clickable(
    table: pd.DataFrame,
    name: str,
    on_row: Callable[[Any], None],
    rows: int = 8,
    column_config: Columns | None = None,
    marked: Hashable = None,
    action: Action | None = None,
) -> None:
    """A click or Enter passes that row to `on_row`. `action` puts a button in each row.

    The row whose index is `marked` stands out; by default, it is the one that was last clicked.
    """
    place = _place(table, name)
    if marked in table.index:
        if (row := list(table.index).index(marked)) != place.marked:
            place.mark(row)
    elif marked is not None:
        place.marked = None
    _draw(table, name, place, rows, column_config or {}, on_row, action)


def of_texts(table: pd.DataFrame, name: str, index: int | None = None, **options: Any) -> None:
    """A click opens the row's text on the Sentence page, on conv1's filter `index` if given."""
    clickable(table, name, lambda row: link.show_sentence(row["text"], filter=index), **options)


def current_row(
    table: pd.DataFrame, name: str, rows: int = 8, column_config: Columns | None = None
) -> Any:
    """Draws a table to step through, by click or arrow key. Returns the current row's index."""
    place = _place(table, name)
    if place.marked not in place.page:
        place.marked = place.page[0]
    _draw(table, name, place, rows, column_config or {}, None)
    return table.index[place.marked]


def step(name: str, by: int) -> None:
    """A callback that moves the current row of that table."""
    place: _Place = st.session_state.table_places[name]
    rank = place.rank_of(place.marked) + by
    if rank in range(len(place.order)):
        place.mark(place.order[rank])


def _place(table: pd.DataFrame, name: str) -> _Place:
    places: dict[str, _Place] = st.session_state.setdefault("table_places", {})
    if name not in places or not places[name].index.equals(table.index):
        places[name] = _Place(table.index)
    place = places[name]
    place.order = pd.RangeIndex(len(table))
    if place.sort in table:
        values = table[place.sort].reset_index(drop=True)
        if pd.api.types.is_object_dtype(values):  # they may be of several types
            values = values.astype(str)
        place.order = values.sort_values(ascending=not place.descending, kind="stable").index
    return place


def _draw(
    table: pd.DataFrame,
    name: str,
    place: _Place,
    rows: int,
    config: Columns,
    on_row: Callable[[Any], None] | None,
    action: Action | None = None,
) -> None:
    key, page = f"table_{name}", place.page
    names = [column for column in table if config.get(str(column), "") is not None]
    shown = table.iloc[page][names[:_MOST_COLUMNS]]

    def act() -> None:
        match st.session_state[key]["action"]:
            case {"row": int(rank)} if rank in range(len(table)):
                place.mark(place.order[rank])
                if on_row:
                    on_row(table.iloc[place.order[rank]])
            case {"act": int(rank)} if action and rank in range(len(table)):
                action[1](table.iloc[place.order[rank]])
            case {"first": int(rank)} if rank in range(len(table)):
                place.first = rank
            case {"sort": str(column)}:
                place.descending = column == place.sort and not place.descending
                place.sort, place.first = column, 0
                if on_row is None:  # stepping starts again from the top
                    place.marked = None

    content = {
        "columns": [_column(shown[column], config.get(str(column)), place) for column in shown],
        "first": place.first,
        "count": len(table),
        "pageRows": _PAGE_ROWS,
        "rowsInView": rows,
        "arrowsChoose": on_row is None,
        "action": action and action[0],
    }
    marked = place.first + page.index(place.marked) if place.marked in page else None
    # Declared on each run, since the registry belongs to the runtime and this module outlives it.
    component = st.components.v2.component(
        "table", css=browser.asset("table.css"), js=browser.asset("table.js")
    )
    component(key=key, data={"content": content, "marked": marked}, on_action_change=act)


def _column(values: pd.Series, config: Any, place: _Place) -> dict[str, Any]:
    settings: dict[str, Any] = {"label": config} if isinstance(config, str) else config or {}
    pattern = settings.get("type_config", {}).get("format")
    order = "descending" if place.descending else "ascending"
    return {
        "name": values.name,
        "label": settings.get("label") or values.name,
        "help": settings.get("help"),
        "numeric": pd.api.types.is_numeric_dtype(values),
        "sorted": order if values.name == place.sort else None,
        "cells": [_cell(value, pattern) for value in values.tolist()],
    }


def _cell(value: Any, pattern: str | None) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if pattern:
        return f"{value:.1%}" if pattern == "percent" else pattern % value
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
