"""Finds the header in a grid of cells, and makes a table of the rows below it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

from tfvis.errors import TfvisError
from tfvis.tables.bounded import ROWS_SAMPLED, Grid
from tfvis.tables.columns import is_classes, is_name, is_numbers, role_of
from tfvis.tables.labels import MISSING, NUMBER
from tfvis.tables.table import ReadOptions, Table, as_text

TOP_ROWS = 12  # where the header is looked for
_NAME = re.compile(r"(?s)(?!No )\S+(\s+\S+){0,2}(?<![.!])|.*\?")  # a few words, or a question
_SURVEY_MARK = re.compile('{"ImportId"|Open-Ended Resp')  # Qualtrics, SurveyMonkey
# "Average, 3" may be a review with its rating.
_SUMS = r"(grand |sub)?totals?|sum|count|avg|median|(average|mean)(?!:? \d$)"
_TOTAL = re.compile(rf"({_SUMS}):?( [-$€£]?\d[\d.,%]*)+", re.IGNORECASE)


def table_from_grid(grid: Grid, reading: ReadOptions, plain: bool = False, mark: str = "") -> Table:
    """`plain` is for a text file with one text a line. `mark` is a text file's delimiter."""
    if max(grid, default=0) < (reading.header_row or 1):
        raise TfvisError(f"The file has no rows from row {reading.header_row or 1} on.")
    numbers = islice(grid, 1 if plain else ROWS_SAMPLED)
    top = {number: [as_text(cell)[:200] for cell in grid[number]] for number in numbers}
    header, first = reading.header_row or 0, 1
    if not header and reading.header is not False:
        start = _first_full_row(top)
        header = _find_header(top, start) or (start if reading.header else 0)
        # With no header, only undivided lines are surely titles.
        has_titles = not header and all(len(top[n]) == 1 for n in top if n < start)
        first = start if has_titles else max([header, *_further_headings(top)]) + 1
    names, first = grid.get(header, []), max(reading.first_row or first, header + 1)
    below = [row for number, row in grid.items() if number >= first]
    rows = [row for row in below if row != names]  # Joined exports repeat the header.
    notes = [f"header in row {header} [--header-row]" if header else "no header [--header-row]"]
    if skipped := [row for number, row in grid.items() if header != number < first]:
        example = f"such as {max(map(as_text, skipped[0]), key=len)[:40]!r}"
        notes.append(f"{len(skipped)} row(s) above row {first} skipped, {example} [--first-row]")
    if len(rows) < len(below):
        notes.append(f"{len(below) - len(rows):,} repeat(s) of the header skipped")
    while rows and _TOTAL.fullmatch(" ".join(filter(None, map(as_text, rows[-1])))):
        notes.append(f"last row {next(filter(None, rows.pop()))!r} skipped")
    widths = Counter(len(row) for row in rows if len(row) > 1)
    usual = max(widths, key=widths.__getitem__, default=1)
    names = ["text"] if plain else names or [""] * usual
    fitted, problems = list(rows), [""] * len(rows)
    end = max((place for place, name in enumerate(names) if name), default=usual - 1)
    for index in _overflowing(rows, end, len(names), usual) if mark else ():
        problems[index] = f"a text with {mark!r} in it needs quotes: the row has too many cells"
        fitted[index] = [*rows[index][:end], mark.join(rows[index][end:]).rstrip(mark)]
    table = Table.of(names, fitted).with_problems(problems).noting(*notes)
    return replace(table, source=[names, *rows])


def _overflowing(rows: list[list[str]], end: int, width: int, usual: int) -> Iterator[int]:
    """Each row that a delimiter in its text has pushed past `end`, the last named column."""
    last = [row[end].strip() if len(row) > end else "" for row in rows]
    rare = {cell for cell, n in Counter(last).items() if n == 1} if is_classes(last[:200]) else ()
    for index, row in enumerate(rows):
        goes_on = len(row) > end + 1 and re.match(r" \S", row[end + 1]) and row[end][:1] != " "
        # A row that has no label spills only into the label's cell.
        no_label = len(row) > max(width, usual) and (row[end][:1] == " " or last[index] in rare)
        if "".join(row[width:]).strip() or goes_on or no_label:
            yield index


def _find_header(top: Grid, start: int) -> int:
    """The header's row number, or 0 if there is none."""
    numbers = list(top)[:TOP_ROWS]
    if not any(any(row[1:]) for row in top.values()):
        # One column: a usual name, under a title at most. Further down, "Comment" is an answer.
        for number in reversed(numbers[:3]):
            name = top[number][0]
            set_apart = number < 3 or number - 1 not in top or name.islower()
            if set_apart and is_name(name) and role_of(name) != "id":
                return number
        return 1 if top.get(1) == ["0"] else 0  # pandas' name for a column that has none
    if _further_headings(top):
        return numbers[0]
    # A title with a comma in it is as wide as the header that follows it.
    after_title = [n for n in numbers if n > start and sum(map(bool, top[start])) <= 3][:1]
    named = [n for n in numbers if sum(map(bool, map(role_of, top[n]))) > 1 or n in after_title]
    named = [number for number in named if any(map(is_name, top[number]))]
    return next((number for number in [*named, start] if _is_unlike_the_rest(top, number)), 0)


def _is_unlike_the_rest(top: Grid, number: int) -> bool:
    names = [cell for cell in top[number] if cell]
    if sum(map(is_name, names)) > 1 or names == [str(index) for index in range(len(names))]:
        return True  # pandas numbers the columns that have no names
    below = [row for n, row in top.items() if n > number and row != top[number]]
    above_values = False
    for name, *cells in zip_longest(top[number], *below, fillvalue=""):
        cells = [cell.casefold() for cell in cells if cell]
        if NUMBER.fullmatch(name) or name.casefold() in cells:
            return False
        if name and (is_classes(cells) or (is_numbers(cells) and not is_numbers([name]))):
            above_values = True
    if any(map(is_name, names)) or (len(names) > 1 and all(map(role_of, names))):
        return True
    return above_values and all(_NAME.fullmatch(n) and not MISSING.fullmatch(n) for n in names)


def _first_full_row(top: Grid) -> int:
    """The first row that is too wide to be a title."""
    ends = {n: max((end for end, c in enumerate(row, 1) if c), default=0) for n, row in top.items()}
    usual = max(2, Counter(ends.values()).most_common(1)[0][0])
    full = (n for n in top if ends[n] >= usual or 2 * sum(map(bool, top[n])) > usual)
    return next((number for number in full if number in list(top)[:TOP_ROWS]), min(top))


def _further_headings(top: Grid) -> list[int]:
    """A survey's, which its tool marks, or which are all words above columns of numbers."""
    numbers = [sum(is_numbers([cell]) for cell in row) for row in top.values()]
    worded = 1 in top and all(top.get(2, [""])) and numbers[1] == 0 and min(numbers[2:] or [0]) > 1
    marked = [number for number in (2, 3) if _SURVEY_MARK.search("".join(top.get(number, [])))]
    return marked or [2] * (worded and all(top[1]))
