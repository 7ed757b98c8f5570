"""A table, and its bytes as a file. No text that is written becomes a spreadsheet's formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any, Self

import pandas as pd
import xlsxwriter
from pandas.api.types import is_float

from tfvis.errors import TfvisError

MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "json": "application/json",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_CELL_LIMIT, _EXACT_DIGITS, _FIRST_YEAR = 32_767, 15, 1900  # Excel's
# A text that looks guarded is guarded again, so that reading can always undo it.
_FORMULA = re.compile(r"'*+(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)\s*[=+\-@]")
_OPTIONS = {"in_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
_TIMES = dict.fromkeys([datetime, pd.Timestamp], "yyyy-mm-dd hh:mm:ss") | {date: "yyyy-mm-dd"}
_TIMES |= dict.fromkeys([timedelta, pd.Timedelta], "[h]:mm:ss") | {time: "hh:mm:ss"}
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
                for copy in range(2, len(columns) + 2):
                    name = f"{stem} ({copy})" if name in columns else name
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
            cut = [any(len(str(cell)) > _CELL_LIMIT for cell in row) for row in self.source[1:]]
            note = f"A cell was cut to Excel's limit of {_CELL_LIMIT:,} characters."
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
            return _workbook(rows, self.formats)
        texts = ([c if isinstance(c, str) else as_text(c) for c in row] for row in rows)
        return _csv(texts, self.delimiter)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip()).replace("\r\n", "\n").replace("\r", "\n")
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    return str(value).lower().removesuffix(" 00:00:00")  # A date is shown without midnight.


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:20]) + " and more" * (len(names) > 20)


def table_bytes(frame: pd.DataFrame, kind: str) -> bytes:
    """`kind` is a key of MEDIA_TYPES. The index is not written."""
    match kind:
        case "csv" | "tsv":
            cells = frame.astype(object).where(frame.notna(), "").to_numpy()
            rows = ([f"{c:.6f}" if is_float(c) else str(c) for c in row] for row in cells)
            return _csv([map(str, frame.columns), *rows], "," if kind == "csv" else "\t")
        case "json" | "jsonl":
            as_lines: Any = {"lines": kind == "jsonl", "double_precision": 6}
            return frame.to_json(orient="records", force_ascii=False, **as_lines).encode()
        case "parquet":
            return frame.to_parquet(index=False)
        case "xlsx":
            return _workbook([[*frame.columns], *frame.to_numpy(object)], {})
    raise TfvisError(f"{kind!r} is none of the formats {', '.join(MEDIA_TYPES)}.")


def _csv(rows: Iterable[Iterable[str]], delimiter: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # The byte order mark tells Excel that it is UTF-8.


def _guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    # The csv module leaves a bare CR unquoted, and what follows it would start a row.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _workbook(rows: Sequence[Sequence[object]], formats: Mapping[int, str]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, _OPTIONS) as book:
        sheet, style = book.add_worksheet(), cache(lambda f: book.add_format({"num_format": f}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(rows[0]) - 1, 19)  # A date that does not fit shows as ####.
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                shown = formats.get(column) or _TIMES.get(type(value))
                _write(sheet, row, column, value, style(shown) if shown else None)
    return content.getvalue()


def _write(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    """Text is stored as text, and so is whatever Excel would change, such as a long ID."""
    if pd.isna(value) or value == "":
        return
    digits = re.findall(r"\d", str(value)) if isinstance(value, int | Decimal) else ()
    is_changed = len(digits) > _EXACT_DIGITS or getattr(value, "year", _FIRST_YEAR) < _FIRST_YEAR
    if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take it for ready-made XML, unless it comes in pieces.
        sheet.write_rich_string(row, column, "<", "r", value[2 : _CELL_LIMIT - 2])
    elif isinstance(value, str) or is_changed:
        sheet.write_string(row, column, str(value))
    else:
        sheet.write(row, column, value, style)
