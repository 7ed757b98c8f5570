"""Reads JSON Lines, and the usual ways to hold a table in one JSON value."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.tables.header import make_table
from tfvis.tables.table import MAX_ROWS, Note, Table, check_size

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_ITEM_START = re.compile(r"[^\s,]")
_LAYOUTS = 'JSON Lines, a list of objects or texts, {"name": [objects]}, or an object of columns'


def read_json(lines: Callable[[bool], Iterator[str]]) -> Table:
    first = list(islice(filter(str.strip, lines(True)), 3))
    if len(first) > 1 and all(line.lstrip()[0] in '{"' and line.strip() != "{" for line in first):
        check_size(sum(not line.isspace() for line in lines(True)), 1)
        values = {
            f"line {n}": _line(line) for n, line in enumerate(lines(False), 1) if line.strip()
        }
    else:
        items = islice(_items("".join(lines(False))), MAX_ROWS + 1)
        values = {f"item {n}": item for n, item in enumerate(items, 1)}
    records, problems = [], []
    for place, value in values.items():
        record = {"text": value} if isinstance(value, str) else value
        if record != {}:
            records.append(record if isinstance(record, dict) else {})
            problems.append("" if records[-1] else f"{place} is not a valid JSON object")
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records), len(names))
    rows = [[_cell(record.get(name)) for name in names] for record in records]
    return make_table([*map(_cell, names)], rows, problems, [Note("JSON")])


def _line(line: str) -> Any:
    try:
        return _DECODER.decode(line.strip().removesuffix(","))
    except (ValueError, RecursionError):
        return None


def _items(text: str) -> Iterator[Any]:
    try:
        if not (opening := re.match(r"\s*\[", text)):
            yield from _unwrapped(_DECODER.decode(text))
            return
        end = opening.end()  # An item at a time, so that a list past the limit is not all parsed.
        while (start := _ITEM_START.search(text, end)) and start[0] != "]":
            item, end = _DECODER.raw_decode(text, start.start())
            yield item
    except (ValueError, RecursionError) as error:
        raise TfvisError(f"The JSON cannot be read ({error}). Give {_LAYOUTS}.") from error


def _unwrapped(whole: Any) -> list[Any]:
    parts = list(whole.values()) if isinstance(whole, dict) else []
    tables = [
        part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)
    ]
    if len(tables) == 1:
        return tables[0]
    if not any(isinstance(part, list | dict) for part in parts):
        return [whole]
    if tables or "data" in whole or len(set(map(type, parts))) > 1:
        raise ValueError("its layout is not a table's")
    check_size(max(map(len, parts)), 1)
    if isinstance(parts[0], dict) and not all(map(str.isdigit, parts[0])):
        return parts  # rows by their IDs
    return pd.DataFrame(whole, dtype=object).to_dict("records")


def _cell(value: Any) -> object:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):  # JSON can spell half of an emoji, which no encoding can store.
        return value.encode(errors="replace").decode()
    return None if pd.isna(value) else value
