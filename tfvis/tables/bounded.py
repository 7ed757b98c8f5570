"""The limits on a file, and the parsers that must be stopped from outside to keep them.

calamine and pyarrow can unpack a small file to gigabytes before they give one row. So they run in
a child process, which is this file as a script, and which imports little in order to start quickly.
"""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

import psutil

from tfvis.errors import TfvisError

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 100 * 2**20, 200_000, 1000, 20_000_000
MAX_LINES, MAX_EMPTY_ROWS, MAX_CHARACTERS = 4_000_000, 2**20, 400_000_000
MAX_MEMORY, MAX_SECONDS = 2**30, 90  # of the child, on a CPU
ROWS_SAMPLED = 200
ADVICE = "Split it, or use Dask: see 'More rows than one machine holds' in docs/reference.md."
Grid = dict[int, list[Any]]  # the rows that are not empty, by their numbers in the file


def check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise TfvisError(f"The file has more than {limit:,} {unit}. {ADVICE}")


def bounded(rows: Iterable[list[Any]]) -> Grid:
    """Every reader's rows pass through here, so the limits hold on what a file unpacks to."""
    grid, width, characters = Grid(), 0, 0
    for number, row in enumerate(rows, 1):
        texts = [cell for cell in row if isinstance(cell, str)]
        if any(map(str.strip, texts)) or len(texts) + row.count(None) < len(row):
            grid[number] = row
            width, characters = max(width, len(row)), characters + sum(map(len, texts))
            check_limit(len(grid) - 1, MAX_ROWS, "rows")  # One may be the header.
            check_limit(width, MAX_COLUMNS, "columns")
            check_limit(characters, MAX_CHARACTERS, "characters")
        check_limit(number * width, MAX_CELLS, "cells")
        check_limit(number - len(grid), MAX_EMPTY_ROWS, "empty rows")
    return grid


def choose_sheet(sizes: Mapping[str, int], wanted: str | None) -> str:
    """The first that has a third as much text as the fullest."""
    if wanted and wanted not in sizes:
        names = ", ".join(map(repr, islice(sizes, 20)))
        raise TfvisError(f"There is no sheet {wanted!r}. The sheets are {names}.")
    fullest = max(sizes.values())
    return wanted or next(name for name in sizes if 3 * sizes[name] >= fullest)


def parse_in_child(kind: str, content: bytes, sheet: str | None = None) -> Any:
    """What `_workbook` or `_parquet` gives."""
    paths = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=paths) as child:
        try:
            assert child.stdin
            pickle.dump((kind, content, sheet), child.stdin)
            watch = psutil.Process(child.pid)
            while child.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    answer = child.communicate(timeout=0.05)[0]
                with suppress(psutil.Error):  # It has ended.
                    if watch.memory_info().rss > MAX_MEMORY or watch.cpu_times()[0] > MAX_SECONDS:
                        break
        finally:
            child.kill()
    if child.returncode:  # stopped here, or by the system
        raise TfvisError(f"The file takes too much memory or time to unpack. {ADVICE}")
    if isinstance(result := pickle.loads(answer), TfvisError):
        raise result
    return result


def _workbook(content: bytes, wanted: str | None) -> tuple[Grid, str, list[str], dict[int, str]]:
    """One sheet's rows, its name, every visible sheet's name, and its columns' number formats."""
    import python_calamine as calamine

    book = calamine.load_workbook(io.BytesIO(content))
    visible = calamine.SheetVisibleEnum.Visible
    sizes = {each.name: 0 for each in book.sheets_metadata if each.visible == visible}
    for name in sizes if len(sizes) > 1 and not wanted else ():
        top = book.get_sheet_by_name(name).to_python(nrows=ROWS_SAMPLED)
        sizes[name] = sum(len(str(cell).split()) for row in top[1:] for cell in row)
    sheet = book.get_sheet_by_name(choose_sheet(sizes, wanted))
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    with suppress(calamine.MergedCellsNotSupported):  # in ods
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            for row in rows[first + 1 : last + 1]:
                row[column : column + 1] = rows[first][column : column + 1]
    grid = bounded([getattr(cell, "value", cell) for cell in row] for row in rows)  # #N/A as text
    formats = dict[int, str]()
    # calamine gives no number formats, and openpyxl opens only ordinary xlsx.
    with suppress(Exception):
        import openpyxl

        same = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        firsts = same[sheet.name].iter_rows(max_row=ROWS_SAMPLED, max_col=len(rows[0]))
        for column, cells in enumerate(zip_longest(*firsts)):
            shown = {cell.number_format for cell in cells if not isinstance(cell.value, str | None)}
            formats |= {column: shown.pop()} if len(shown) == 1 else {}
    return grid, sheet.name, list(sizes), formats


def _parquet(content: bytes, _: str | None) -> tuple[list[dict[str, Any]], dict[bytes, bytes]]:
    """Its records, and its schema's metadata."""
    import pyarrow.parquet

    def values(column: Any) -> list[Any]:
        try:
            return column.to_pylist()
        except (OverflowError, ValueError):  # Python's dates end in 9999.
            return column.cast("string").to_pylist()

    file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
    schema, batches = file.schema_arrow, file.iter_batches(ROWS_SAMPLED, use_threads=False)
    rows = ([*row] for batch in batches for row in zip(*map(values, batch.columns), strict=True))
    records = [dict(zip(schema.names, row, strict=True)) for row in bounded(rows).values()]
    return records, schema.metadata or {}


if __name__ == "__main__":
    kind, *arguments = pickle.load(sys.stdin.buffer)
    try:
        parsed: object = {"workbook": _workbook, "Parquet file": _parquet}[kind](*arguments)
    except TfvisError as refusal:
        parsed = refusal
    except BaseException:  # What a damaged file raises has no common base.
        parsed = TfvisError(f"The {kind} is damaged, has a password, or unpacks to too much.")
    pickle.dump(parsed, sys.stdout.buffer)
