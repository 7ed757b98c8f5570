"""Reads JSON and Parquet. What is nested becomes columns with names such as `data.text`."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

import ftfy
import numpy as np

from tfvis.errors import TfvisError
from tfvis.tables import bounded
from tfvis.tables.bounded import ROWS_SAMPLED, check_limit, choose_sheet
from tfvis.tables.table import Note, Table
from tfvis.tables.tools import tidied

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_LAYOUTS = "JSON Lines, a list of objects or texts, or an object of columns"


def read_parquet(content: bytes) -> Table:
    records, metadata = bounded.parse_in_child("Parquet file", content)
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # Few files have any.
        for column, kind in json.loads(metadata[b"huggingface"])["info"]["features"].items():
            names = dict(enumerate(kind.get("names", ()) if isinstance(kind, dict) else ()))
            for record in records if names else ():
                record.setdefault(f"{column}_text", names.get(record[column]))
    return _table(enumerate(records, 1), "Parquet")


def read_json(text: str, sheet: str | None) -> Table:
    check_limit(text.count("{") + text.count("["), bounded.MAX_LINES, "objects and lists")
    first, _, rest = text.strip().replace("\r", "\n").partition("\n")
    try:
        if rest and not re.search(r"^\[|[\[{]$", first.rstrip()):  # It leaves nothing open.
            check_limit(rest.count("\n") // 2, bounded.MAX_LINES, "lines")
            lines = enumerate(io.StringIO(text, newline=""), 1)
            return _table(((n, _line(line)) for n, line in lines if line.strip()), "JSON")
        lists = dict(_lists(_DECODER.decode(text), ""))
        if not lists:
            raise ValueError("it holds no rows")
        sizes = {name: _words(items[:ROWS_SAMPLED]) for name, items in lists.items()}
        name = choose_sheet(sizes, sheet)
        table = _table(enumerate(lists[name], 1), "JSON")
        return table.among(name, list(lists)) if name else table
    except TfvisError:
        raise
    except (ValueError, RecursionError) as error:
        raise TfvisError(f"The JSON cannot be read ({error}). Give {_LAYOUTS}.") from error


def _line(line: str) -> Any:
    with suppress(ValueError, RecursionError):
        return _DECODER.decode(line.strip().removesuffix(","))


def _lists(value: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """Each part of the document that may be its rows."""
    parts = list(value.values()) if isinstance(value, dict) else []
    kinds = set(map(type, parts))
    if isinstance(value, list) and list not in map(type, value):
        yield name, value
    elif isinstance(value, list) and all([*map(type, item or ())] == [str, dict] for item in value):
        yield name, [{"text": text, **rest} for text, rest in value]
    elif parts and all(map(str.isdigit, value)) and list not in kinds:
        yield name, parts  # rows, by their numbers
    elif kinds == {list} and not any(isinstance(part[0], dict) for part in parts if part):
        yield name, [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    elif kinds == {dict} and parts[0] and all(part.keys() == parts[0].keys() for part in parts[1:]):
        if all(map(str.isdigit, parts[0])):  # columns, as pandas writes them
            yield name, [{column: value[column][row] for column in value} for row in parts[0]]
        elif len(parts) > 1:
            yield name, parts  # rows, by their IDs
        else:
            yield from _lists(parts[0], f"{name}.{next(iter(value))}".lstrip("."))
    elif parts:
        inner = [
            found for key in value for found in _lists(value[key], f"{name}.{key}".lstrip("."))
        ]
        own = [part for part in parts if isinstance(part, str)]
        if not name and all(_words(own) > _words(items) for _, items in inner):
            inner = [(name, [value])]  # one row, with lists of tokens or labels
        yield from inner


def _words(items: list[Any]) -> int:
    return sum(cell.count(" ") for _, cell in _leaves(items, "") if isinstance(cell, str))


def _table(items: Iterable[tuple[int, Any]], kind: str) -> Table:
    records, problems, names = list[dict[str, object]](), list[str](), dict[str, object]()
    for number, item in items:
        item = {"text": item} if isinstance(item, str) else item
        if item == {}:
            continue
        values = defaultdict(list)
        for name, value in _leaves(tidied(item), "") if isinstance(item, dict) else ():
            values[name].append(_cell(value))
        records.append({name: one_cell(values[name]) for name in values})
        problems.append("" if isinstance(item, dict) else f"item {number} is not a JSON object")
        names |= records[-1]
        check_limit(len(records), bounded.MAX_ROWS, "rows")
        check_limit(len(names), bounded.MAX_COLUMNS, "columns")
    check_limit(len(records) * len(names), bounded.MAX_CELLS, "cells")
    rows = [list(map(record.get, names)) for record in records]
    return replace(Table.of(list(map(_cell, names)), rows, problems), notes=(Note(kind),))


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each plain value with its column's name. The items of a list share a column."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves(part, f"{name}.{key}"[:200] if name else key)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _leaves(part, name)
    else:
        yield name, value


def _cell(value: Any) -> object:
    if isinstance(value, float) and len(repr(value)) > 15 and abs(value) < 1e6:
        single = np.float32(value)  # 1.100000023841858 was 1.1 in single precision.
        value = float(str(single)) if float(single) == value else value
    if isinstance(value, int | float | Decimal | date | time | timedelta | None):
        return value if value == value else None  # NaN
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    # JSON can spell half of an emoji, which no encoding can store.
    return mended(text.encode(errors="replace").decode())


def mended(text: str) -> str:
    """One stray byte makes UTF-8 pass for another encoding. ftfy undoes that."""
    return text if text.isascii() else ftfy.fix_encoding(text)


def one_cell(values: Sequence[object]) -> object:
    """Nothing, the one value, or several different values as a JSON list."""
    distinct = list(dict.fromkeys(value for value in values if value is not None))
    if len(distinct) > 1:
        return json.dumps(list(values), ensure_ascii=False, default=str)
    return distinct[0] if distinct else None
