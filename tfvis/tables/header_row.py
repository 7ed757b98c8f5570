"""Finds the header in a grid of cells, and makes a table of the rows below it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.tables.columns import is_classes, is_name, is_numbers, role_of
from tfvis.tables.labels import MISSING, NUMBER
from tfvis.tables.table import TOP_ROWS, Grid, Note, ReadOptions, Table, check_size

_SURVEY = re.compile('{"ImportId"|Open-Ended Response')  # as Qualtrics and SurveyMonkey write
Top = dict[int, list[str]]  # the first rows that are not empty, by their numbers in the file


def table_from_grid(
    grid: Grid, reading: ReadOptions, notes: list[Note], plain: bool = False
) -> Table:
    """`plain` is for a text file with one text a line, which has no title."""
    top = top_rows(grid, 1 if plain else 200)
    if not top:
        raise TfvisError("The file has no rows.")
    header, first = reading.header_row or 0, 1
    if not header and reading.header:
        header = find_header(top) or _first_full_row(top)
    elif not header and reading.header is None:
        header = find_header(top)
        first = _first_data_row(top, header)
    if header > len(grid):
        raise TfvisError(f"The file has no row {header}.")
    names = list(grid[header - 1]) if header else []
    first = max(reading.first_row or first, header + 1)
    below = [row for row in grid[first - 1 :] if any(map(as_text, row))]
    rows = [row for row in below if row != names]  # Joined exports repeat the header.
    words = f"header in row {header}" if header else "no header"
    notes.append(Note(words, "--header-row, --first-row"))
    if skipped := [row for n, row in top_rows(grid[: first - 1], first).items() if n != header]:
        words = f"{len(skipped)} row(s) above row {first} skipped"
        notes.append(Note(f"{words}, such as {max(skipped[0], key=len)[:40]!r}"))
    if repeats := len(below) - len(rows):
        notes.append(Note(f"{repeats:,} repeat(s) of the header skipped"))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = len(names) or max(widths, key=widths.__getitem__, default=1)
    too_wide = f"the row has {{}} cells, not {width}: is a text missing its quotes?"
    problems = [too_wide.format(len(row)) if any(map(as_text, row[width:])) else "" for row in rows]
    return make_table(["text"] if plain else names or [""] * width, rows, problems, notes)


def make_table(
    names: Sequence[object], rows: Grid, problems: list[str], notes: list[Note]
) -> Table:
    if all(problems):
        raise TfvisError(f"No row can be read: {problems[0]}" if rows else "The file has no rows.")
    check_size(len(rows), len(names))
    columns: dict[str, list[str]] = {}
    for index, given in enumerate(map(as_text, names)):
        cells = [as_text(row[index]) if index < len(row) else "" for row in rows]
        if given or any(cells):
            stem = " ".join(given.split()) or f"column {len(columns) + 1}"
            copies = (f"{stem} ({copy})" if copy > 1 else stem for copy in range(1, len(names) + 2))
            columns[next(name for name in copies if name not in columns)] = cells
    frame = pd.DataFrame(columns, dtype=str)
    return Table(frame, pd.Series(problems, dtype=str), [names, *rows], tuple(notes))


def as_text(value: object) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip()).replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).lower()


def top_rows(grid: Iterable[Sequence[object]], count: int) -> Top:
    rows = enumerate(([as_text(cell)[:200] for cell in row] for row in grid), 1)
    return dict(islice(((number, row) for number, row in rows if any(row)), count))


def find_header(top: Top) -> int:
    """The first row with two usual names, or the table's first if it is unlike the rest, or 0."""
    rows = dict(islice(top.items(), TOP_ROWS))
    if not any(any(row[1:]) for row in top.values()):
        named = [n for n in list(rows)[:3] if is_name(rows[n][0]) and role_of(rows[n][0]) != "id"]
        named = [n for n in named if n < 3 or n - 1 not in rows or rows[n][0].islower()]
        return max(named, default=1 if rows.get(1) == ["0"] else 0)
    named = [n for n, row in rows.items() if any(map(is_name, row))]
    named = [n for n in named if sum(bool(role_of(cell)) for cell in rows[n]) > 1]
    return next((n for n in [*named, _first_full_row(top)] if _is_header(top, n)), 0)


def _is_header(top: Top, number: int) -> bool:
    columns = _filled_columns(top, number)
    names = [name for name, _ in columns]
    if sum(map(is_name, names)) > 1 or names == [str(index) for index in range(len(names))]:
        return True  # pandas numbers the columns that have no names
    if any(map(NUMBER.fullmatch, names)):
        return False
    if _words_above_numbers(top, number) > 1:
        return True
    if any(name.casefold() in cells for name, cells in columns):
        return False
    unlike = _words_above_numbers(top, number) or any(is_classes(cells) for _, cells in columns)
    usual = any(map(is_name, names)) or (len(names) > 1 and all(map(role_of, names)))
    return usual or bool(unlike and all(map(_could_be_name, names)))


def _first_data_row(top: Top, header: int) -> int:
    if not header:  # Only lines with no delimiter in them are surely titles.
        start = _first_full_row(top)
        return start if all(len(row) == 1 for n, row in top.items() if n < start) else 1
    # A survey's export has up to two more rows of headings.
    below = {n: "".join(top[n]) for n in (header + 1, header + 2) if n in top}
    more = [n for n in below if _SURVEY.search(below[n]) or _words_above_numbers(top, n) > 1]
    return max([header, *more]) + 1


def _words_above_numbers(top: Top, number: int) -> int:
    """How many columns of numbers the row has words in, or 0 if it has numbers in most."""
    cells = [cell for cell, below in _filled_columns(top, number) if is_numbers(below)]
    words = sum(not is_numbers([cell]) and not MISSING.fullmatch(cell) for cell in cells)
    return words if 2 * words >= len(cells) else 0


def _first_full_row(top: Top) -> int:
    """The first row that is too wide to be a title."""
    ends = {n: max(end for end, cell in enumerate(row, 1) if cell) for n, row in top.items()}
    usual = max(2, Counter(ends.values()).most_common(1)[0][0])
    full = [n for n in top if ends[n] >= usual or 2 * sum(map(bool, top[n])) > usual]
    return full[0] if full and full[0] in list(top)[:TOP_ROWS] else min(top)


def _filled_columns(top: Top, number: int) -> list[tuple[str, list[str]]]:
    """Each filled cell of a row, with the filled cells under it in lower case."""
    below = [row for n, row in top.items() if n > number and row != top[number]]
    return [
        (cell, [row[index].casefold() for row in below if any(row[index : index + 1])])
        for index, cell in enumerate(top[number])
        if cell
    ]


def _could_be_name(cell: str) -> bool:
    """A few words, or a form's question."""
    short = len(cell.split()) <= 3 and not re.search(r"^No |[.!]$", cell)
    return (short or cell.endswith("?")) and not MISSING.fullmatch(cell)
