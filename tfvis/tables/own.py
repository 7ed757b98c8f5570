"""Older names, until their last users have moved to `Rows`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tfvis.tables.rows import Rows
from tfvis.tables.rows import tokens_or_problem as tokens_or_problem
from tfvis.tables.table import Table


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]
    label: str | None


class OwnTexts(Rows):
    @classmethod
    def of(cls, table: Table, text: Any = (), label: str | None = None) -> Any:
        if isinstance(text, Columns):
            text, label = text.text, text.label or ""
        return super().of(table, text, label)


def find_columns(table: Table, text: Sequence[str] = (), label: str | None = None) -> Columns:
    rows = Rows.of(table, text, label)
    return Columns(rows.text_columns, rows.label_column)


def joined(table: Table, columns: Sequence[str]) -> pd.Series:
    return Rows.of(table, columns, "").texts


Rows.chosen = property(lambda rows: Columns(rows.text_columns, rows.label_column))  # type: ignore
Table.rows = property(lambda table: table.cells)  # type: ignore
