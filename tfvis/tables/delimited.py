"""Delimited and plain text, split into rows by the csv module."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from tfvis.tables.bounded import MAX_CELLS, MAX_LINES, ROWS_SAMPLED, bounded, check_limit
from tfvis.tables.columns import is_classes, is_name, is_numbers
from tfvis.tables.header import TOP_ROWS, table_from_grid
from tfvis.tables.nested import mended, one_cell
from tfvis.tables.table import DELIMITERS, ReadOptions, Table, unguarded

_NAMES = {mark: name for name, mark in DELIMITERS.items()}
_FASTTEXT = re.compile(r"__label__([^\s,]+)[\s,]*")
_KNOWN_LABEL = r"[+-]?\d+|pos(?:itive)?|neg(?:ative)?|neu(?:tral)?|ham|spam"
# How a label stands in a line that has no delimiter.
_LABELLED_LINES = (
    r"(?P<text>.+?)(?:(?<!\s)@|(?<!#)#{2,}+|(?<!:):++|[=-]>) ?(?P<label>[\w+-]+)",
    rf"(?P<text>.+?)(?<!\s)\s++[(\[@#]?(?P<label>{_KNOWN_LABEL})[)\]]?",
    rf"[(\[]?(?P<label>{_KNOWN_LABEL}|[\w-]+(?=[:\]]))[)\]]?(?: -|:+)?\s+(?P<text>.+)",
)
csv.field_size_limit(2**24)


def read_delimited(text: str, is_csv: bool, reading: ReadOptions) -> Table:
    check_limit(max(text.count("\n"), text.count("\r")), MAX_LINES, "lines")
    lines = io.StringIO(text, newline="").readlines()
    hint = re.match(r'"?sep=([,;|\t])', text)  # Excel's way to name the delimiter
    lines = lines[1:] if hint else lines
    fasttext = not is_csv and _FASTTEXT.search(text.partition("\n")[0])
    name = reading.delimiter or ("none" if fasttext else None)
    name = name or _NAMES[hint[1] if hint else _find_delimiter(lines, is_csv)]
    mark, plain = DELIMITERS[name], name == "none" and not is_csv
    check_limit(text.count(mark), MAX_CELLS, "cells")
    spaced = not reading.quotes and f'{mark} "' in text and f'{mark}"' not in text
    rows = _rows(lines, mark, bool(reading.quotes) if plain else reading.quotes, spaced)
    grid = bounded([mended(cell if plain else unguarded(cell)) for cell in row] for row in rows)
    if name == "none" and not reading.delimiter:
        texts = [row[0].strip() for row in grid.values()]
        if split := list(map(_fasttext, texts)) if fasttext else _split(texts):
            return Table.of(["text", "label"], split).noting("labels split off [--delimiter]")
    table = replace(table_from_grid(grid, reading, plain, mark), delimiter=mark.replace("\0", ","))
    if joined := sum("\n" in "".join(row) for row in grid.values()):
        table = table.noting(f"{joined:,} row(s) with a line break in quotes [--no-quotes]")
    layout = "one text a line" if name == "none" else f"{name}-separated"
    return table.noting(f"{layout} [--delimiter]")


def _fasttext(line: str) -> Sequence[object]:
    return _FASTTEXT.sub("", line).partition("__comment__")[0], one_cell(_FASTTEXT.findall(line))


def _split(lines: list[str]) -> list[Sequence[object]]:
    """Each line's text and label, if nearly all of them have one in the same way."""
    for pattern in (re.compile(each, re.IGNORECASE) for each in _LABELLED_LINES):
        top = lines[:ROWS_SAMPLED]
        labels = [found["label"].lower() for found in map(pattern.fullmatch, top) if found]
        if len(labels) >= 0.8 * len(top) and is_classes(labels):
            pairs = ((line, pattern.fullmatch(line)) for line in lines if not is_name(line))
            return [found.group("text", "label") if found else [line] for line, found in pairs]
    return []


def _rows(lines: list[str], mark: str, quotes: bool | None, spaced: bool) -> Iterator[list[str]]:
    """Valid CSV is read as CSV. Elsewhere, a lone quote is part of its line's text."""
    start, reread = 0, 0
    seen = Counter(re.split(rf"[{mark}\r\n]", "".join(lines[:ROWS_SAMPLED])[: 2**18]))
    quoting = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
    dialect: dict[str, Any] = {"delimiter": mark, "quoting": quoting, "skipinitialspace": spaced}
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, strict=True, **dialect)
        try:
            row, taken = next(reader), lines[start : start + reader.line_num]
            if len(taken) > 1 and not quotes and _are_rows(taken, row, mark, seen):
                raise csv.Error
        except csv.Error:
            row, taken = lines[start].rstrip("\r\n").split(mark), [lines[start]]
            check_limit(reread := reread + reader.line_num, MAX_LINES, "lines within lone quotes")
        yield row
        start += len(taken)


def _are_rows(lines: list[str], row: list[str], mark: str, seen: Counter[str]) -> bool:
    """Two lone quotes make valid CSV too: one cell, of whole rows with other rows' labels."""
    rows = [re.split(mark if mark == "\t" else rf"[{mark}](?!\s)", line) for line in lines]
    inside = Counter(cell.strip() for cells in rows for cell in cells) - Counter(row)
    has_label = any(cell and seen[cell] > 1 + (cell in row) for cell in inside)
    return {*map(len, rows)} == {len(row)} != {1} and has_label


def _find_delimiter(lines: list[str], is_csv: bool) -> str:
    """The mark that makes a header of usual names, or else the most regular rows."""
    top = [line[: 2**16] for line in islice(filter(str.strip, lines), ROWS_SAMPLED)]
    fits = {DELIMITERS["none"]: (False, 0.0)}
    for mark in "\t;|,":
        rows = list(_rows(top, mark, None, False))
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
    ends = [last, first] if known or not spaced else [last]
    ends = [cells for cells in ends if not any(cell.endswith((".", "!", "?")) for cell in cells)]
    return any(map(is_numbers, ends)) or any(map(is_classes, ends))
