"""Reads JSON Lines, and the usual ways to hold a table in one JSON value."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from tfvis.errors import TfvisError
from tfvis.tables.header_row import make_table
from tfvis.tables.table import Note, Table, check_size

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_LAYOUTS = 'JSON Lines, a list of objects or texts, {"name": [objects]}, or an object of columns'


def read_json(lines: Callable[[bool], Iterator[str]], sample: str) -> Table:
    first, _, rest = sample.strip().replace("\r", "\n").partition("\n")
    values: list[Any]
    if rest and not re.search(r"^\[|[\[{]\s*$", first):  # The first line leaves nothing open.
        check_size(sum(not line.isspace() for line in lines(True)), 1)
        unit, values = "line", [_line(line) if line.strip() else {} for line in lines(False)]
    else:
        if len(re.findall(r"\[\s*{", sample)) == 1:  # In one flat list, rows are quick to count.
            check_size(1 + len(re.findall(r'}\s*,\s*{\s*(")', "".join(lines(True)))), 1)
        try:
            unit, values = "item", _items(_DECODER.decode("".join(lines(False))))
        except (ValueError, RecursionError) as error:
            raise TfvisError(f"The JSON cannot be read ({error}). Give {_LAYOUTS}.") from error
    records, problems = [], []
    for number, value in enumerate(values, 1):
        record = {"text": value} if isinstance(value, str) else value
        if record != {}:
            records.append(record if isinstance(record, dict) else {})
            problems.append("" if records[-1] else f"{unit} {number} is not a valid JSON object")
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records), len(names))
    rows = [[_cell(record.get(name)) for name in names] for record in records]
    return make_table([*map(_cell, names)], rows, problems, [Note("JSON")])


def _line(line: str) -> Any:
    try:
        return _DECODER.decode(line.strip().removesuffix(","))
    except (ValueError, RecursionError):
        return None


def _items(whole: Any) -> list[Any]:
    if isinstance(whole, list) and list not in map(type, whole):
        return whole
    if not isinstance(whole, dict):
        raise ValueError("it holds no objects")
    parts = list(whole.values())
    tables = [part for part in parts if isinstance(part, list) and dict in map(type, part)]
    if len(tables) == 1:
        return tables[0]
    if not any(isinstance(part, list | dict) for part in parts):
        return parts if all(map(str.isdigit, whole)) else [whole]
    if tables or "data" in whole or len(set(map(type, parts))) > 1:
        raise ValueError("its layout is not a table's")
    if isinstance(parts[0], dict) and not all(map(str.isdigit, parts[0])):
        return parts  # rows, by their IDs
    check_size(len(parts[0]), len(parts))
    columns = [part if isinstance(part, list) else map(part.get, parts[0]) for part in parts]
    return [dict(zip(whole, row, strict=True)) for row in zip(*columns, strict=True)]


def _cell(value: Any) -> object:
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
    # JSON can spell half of an emoji, which no encoding can store.
    return text.encode(errors="replace").decode() if isinstance(text, str) else value
