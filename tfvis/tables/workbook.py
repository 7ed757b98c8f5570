"""Reads one sheet of an xlsx, xls or ods workbook, with calamine."""

import io
import re
import warnings
import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import IO, Any

import openpyxl
import python_calamine as calamine
from openpyxl.utils import column_index_from_string

from tfvis.errors import TfvisError
from tfvis.tables.header_row import as_text, find_header, table_from_grid, top_rows
from tfvis.tables.table import Note, ReadOptions, Table, check_size, check_unpacked, listed

_CELL_START = re.compile(rb'<c [^>]*?r="([A-Z]+)(\d+)')
_ROWS_SAMPLED = 200


def read_workbook(content: bytes, reading: ReadOptions) -> Table:
    try:
        if content.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        book = calamine.load_workbook(io.BytesIO(content))
        visible = calamine.SheetVisibleEnum.Visible
        names = [each.name for each in book.sheets_metadata if each.visible == visible]
        name = reading.sheet or _likely_sheet(book, names)
        if name not in names:
            raise TfvisError(f"There is no sheet {name!r}. The sheets are {listed(names)}.")
        grid = _rows(book, name)
    except TfvisError:
        raise
    except Exception as error:  # What a damaged file raises has no common base.
        cause = "is damaged, has a password, or is an archive of other files"
        raise TfvisError(f"The workbook cannot be opened: it {cause}.") from error
    formats = _number_formats(content, name, len(grid[0]) if grid else 1)
    for column, shown in formats.items():
        for row in grid if re.fullmatch("00+", shown) else []:  # a code, with leading zeros
            if isinstance(row[column], float):
                row[column] = as_text(row[column]).zfill(len(shown))
    others = [other for other in names if other != name]
    words = f"sheet {name!r}, and not {listed(others)}" if others else f"sheet {name!r}"
    table = table_from_grid(grid, reading, [Note(words, "--sheet")])
    return replace(table, sheets=tuple(names), formats=formats)


def _check_archive(archive: zipfile.ZipFile) -> None:
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    for path in archive.namelist():
        if "worksheets/" in path:
            _check_sheet(archive.open(path))


def _check_sheet(sheet: IO[bytes]) -> None:
    """From the raw XML, since calamine takes memory for every cell up to the farthest value."""
    count, height, width, rest = 0, 0, 0, b""
    while chunk := sheet.read(2**22):
        *rows, rest = (rest[-(2**22) :] + chunk).split(b"</row>")
        for row in rows:
            last_value = max(row.rfind(b"</v>"), row.rfind(b"</is>"))
            cell = _CELL_START.match(row, row.rfind(b"<c ", 0, last_value))
            if cell and last_value > 0:
                count, height = count + 1, int(cell[2])
                width = max(width, column_index_from_string(cell[1].decode()))
        check_size(count - 1, width, empty_rows=height - count)


def _likely_sheet(book: calamine.CalamineWorkbook, names: list[str]) -> str:
    """The first sheet with a header, passing over those with far less text than another."""
    if len(names) == 1:
        return names[0]
    tops = {name: top_rows(_rows(book, name), _ROWS_SAMPLED) for name in names}
    words = {name: "".join(map("".join, top.values())).count(" ") for name, top in tops.items()}
    full = [name for name in tops if len(tops[name]) > 1 and 3 * words[name] >= max(words.values())]
    headed = [name for name in full if find_header(tops[name])]
    return headed[0] if headed else max(full or tops, key=lambda name: len(tops[name]))


def _rows(book: calamine.CalamineWorkbook, name: str) -> list[list[Any]]:
    return book.get_sheet_by_name(name).to_python(skip_empty_area=False)


def _number_formats(content: bytes, name: str, width: int) -> dict[int, str]:
    """Such as 0%, for each column whose numbers agree on one. calamine does not give them."""
    columns: list[set[str]] = []
    # openpyxl opens only ordinary xlsx. The values of any other workbook are right without it.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[name]
        columns = [
            {cell.number_format for cell in cells if not isinstance(cell.value, str | None)}
            for cells in zip_longest(*sheet.iter_rows(max_row=_ROWS_SAMPLED, max_col=width))
        ]
    return {column: shown.pop() for column, shown in enumerate(columns) if len(shown) == 1}
