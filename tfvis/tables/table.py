"""A user's table, and what the user can say about how to read it."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.tables.writing import CELL_LIMIT, csv_text, workbook

DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "none": "\0"}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is found out. Rows count from 1, as in a spreadsheet."""

    encoding: str | None = None
    delimiter: str | None = None  # a key of DELIMITERS
    quotes: bool | None = None
    sheet: str | None = None  # also a file in a zip, or a list in JSON
    header: bool | None = None
    header_row: int | None = None
    first_row: int | None = None


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame  # trimmed strings, under unique names
    problems: pd.Series  # why each row cannot be used, or ""
    source: Sequence[Sequence[object]]  # the header and the same rows, exactly as they came
    places: Mapping[str, int]  # each column's, in `source`
    notes: tuple[str, ...] = ()  # how it was read, each with [the flag that changes it]
    sheets: tuple[str, ...] = ()
    formats: Mapping[int, str] = field(default_factory=dict)  # Excel's, by place
    delimiter: str = ","

    @classmethod
    def of(cls, names: Sequence[object], rows: Sequence[Sequence[object]]) -> Self:
        if not rows:
            raise TfvisError("The file has no rows.")
        columns, places = dict[str, list[str]](), dict[str, int]()
        for place, given in enumerate(map(as_text, names)):
            cells = [as_text(row[place]) if place < len(row) else "" for row in rows]
            if given or any(cells):
                name = stem = " ".join(given.split()) or f"column {len(columns) + 1}"
                copy = 1
                while name in columns:
                    name = f"{stem} ({(copy := copy + 1)})"
                columns[name], places[name] = cells, place
        problems = pd.Series([""] * len(rows), dtype=str)
        return cls(pd.DataFrame(columns, dtype=str), problems, [names, *rows], places)

    def with_problems(self, problems: Sequence[str]) -> Self:
        if all(problems):
            raise TfvisError(f"No row can be read: {problems[0]}.")
        return replace(self, problems=pd.Series(problems, dtype=str))

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*notes, *self.notes))

    def among(self, sheet: str, sheets: list[str]) -> Self:
        others = listed([other for other in sheets if other != sheet])
        note = f"sheet {sheet!r}{others and ', and not '}{others} [--sheet]"
        return replace(self, sheets=tuple(sheets)).noting(note)

    def with_cells(self, column: str, values: Mapping[int, object]) -> Self:
        """The same table, with new values in some rows of one column."""
        cells, source, place = self.cells.copy(), list(self.source), self.places[column]
        cells.loc[list(values), column] = list(map(as_text, values.values()))
        for row, value in values.items():
            old = [*source[row + 1], *[""] * (place - len(source[row + 1]))]
            source[row + 1] = [*old[:place], value, *old[place + 1 :]]
        return replace(self, cells=cells, source=source)

    def to_bytes(self, kind: str, beside: pd.DataFrame | None = None) -> bytes:
        """The table as it came, as csv or xlsx, with a row of `beside` to the right of each row."""
        ours = pd.DataFrame(index=self.cells.index) if beside is None else beside
        if kind == "xlsx":
            cut = [any(len(str(cell)) > CELL_LIMIT for cell in row) for row in self.source[1:]]
            note = f"A cell was cut to Excel's limit of {CELL_LIMIT:,} characters."
            ours = ours.assign(cut=[note * is_cut for is_cut in cut]) if any(cut) else ours
        prefix, taken = "tfvis_", {name.casefold() for name in self.places}
        while any(f"{prefix}{name}".casefold() in taken for name in ours):
            prefix += "new_"
        ours = ours.add_prefix(prefix)
        # With nothing beside them, rows keep their lengths, so one that was too long still is.
        width = max(map(len, self.source)) if len(ours.columns) else 0
        pairs = zip(self.source, [ours.columns, *ours.to_numpy(object)], strict=True)
        rows = [[*theirs, *[""] * (width - len(theirs)), *added] for theirs, added in pairs]
        rows = rows if any(rows[0]) else rows[1:]
        if kind == "xlsx":
            return workbook(rows, self.formats)
        texts = ([c if isinstance(c, str) else as_text(c) for c in row] for row in rows)
        return csv_text(texts, self.delimiter).encode("utf-8-sig")


def as_text(value: object) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip()).replace("\r\n", "\n").replace("\r", "\n")
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).lower()


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:20])
    return shown if len(names) <= 20 else f"{shown} and {len(names) - 20} more"
