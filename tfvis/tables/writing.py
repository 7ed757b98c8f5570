"""A table as the bytes of a file. No text becomes a formula in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from tfvis.errors import TfvisError

MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "json": "application/json",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
CELL_LIMIT, _EXACT_DIGITS, _FIRST_YEAR = 32_767, 15, 1900  # Excel's
# A text that looks guarded is guarded again, so that reading can always undo it.
_FORMULA = re.compile(r"'*+(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)\s*[=+\-@]")
_OPTIONS = {"in_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
_TIMES = dict.fromkeys([datetime, pd.Timestamp], "yyyy-mm-dd hh:mm:ss") | {date: "yyyy-mm-dd"}
_TIMES |= dict.fromkeys([timedelta, pd.Timedelta], "[h]:mm:ss") | {time: "hh:mm:ss"}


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
            return workbook([[*frame.columns], *frame.to_numpy(object)], {})
    raise TfvisError(f"{kind!r} is none of the formats {', '.join(MEDIA_TYPES)}.")


def to_csv(frame: pd.DataFrame, delimiter: str = ",") -> str:
    cells = frame.astype(object).where(frame.notna(), "").to_numpy()
    rows = ([f"{c:.6f}" if pd.api.types.is_float(c) else str(c) for c in row] for row in cells)
    return csv_text([map(str, frame.columns), *rows], delimiter)


def csv_text(rows: Iterable[Iterable[str]], delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def _guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    # The csv module leaves a bare CR unquoted, and what follows it would start a row.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def workbook(rows: Sequence[Sequence[object]], formats: Mapping[int, str]) -> bytes:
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
    too_long = (
        isinstance(value, int | Decimal) and len(re.findall(r"\d", str(value))) > _EXACT_DIGITS
    )
    if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take it for ready-made XML, unless it comes in pieces.
        sheet.write_rich_string(row, column, "<", "r", value[2 : CELL_LIMIT - 2])
    elif isinstance(value, str) or too_long or getattr(value, "year", _FIRST_YEAR) < _FIRST_YEAR:
        sheet.write_string(row, column, str(value))
    else:
        sheet.write(row, column, value, style)
