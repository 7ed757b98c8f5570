"""Delimited and plain text, split into rows by the csv module."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

from tfvis.errors import TfvisError
from tfvis.tables.bounded import MAX_COLUMNS, MAX_LINES, ROWS_SAMPLED, bounded, check_limit
from tfvis.tables.columns import is_classes, is_name, is_numbers
from tfvis.tables.header import TOP_ROWS, table_from_grid
from tfvis.tables.nested import mended, one_cell
from tfvis.tables.table import DELIMITERS, ReadOptions, Table
from tfvis.tables.writing import unguarded

_NAMES = {mark: name for name, mark in DELIMITERS.items()}
_FASTTEXT = re.compile(r"__label__([^\s,]+)[\s,]*")
_KNOWN_LABEL = r"[+-]?\d+|pos(?:itive)?|neg(?:ative)?|neu(?:tral)?|ham|spam"
# How a label stands in a line that has no delimiter.
_LABELLED_LINES = (
    rf"(?P<text>.+?)(?:@|(?<!\s)\s++[(\[]?(?=(?:{_KNOWN_LABEL})\b))(?P<label>[\w+-]+)[)\]]?",
    r"(?P<text>.+?)(?:(?<!#)#++|(?<!:):++|[=-]>) ?(?P<label>[\w+-]+)",
    rf"[(\[]?(?P<label>{_KNOWN_LABEL}|[\w-]+(?=[:\]]))[)\]]?(?: -|:+)?\s+(?P<text>.+)",
)
csv.field_size_limit(2**24)


def read_delimited(text: str, is_csv: bool, reading: ReadOptions) -> Table:
    check_limit(max(text.count("\n"), text.count("\r")), MAX_LINES, "lines")
    lines = io.StringIO(text, newline="").readlines()
    if not is_csv and not reading.delimiter and "__label__" in "".join(lines[:TOP_ROWS]):
        return _with_labels([_fasttext(line) for line in lines])
    hint = re.match(r'"?sep=([,;|\t])', text)  # Excel's way to name the delimiter
    lines = lines[1:] if hint else lines
    name = reading.delimiter or _NAMES[hint[1] if hint else _find_delimiter(lines, is_csv)]
    mark, plain = DELIMITERS[name], name == "none" and not is_csv
    rows = _rows(lines, mark, False if plain and not reading.quotes else reading.quotes)
    grid = bounded([mended(cell if plain else unguarded(cell)) for cell in row] for row in rows)
    if name == "none" and not reading.delimiter and (split := _split(list(grid.values()))):
        return _with_labels(split)
    table = replace(table_from_grid(grid, reading, plain, mark), delimiter=mark.replace("\0", ","))
    if joined := sum("\n" in "".join(row) for row in grid.values()):
        table = table.noting(f"{joined:,} row(s) with a line break in quotes [--no-quotes]")
    return table.noting(
        f"{name}-separated [--delimiter]".replace("none-separated", "one text a line")
    )


def _fasttext(line: str) -> list[object]:
    text = _FASTTEXT.sub("", line).partition("__comment__")[0]
    return [mended(text.strip()), one_cell(list(map(mended, _FASTTEXT.findall(line))))]


def _split(rows: list[list[str]]) -> list[list[object]]:
    """Each line's text and label, if nearly all of them have one in the same way."""
    lines = [row[0].strip() for row in rows]
    for pattern in (re.compile(each, re.IGNORECASE) for each in _LABELLED_LINES):
        top = list(map(pattern.fullmatch, lines[:ROWS_SAMPLED]))
        if sum(map(bool, top)) < min(0.9 * len(top), max(3, len(top) - 1)):
            continue
        found = list(zip(lines, map(pattern.fullmatch, lines), strict=True))
        if is_classes([match["label"].lower() for _, match in found if match]):
            found = found[1:] if not top[0] and is_name(lines[0]) else found
            return [[*match.group("text", "label")] if match else [line] for line, match in found]
    return []


def _with_labels(rows: list[list[object]]) -> Table:
    table = Table.of(["text", "label"], list(bounded(rows).values()))
    return table.noting("one text a line, with its label split off [--delimiter]")


def _rows(lines: list[str], mark: str, quotes: bool | None) -> Iterator[list[str]]:
    """Valid CSV is read as CSV. In any other file, a lone quote is part of its line's text."""
    is_valid = cache(lambda: all(row is not None for _, _, row in _spans(lines, mark, quotes)))
    for start, end, row in _spans(lines, mark, quotes):
        taken = lines[start:end]
        if row and quotes is None and len(taken) > 1 and _are_rows(taken, mark, len(row)):
            if is_valid() and (len(taken) > 2 or mark == "\t"):
                doubt = f"Lines {start + 1} to {end} are in quotes, yet each looks like a row."
                raise TfvisError(f"{doubt} Say if quotes enclose cells.", "--quotes or --no-quotes")
            row = row if is_valid() else None
        if row is None:
            yield from (line.rstrip("\r\n").split(mark, MAX_COLUMNS) for line in taken)
        else:
            yield row


def _spans(
    lines: list[str], mark: str, quotes: bool | None
) -> Iterator[tuple[int, int, list[str] | None]]:
    """Each row's lines and cells. A line that is not valid CSV has None."""
    top = "".join(lines[:ROWS_SAMPLED])
    dialect: dict[str, Any] = {
        "delimiter": mark,
        "quoting": csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL,
        "skipinitialspace": not quotes and f'{mark} "' in top and f'{mark}"' not in top,
    }
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, strict=True, **dialect)
        try:
            row, end = next(reader), start + reader.line_num
        except csv.Error:
            row, end = None, start + 1
        yield start, end, row
        start = end


def _are_rows(lines: list[str], mark: str, width: int) -> bool:
    return width > 1 and all(line.replace(", ", "").count(mark) + 1 == width for line in lines)


def _find_delimiter(lines: list[str], is_csv: bool) -> str:
    """The mark that makes a header of usual names, or else the most regular rows."""
    top = [line[: 2**16] for line in islice(filter(str.strip, lines), ROWS_SAMPLED)]
    fits = {DELIMITERS["none"]: (False, 0.0)}
    for mark in "\t;|,":
        rows = [row or top[at].strip().split(mark) for at, _, row in _spans(top, mark, None)]
        headed = any(sum(map(is_name, row)) > 1 for row in rows[:TOP_ROWS])
        if headed or _divides_most(mark, rows, is_csv):
            widths = Counter(len(row) for row in rows if len(row) > 1)
            fits[mark] = (headed, max(widths.values()) / len(rows))
    return max(fits, key=fits.__getitem__)


def _divides_most(mark: str, rows: list[list[str]], is_csv: bool) -> bool:
    """Whether the mark stands between cells, and is not the texts' own punctuation or indent."""
    divided = [row for row in rows if len(row) > 1 and (mark != "\t" or any(row[:-1]))]
    if 2 * len(divided) <= len(rows) or (len(rows[0]) == 1 and is_name(rows[0][0])):
        return False
    spaced = 2 * sum(row[1][:1] == row[-1][:1] == " " for row in divided) > len(divided)
    if mark == "\t" or (not spaced and (is_csv or any(map(is_name, divided[0])))):
        return True
    first, last = ([row[end].strip() for row in divided] for end in (0, -1))
    # "Well, it was fine" begins with no label.
    known = is_numbers(first) or all(re.fullmatch(_KNOWN_LABEL, cell.lower()) for cell in first[1:])
    return any(
        (is_numbers(cells) or is_classes(cells)) and not re.search("(?m)[.!?]$", "\n".join(cells))
        for cells in ([last, first] if known or not spaced else [last])
    )
