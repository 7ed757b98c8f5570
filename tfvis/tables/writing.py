"""A table as the bytes of a file. No text becomes a formula in a spreadsheet."""

import io
import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from tfvis.errors import TfvisError
from tfvis.tables.table import Grid, Table

MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "json": "application/json",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_MOST_CHARACTERS = 32_767  # in a cell of Excel
_EXACT_INTEGERS = 10**15
_OPTIONS = {"in_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
_TIMES = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def format_of(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in MEDIA_TYPES:
        raise TfvisError(f"End the name {path} with a format: .{', .'.join(MEDIA_TYPES)}.")
    return kind


def table_bytes(frame: pd.DataFrame, kind: str) -> bytes:
    """`kind` is a key of MEDIA_TYPES. The index is not written."""
    match kind:
        case "csv" | "tsv":  # The byte order mark makes Excel read it as UTF-8.
            return to_csv(frame, "," if kind == "csv" else "\t").encode("utf-8-sig")
        case "json" | "jsonl":
            as_lines: Any = {"lines": kind == "jsonl", "double_precision": 6}
            return frame.to_json(orient="records", force_ascii=False, **as_lines).encode()
        case "parquet":
            return frame.to_parquet(index=False)
        case "xlsx":
            return _workbook([[*frame.columns], *frame.to_numpy(object)], {})
    raise TfvisError(f"{kind!r} is none of the formats {', '.join(MEDIA_TYPES)}.")


def to_csv(frame: pd.DataFrame, delimiter: str = ",") -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    cells = frame.astype(object).map(_csv_cell)
    header = [_csv_cell(name) for name in frame.columns]
    return cells.to_csv(sep=delimiter, index=False, header=header, lineterminator="\n")


def whole_table(table: Table, ours: pd.DataFrame) -> bytes:
    """The user's table as xlsx, exactly as it came, with a row of `ours` beside each row."""
    source, width = table.source, max(map(len, table.source))
    cut = [any(len(str(cell)) > _MOST_CHARACTERS for cell in row) for row in source[1:]]
    if any(cut):
        note = f"A cell was cut to Excel's limit of {_MOST_CHARACTERS:,} characters."
        ours = ours.assign(cut=[note if is_cut else "" for is_cut in cut])
    prefix, taken = "tfvis_", {str(name).strip().casefold() for name in source[0]}
    while any(f"{prefix}{name}".casefold() in taken for name in ours):
        prefix += "new_"
    pairs = zip(source, [ours.add_prefix(prefix).columns, *ours.to_numpy(object)], strict=True)
    rows = [[*theirs, *[""] * (width - len(theirs)), *beside] for theirs, beside in pairs]
    return _workbook(rows, table.formats)


def _csv_cell(value: object) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if pd.api.types.is_float(value):
        return f"{value:.6f}"
    # The csv module leaves a bare CR unquoted, and what follows it would start a row.
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _workbook(rows: Grid, formats: Mapping[int, str]) -> bytes:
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
    """Text is always stored as text, so that none becomes a formula, a link or a number."""
    if pd.isna(value) or value == "":
        return
    if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take it for ready-made XML, unless it comes in pieces.
        sheet.write_rich_string(row, column, "<", "r", value[2 : _MOST_CHARACTERS - 2])
    elif isinstance(value, str) or (isinstance(value, int) and abs(value) > _EXACT_INTEGERS):
        sheet.write_string(row, column, str(value))
    else:
        sheet.write(row, column, value, style)
