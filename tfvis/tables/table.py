"""A user's table, what the user can say about how to read it, and how large it may be."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import ftfy
import pandas as pd

from tfvis.errors import TfvisError

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 100 * 2**20, 200_000, 1000, 20_000_000
MAX_UNPACKED_BYTES = 400 * 2**20
Grid = Sequence[Sequence[object]]
TOP_ROWS = 12  # where the header is looked for
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "none": "\0"}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is found out. Rows count from 1, as in a spreadsheet."""

    encoding: str | None = None
    delimiter: str | None = None  # a key of DELIMITERS
    quotes: bool | None = None
    sheet: str | None = None
    header: bool | None = None
    header_row: int | None = None
    first_row: int | None = None


class Note(NamedTuple):
    words: str  # one fact about how a file was read
    flag: str = ""  # the flag that changes it


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame  # trimmed strings, under unique names
    problems: pd.Series  # why each row cannot be used, or ""
    source: Grid = ()  # the header and the same rows, exactly as they came
    notes: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()
    formats: Mapping[int, str] = field(default_factory=dict)  # Excel's, by column of `source`
    places: Mapping[str, int] = field(default_factory=dict)  # each column's, in `source`

    def with_cells(self, column: str, cells: Mapping[int, str]) -> "Table":
        """The same table, with new text in some rows of one column."""
        rows, source, place = self.rows.copy(), list(self.source), self.places.get(column, 0)
        rows.loc[list(cells), column] = list(cells.values())
        for row, cell in cells.items() if source else ():
            old = [*source[row + 1], *[""] * (place - len(source[row + 1]))]
            source[row + 1] = [*old[:place], cell, *old[place + 1 :]]
        return replace(self, rows=rows, source=source)


def check_size(rows: int, columns: int, empty_rows: int = 0) -> None:
    if rows > MAX_ROWS:
        raise TfvisError(f"The file has more than {MAX_ROWS:,} rows. Split it.")
    if columns > MAX_COLUMNS:
        raise TfvisError(f"The file has more than {MAX_COLUMNS:,} columns.")
    if (rows + empty_rows) * columns > MAX_CELLS:
        raise TfvisError(f"The file has more than {MAX_CELLS:,} cells. Remove unused columns.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TfvisError(f"The file unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Split it.")


def mended(text: str) -> str:
    """One stray byte makes UTF-8 pass for another encoding. ftfy undoes that."""
    return text if text.isascii() else ftfy.fix_encoding(text)


def one_cell(values: Sequence[object]) -> object:
    """Nothing, the one value, or several different values as a JSON list."""
    distinct = list(dict.fromkeys(value for value in values if value is not None))
    if len(distinct) > 1:
        return json.dumps(list(values), ensure_ascii=False, default=str)
    return distinct[0] if distinct else None


def listed(names: list[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:20])
    return shown if len(names) <= 20 else f"{shown} and {len(names) - 20} more"
