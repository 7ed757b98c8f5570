"""Reads a user's CSV, TSV, xlsx, JSON Lines or plain text file as a table of strings."""

import io
import json
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import openpyxl
import pandas as pd
from openpyxl.utils.escape import unescape

from tfvis.errors import TfvisError
from tfvis.tables import delimited
from tfvis.tables.delimited import MAX_COLUMNS, SAMPLE_ROWS, Row, trimmed

MAX_ROWS = 200_000
MAX_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 400 * 2**20
MAX_CELLS = 20_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_EXCEL_ROWS = 2**20
# Titles and the header are read before it is known that they are not rows.
_SPARE_ROWS = 20


@dataclass(frozen=True)
class Table:
    """`problems` says for each row why it cannot be used, or ""; `notes` how the file was read."""

    rows: pd.DataFrame
    problems: pd.Series
    notes: tuple[str, ...]


def read_table_file(path: Path, header: bool | None = None) -> Table:
    try:
        _check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        raise TfvisError(f"Cannot read {str(path)!r}: {error.strerror}.") from error
    return read_table(content, path.name, header)


def read_table(content: bytes, name: str, header: bool | None = None) -> Table:
    """`header` says whether the file has one; None finds out."""
    _check_bytes(len(content))
    suffix = Path(name).suffix.lower()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TfvisError("This is an old (.xls) or encrypted workbook. Save it as .xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(content, header)
    text = _decode(content)
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"[^"\n]*"\s*:', text):
        return _read_json(text)
    return _read_text(text, suffix in (".csv", ".tsv"), header)


def _decode(content: bytes) -> str:
    match = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or 4 * str(match).count("\0") > len(str(match)):
        raise TfvisError("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    text = str(match).replace("\ufeff", "").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_text(text: str, expect_table: bool, header: bool | None) -> Table:
    if hint := re.match(r'"?sep=([,;|\t])"?\n', text):  # Excel's way to name the delimiter.
        return _from_grid(_collect(delimited.split_rows(text[hint.end() :], hint[1])), header)
    if delimiter := delimited.find_delimiter(text, expected=expect_table):
        return _from_grid(_collect(delimited.split_rows(text, delimiter)), header)
    if expect_table:
        return _from_grid(_collect(delimited.single_column(text)), header)
    lines = _collect([line[0]] for line in re.finditer(r"\S.*", text))
    if header or (header is None and delimited.find_named_header(lines[:1]) == 0):
        notes = [f"The first line, {lines[0][0][:40]!r}, was read as a header."] if lines else []
        return _table(["text"], lines[1:], [""] * len(lines[1:]), notes)
    return _table(["text"], lines, [""] * len(lines), [])


def _read_workbook(content: bytes, header: bool | None) -> Table:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise TfvisError(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.")
        with (
            warnings.catch_warnings(action="ignore"),  # About styles and the like.
            closing(
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            ) as book,
        ):
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheet = max(sheets, key=_sheet_rank)
            grid = _collect(_sheet_rows(sheet))
    except TfvisError:
        raise
    except Exception as error:  # What openpyxl raises on a damaged file has no common base.
        raise TfvisError("The file is a damaged workbook, or an archive but not .xlsx.") from error
    notes = [f"Read the sheet {sheet.title!r}, one of {len(sheets)}."] if len(sheets) > 1 else []
    width = max(map(len, grid), default=0)
    _check_shape(len(grid) - _SPARE_ROWS, width)
    return _from_grid([row + [""] * (width - len(row)) for row in grid], header, notes)


def _sheet_rank(sheet: Any) -> tuple[bool, int]:
    """The first sheet with a conventional header wins, or else the longest."""
    rows = _collect(islice(filter(any, _sheet_rows(sheet)), SAMPLE_ROWS))
    named = len(rows) > 1 and delimited.find_named_header(rows) is not None
    return named, 0 if named else len(rows)


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # The stated size may be wrong, or the whole grid.
    visited = 0
    for cells in islice(sheet.iter_rows(), _EXCEL_ROWS):
        visited += len(cells)
        if visited > MAX_CELLS:
            raise TfvisError(f"The sheet spans more than {MAX_CELLS:,} cells.")
        yield trimmed(["" if cell.value is None else _shown(cell) for cell in cells])


def _shown(cell: Any) -> str:
    if isinstance(cell.value, str):
        return str(unescape(cell.value)).replace("\r\n", "\n")
    if re.fullmatch("0+", cell.number_format):
        return _as_text(cell.value).zfill(len(cell.number_format))
    return _as_text(cell.value)


def _read_json(text: str) -> Table:
    names: dict[str, None] = {}
    records, problems = [], []
    for place, value in _json_values(text):
        if isinstance(value, str):
            value = {"text": value}
        fine = isinstance(value, dict)
        record = {key.strip(): _as_text(cell) for key, cell in value.items()} if fine else {}
        if not fine or any(record.values()):
            names.update(dict.fromkeys(record))
            records.append(record)
            problems.append("" if fine else f"{place} is not a valid JSON object")
            _check_shape(len(records), len(names))
    rows = [[record.get(name, "") for name in names] for record in records]
    return _table([_as_text(name) for name in names], rows, problems, [])


def _json_values(text: str) -> Iterator[tuple[str, Any]]:
    if text.lstrip().startswith("[") and isinstance(items := _parse_json(text), list):
        yield from ((f"item {number}", item) for number, item in enumerate(items, 1))
        return
    number, counted = 1, 0
    for line in re.finditer(r"\S.*", text):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        yield f"line {number}", _parse_json(line[0].rstrip().removesuffix(","))


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
        case datetime():
            return str(value).removesuffix(" 00:00:00")
        case bool() | list() | dict():
            value = json.dumps(value, ensure_ascii=False)
    # JSON can spell half of an emoji, which no encoding can store.
    return str(value).encode(errors="replace").decode().strip()


def _collect(rows: Iterable[Row]) -> list[Row]:
    """Stripped rows without the empty ones. Stops reading as soon as a limit is passed."""
    grid: list[Row] = []
    width = 0
    for row in rows:
        if any(cells := [cell.strip() for cell in row]):
            grid.append(cells)
            width = max(width, len(cells))
            _check_shape(len(grid) - _SPARE_ROWS, width)
    return grid


def _from_grid(grid: list[Row], header: bool | None, sheet_notes: Iterable[str] = ()) -> Table:
    if not grid:
        raise TfvisError("The file has no rows.")
    titles, has_header, notes = delimited.find_header(grid[:SAMPLE_ROWS], header)
    notes = [*sheet_notes, *notes]
    rows = grid[titles:]
    if has_header:
        names = rows[0]
        rows = [row for row in rows if row != names]  # Joined exports repeat it.
        if repeats := len(grid) - titles - 1 - len(rows):
            notes.append(f"Skipped {repeats} repeat(s) of the header.")
    else:
        widths = Counter(len(row) for row in rows if len(row) > 1)
        names = [""] * max(widths, key=widths.__getitem__, default=1)
    width = len(names)
    problems = [
        f"the row has {len(trimmed(row))} cells, not {width}: is a text missing its quotes?"
        if any(row[width:])
        else ""
        for row in rows
    ]
    return _table(names, [row[:width] + [""] * (width - len(row)) for row in rows], problems, notes)


def _table(names: Row, rows: list[Row], problems: list[str], notes: list[str]) -> Table:
    if not rows:
        raise TfvisError("The file has no rows.")
    if all(problems):
        raise TfvisError(f"No row can be read. The first: {problems[0]}")
    _check_shape(len(rows), len(names))
    columns: dict[str, list[str]] = {}
    for index, given in enumerate(names):
        cells = [unicodedata.normalize("NFC", row[index]) for row in rows]
        if given or any(cells):
            name = stem = " ".join(given.split()) or f"column {len(columns) + 1}"
            copy = 1
            while name in columns:
                copy += 1
                name = f"{stem} ({copy})"
            columns[name] = cells
    return Table(pd.DataFrame(columns, dtype=str), pd.Series(problems, dtype=str), tuple(notes))


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TfvisError(f"The file is larger than {MAX_BYTES >> 20} MB. Split it.")


def _check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise TfvisError(f"The file has more than {MAX_ROWS:,} rows. Split it.")
    if columns > MAX_COLUMNS:
        raise TfvisError(f"The file has more than {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise TfvisError(f"The file has more than {MAX_CELLS:,} cells. Remove unused columns.")
