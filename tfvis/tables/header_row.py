"""Finds the header in a grid of cells, and makes a table of the rows below it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import compress, islice, zip_longest

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.tables.columns import is_classes, is_name, is_numbers, role_of
from tfvis.tables.labels import MISSING, NUMBER
from tfvis.tables.table import TOP_ROWS, Grid, Note, ReadOptions, Table, check_size, listed

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|average|avg|mean|median|count):?", re.IGNORECASE)
Top = dict[int, list[str]]  # the first rows that are not empty, by their numbers in the file


def table_from_grid(
    grid: Grid, reading: ReadOptions, notes: list[Note], plain: bool = False, mark: str = ""
) -> Table:
    """`plain` is for a text file with one text a line. `mark` is a text file's delimiter."""
    top = top_rows(grid, 1 if plain else 200)
    if not top:
        raise TfvisError("The file has no rows.")
    header, first = reading.header_row or 0, 1
    if not header and reading.header:
        header = find_header(top) or _first_full_row(top)
    elif not header and reading.header is None:
        header = find_header(top)
        first = _first_row_of_texts(top, header)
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
    if totals := _totals(rows):
        rows = rows[: -len(totals)]
        notes.append(Note(f"{len(totals)} row(s) of totals skipped: {listed(totals)}"))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    names = ["text"] if plain else names or [""] * max(widths, key=widths.__getitem__, default=1)
    problems = [""] * len(rows)
    for index, width in _overflowing(names, rows) if mark else ():
        cells = list(map(str, rows[index]))
        end = max(place for place, cell in enumerate(cells, 1) if cell)
        problems[index] = f"a text with {mark!r} in it needs quotes: the row has too many cells"
        rows[index] = [*cells[: width - 1], mark.join(cells[width - 1 : end])]
    return make_table(names, rows, problems, notes)


def _totals(rows: Grid) -> list[str]:
    """The last rows, such as "Total, 18". "Average, 3" is a review if others gave a 3."""
    words, foot = list[str](), set[str]()
    for row in reversed(rows[1:][-TOP_ROWS:]):
        word, *figures = filter(None, map(as_text, row))
        if not _TOTAL.fullmatch(word) or not is_numbers(figures):
            break
        words.insert(0, word)
        foot.update(figures)
    if words and foot <= {as_text(cell) for row in rows[: -len(words)] for cell in row}:
        return [] if all(word.lower() in ("average", "mean") for word in words) else words
    return words


def _overflowing(names: Sequence[object], rows: Grid) -> Iterator[tuple[int, int]]:
    """Each row that a delimiter in its text has pushed too far right, and the right width.

    A header's unnamed last columns hold such overflow, unless most rows have a cell of their own
    there, or the row's last named cell is one that other rows have.
    """
    width = len(names)
    while any(names) and not names[width - 1]:
        cells = [str(row[width - 1]) for row in rows if len(row) >= width]
        if 2 * sum(cell[:1] not in ("", " ") for cell in cells) > len(rows):
            break
        width -= 1
    too_wide = [any(map(as_text, row[width:])) for row in rows]
    usual = {row[width - 1] for row in rows if len(row) >= width and not any(row[width:])}
    for index in compress(range(len(rows)), too_wide):
        if any(map(as_text, rows[index][len(names) :])) or rows[index][width - 1] not in usual:
            yield index, width


def make_table(
    names: Sequence[object], rows: Grid, problems: list[str], notes: list[Note]
) -> Table:
    if all(problems):
        raise TfvisError(f"No row can be read: {problems[0]}" if rows else "The file has no rows.")
    check_size(len(rows), len(names))
    columns, places = dict[str, list[str]](), dict[str, int]()
    for index, given in enumerate(map(as_text, names)):
        cells = [as_text(row[index]) if index < len(row) else "" for row in rows]
        if given or any(cells):
            stem = " ".join(given.split()) or f"column {len(columns) + 1}"
            copies = (f"{stem} ({copy})" if copy > 1 else stem for copy in range(1, len(names) + 2))
            name = next(name for name in copies if name not in columns)
            columns[name], places[name] = cells, index
    frame = pd.DataFrame(columns, dtype=str)
    return Table(frame, pd.Series(problems, dtype=str), [names, *rows], tuple(notes), places=places)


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
    """The header's row number, or 0 if there is none."""
    numbers = list(top)[:TOP_ROWS]
    if not any(any(row[1:]) for row in top.values()):
        return _header_of_one_column(top)
    if _survey_rows(top):
        return numbers[0]
    named = [n for n in numbers if _names_two_columns(top[n])]
    start = _first_full_row(top)
    # A title with a comma in it is as wide as the header that follows it.
    after_title = [n for n in numbers if n > start][:1]
    if sum(map(bool, top[start])) <= 3:
        named += [n for n in after_title if any(map(is_name, top[n]))]
    return next((n for n in [*named, start] if _is_unlike_the_rest(top, n)), 0)


def _header_of_one_column(top: Top) -> int:
    """A usual name, under a title at most. Further down, "Comment" is somebody's answer."""
    for number in reversed(list(top)[:3]):
        name = top[number][0]
        set_apart = number < 3 or number - 1 not in top or name.islower()
        if set_apart and is_name(name) and role_of(name) != "id":
            return number
    return 1 if top.get(1) == ["0"] else 0  # pandas' name for a column that has none


def _is_unlike_the_rest(top: Top, number: int) -> bool:
    names = [cell for cell in top[number] if cell]
    if sum(map(is_name, names)) > 1 or names == [str(index) for index in range(len(names))]:
        return True  # pandas numbers the columns that have no names
    below = [row for n, row in top.items() if n > number and row != top[number]]
    columns = zip_longest(top[number], *below, fillvalue="")
    above_values = False
    for name, *cells in columns:
        cells = [cell.casefold() for cell in cells if cell]
        if NUMBER.fullmatch(name) or name.casefold() in cells:
            return False
        if name and (is_classes(cells) or (is_numbers(cells) and not is_numbers([name]))):
            above_values = True
    if any(map(is_name, names)) or (len(names) > 1 and all(map(role_of, names))):
        return True
    return above_values and all(map(_could_be_name, names))


def _first_full_row(top: Top) -> int:
    """The first row that is too wide to be a title."""
    ends = {n: max(end for end, cell in enumerate(row, 1) if cell) for n, row in top.items()}
    usual_width = max(2, Counter(ends.values()).most_common(1)[0][0])
    for number in list(top)[:TOP_ROWS]:
        if ends[number] >= usual_width or 2 * sum(map(bool, top[number])) > usual_width:
            return number
    return min(top)


def _first_row_of_texts(top: Top, header: int) -> int:
    if header:
        return max([header + _heads_again(top, header + 1), *_survey_rows(top)]) + 1
    start = _first_full_row(top)  # With no header, only undivided lines are surely titles.
    return start if all(len(row) == 1 for n, row in top.items() if n < start) else 1


def _heads_again(top: Top, number: int) -> bool:
    """Whether the row has words above every column of numbers, dates or IDs, as a header does."""
    below = [row for n, row in top.items() if n > number]
    columns = zip_longest(top.get(number, []), *below, fillvalue="")
    heads = [name for name, *cells in columns if len(cells) > 1 and is_numbers(cells)]
    if not all(re.match(r"[^\W\d]{2}\D*$", name) and not MISSING.fullmatch(name) for name in heads):
        return False
    return len(heads) > 1 or any(name.endswith("?") or role_of(name) for name in heads)


def _survey_rows(top: Top) -> list[int]:
    """The further rows of headings that Qualtrics and SurveyMonkey write."""
    return [n for n in (2, 3) if re.search('{"ImportId"|Open-Ended Resp', "".join(top.get(n, [])))]


def _names_two_columns(row: list[str]) -> bool:
    return any(map(is_name, row)) and sum(bool(role_of(cell)) for cell in row) > 1


def _could_be_name(cell: str) -> bool:
    """A few words, or a form's question."""
    short = len(cell.split()) <= 3 and not re.search(r"^No |[.!]$", cell)
    return (short or cell.endswith("?")) and not MISSING.fullmatch(cell)
