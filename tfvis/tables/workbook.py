"""Reads one sheet of an xlsx workbook, with openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from tfvis.errors import TfvisError
from tfvis.tables.header_row import as_text, find_header, table_from_grid, top_rows
from tfvis.tables.table import MAX_COLUMNS, Note, ReadOptions, Table, check_size, listed

MAX_UNPACKED_BYTES = 400 * 2**20
_EXCEL_ROWS = 2**20
_CELL_START = re.compile(rb'<c [^>]*?r="([A-Z]+)')


def read_workbook(content: bytes, reading: ReadOptions) -> Table:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TfvisError(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.")
        widths = [_checked_width(archive.open(p)) for p in archive.namelist() if "worksheets/" in p]
        width = max(widths, default=0) or MAX_COLUMNS + 1
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {each.title: each for each in book.worksheets if each.sheet_state == "visible"}
            name = reading.sheet or _likely_sheet(sheets, width)
            if name not in sheets:
                raise TfvisError(f"There is no sheet {name!r}. The sheets are {listed([*sheets])}.")
            grid = list(_rows(sheets[name], width))
    except TfvisError:
        raise
    except Exception as error:  # What openpyxl raises on a damaged file has no common base.
        raise TfvisError("The file is a damaged workbook, or an archive but not .xlsx.") from error
    others = [other for other in sheets if other != name]
    words = f"sheet {name!r}, and not {listed(others)}" if others else f"sheet {name!r}"
    width = max(map(len, grid), default=0)
    grid = [row + [None] * (width - len(row)) if row else row for row in grid]
    return replace(table_from_grid(grid, reading, [Note(words, "--sheet")]), sheets=tuple(sheets))


def _checked_width(sheet: IO[bytes]) -> int:
    """Measures a sheet from its raw XML, since openpyxl takes many seconds to reach a limit."""
    count, width, rest = 0, 0, b""
    while chunk := sheet.read(2**22):
        *rows, rest = (rest[-(2**22) :] + chunk).split(b"</row>")
        for row in rows:
            last_value = max(row.rfind(b"</v>"), row.rfind(b"</is>"))
            cell = _CELL_START.match(row, row.rfind(b"<c ", 0, last_value))
            if cell and last_value > 0:
                count, width = count + 1, max(width, column_index_from_string(cell[1].decode()))
        check_size(count - 1, width)
    return width


def _likely_sheet(sheets: dict[str, Any], width: int) -> str:
    """The first sheet with a header, passing over those with far less text than another."""
    tops = {name: top_rows(_rows(sheet, width), 200) for name, sheet in sheets.items()}
    words = {name: "".join(map("".join, top.values())).count(" ") for name, top in tops.items()}
    full = [name for name in tops if len(tops[name]) > 1 and 3 * words[name] >= max(words.values())]
    headed = [name for name in full if find_header(tops[name])]
    return headed[0] if headed else max(full or tops, key=lambda name: len(tops[name]))


def _rows(sheet: Any, width: int) -> Iterator[list[object]]:
    sheet.reset_dimensions()  # The stated size may be wrong, or the whole grid.
    for cells in islice(sheet.iter_rows(max_col=width), _EXCEL_ROWS):
        row = [None if cell.value is None else _value(cell) for cell in cells]
        while row and row[-1] is None:
            row.pop()
        yield row


def _value(cell: Any) -> object:
    if isinstance(cell.value, str):
        return unescape(cell.value)
    if re.fullmatch("00+", cell.number_format):  # a code, shown with its leading zeros
        return as_text(cell.value).zfill(len(cell.number_format))
    return cell.value
