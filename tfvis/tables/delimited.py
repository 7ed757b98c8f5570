"""Delimited and plain text. clevercsv picks the delimiter, and the csv module splits the rows."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from tfvis.tables.columns import is_classes, is_name, is_numbers
from tfvis.tables.header_row import make_table, table_from_grid
from tfvis.tables.table import (
    DELIMITERS,
    MAX_COLUMNS,
    TOP_ROWS,
    Note,
    ReadOptions,
    Table,
    check_size,
    mended,
    one_cell,
)

_NAMES = {mark: name for name, mark in DELIMITERS.items()}
_FASTTEXT = re.compile(r"__label__([^\s,]+)[\s,]*")
_OPENING_LABEL = re.compile("(pos|neg|neu)[a-z]*|ham|spam", re.IGNORECASE)
csv.field_size_limit(2**24)


def read_delimited(text: str, is_csv: bool, reading: ReadOptions) -> Table:
    sample = text[: 2**16]
    hint = re.match(r'"?sep=([,;|\t])', sample)  # Excel's way to name the delimiter
    fasttext = not (is_csv or reading.delimiter) and _FASTTEXT.search(sample.partition("\n")[0])
    name = "none" if fasttext else reading.delimiter
    name = name or _NAMES[hint[1] if hint else _find_delimiter(sample, is_csv)]
    mark, plain = DELIMITERS[name], name == "none" and not is_csv
    quotes = not plain if reading.quotes is None else reading.quotes
    dialect: dict[str, Any] = {
        "delimiter": mark,
        "quoting": csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        "skipinitialspace": not reading.quotes
        and f'{mark} "' in sample
        and f'{mark}"' not in sample,
    }
    text = re.sub(r"\A.*?(\r\n?|\n)", "", text) if hint else text
    grid: list[list[Any]]
    try:
        grid = _checked(csv.reader(io.StringIO(text, newline=""), strict=True, **dialect))
        grid = grid if reading.quotes else list(_without_swallowed_rows(grid, mark))
    except csv.Error:
        grid = _checked(_with_lone_quotes(io.StringIO(text, newline=""), **dialect))
    grid = [list(map(mended, row)) for row in grid]
    if fasttext:
        lines = filter(str.strip, map("".join, grid))
        rows = [[_FASTTEXT.sub("", line), one_cell(_FASTTEXT.findall(line))] for line in lines]
        note = Note("fastText labels split off", "--delimiter")
        return make_table(["text", "label"], rows, [""] * len(rows), [note])
    notes = [Note("one text a line" if name == "none" else f"{name}-separated", "--delimiter")]
    if joined := sum("\n" in "".join(row) for row in grid):
        notes.append(Note(f"{joined:,} row(s) with a line break in quotes", "--no-quotes"))
    return table_from_grid(grid, reading, notes, plain, mark)


def _without_swallowed_rows(grid: list[list[str]], mark: str) -> Iterator[list[str]]:
    """Two lone quotes make valid CSV: one cell, whose lines are rows with other rows' labels."""
    known = cache(lambda column: {row[column] for row in grid if column < len(row)} - {""})
    for row in grid:
        line = mark.join(f'"{cell}"' if "\n" in cell or "\r" in cell else cell for cell in row)
        apart = [part.split(mark) for part in re.split(r"\r\n?|\n", line)]
        are_rows = len(apart) > 1 and all(len(part) == len(row) > 1 for part in apart)
        labels = (sum(part[n] in known(n) for part in apart) for n in range(len(row)))
        yield from apart if are_rows and max(labels) > 1 else [row]


def _with_lone_quotes(lines: Iterator[str], delimiter: str, **dialect: Any) -> Iterator[list[str]]:
    """The rows of a file that is not valid CSV, where a lone quote is part of its line's text."""
    waiting, taken = deque[str](), list[str]()

    def take() -> str:
        taken.append(waiting.popleft() if waiting else next(lines))
        return taken[-1]

    while True:
        try:
            for row in csv.reader(iter(take, None), delimiter=delimiter, strict=True, **dialect):
                widths = (re.sub(r",\s", "", line).count(delimiter) + 1 for line in taken)
                if len(taken) > 1 and 1 < len(row) <= min(widths):
                    raise csv.Error("two lone quotes met, and each line is a row of its own")
                yield row
                taken.clear()
            return
        except csv.Error:
            yield taken[0].rstrip("\r\n").split(delimiter, MAX_COLUMNS)
            waiting.extendleft(reversed(taken[1:]))
            taken.clear()


def _checked(rows: Iterator[list[str]]) -> list[list[str]]:
    grid, count, width = [], 0, 0
    for row in rows:
        grid.append(row)
        count, width = count + any(row), max(width, len(row))
        check_size(count - 1, width)  # One may be the header.
    return grid


def _find_delimiter(sample: str, is_csv: bool) -> str:
    headed, regular = [], []
    for mark in "\t;|,":
        every = _with_lone_quotes(io.StringIO(sample, newline=""), mark)
        rows = list(islice((row for row in every if "".join(row).strip()), 200))
        if any(sum(map(is_name, row)) > 1 for row in rows[:TOP_ROWS]):
            headed.append(mark)
        elif _divides_most(mark, rows, is_csv):
            regular.append(mark)
    marks = headed or regular or [DELIMITERS["none"]]
    if len(marks) == 1:
        return marks[0]
    dialects = {SimpleDialect(mark, quote, ""): mark for mark in marks for quote in ('"', "")}
    scores = ConsistencyDetector().compute_consistency_scores(sample, list(dialects))
    return dialects[max(dialects, key=lambda dialect: scores[dialect].Q or 0)]


def _divides_most(mark: str, rows: list[list[str]], is_csv: bool) -> bool:
    """Whether the mark stands between cells, and is not the texts' own punctuation or indent."""
    divided = [row for row in rows if len(row) > 1 and (mark != "\t" or any(row[:-1]))]
    if 2 * len(divided) <= len(rows):
        return False
    if mark == "\t":
        return True
    if len(rows[0]) == 1 and is_name(rows[0][0]):  # One name heads one column.
        return False
    spaced = 2 * sum(row[1][:1] == row[-1][:1] == " " for row in divided) > len(divided)
    if not spaced and (is_csv or any(map(is_name, divided[0]))):
        return True
    first, last = ([row[end].strip() for row in divided] for end in (0, -1))
    if spaced and not is_numbers(first) and not all(map(_OPENING_LABEL.fullmatch, first[1:])):
        return _are_values(last)  # "Well, it was fine" begins with no label.
    return _are_values(first) or _are_values(last)


def _are_values(cells: list[str]) -> bool:
    ends_sentence = any(cell.endswith((".", "!", "?")) for cell in cells)
    return not ends_sentence and (is_numbers(cells) or is_classes(cells))
