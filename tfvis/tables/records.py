"""Reads JSON and Parquet. What is nested becomes columns with names such as `data.text`."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

import pyarrow
import pyarrow.parquet

from tfvis.errors import TfvisError
from tfvis.tables.columns import role_of
from tfvis.tables.header_row import make_table
from tfvis.tables.table import Note, Table, check_size, check_unpacked, mended, one_cell

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_LAYOUTS = 'JSON Lines, a list of objects or texts, {"name": [objects]}, or an object of columns'


def read_parquet(content: bytes) -> Table:
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked(sum(group.total_byte_size for group in groups))
        return _table(file.read().to_pylist(), "row", "Parquet")
    except (pyarrow.ArrowException, OSError) as error:
        raise TfvisError("The file is a damaged Parquet file.") from error


def read_json(text: str) -> Table:
    first, _, rest = text[: 2**16].strip().replace("\r", "\n").partition("\n")
    try:
        if rest and not re.search(r"^\[|[\[{]\s*$", first):  # The first line leaves nothing open.
            lines = io.StringIO(text, newline="").readlines()
            check_size(sum(not line.isspace() for line in lines), 1)
            return _table([_line(line) if line.strip() else {} for line in lines], "line", "JSON")
        return _table(_items(_DECODER.decode(text)), "item", "JSON")
    except TfvisError:
        raise
    except (ValueError, RecursionError) as error:
        raise TfvisError(f"The JSON cannot be read ({error}). Give {_LAYOUTS}.") from error


def _line(line: str) -> Any:
    try:
        return _DECODER.decode(line.strip().removesuffix(","))
    except (ValueError, RecursionError):
        return None


def _items(whole: Any) -> list[Any]:
    if isinstance(whole, list) and list not in map(type, whole):
        return whole
    if isinstance(whole, list) and all([*map(type, item or ())] == [str, dict] for item in whole):
        return [{"text": text, **rest} for text, rest in whole]  # spaCy's training examples
    if not isinstance(whole, dict):
        raise ValueError("it holds no objects")
    if isinstance(whole.get("text"), str):
        return [whole]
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
    columns = [part if isinstance(part, list) else map(part.get, parts[0]) for part in parts]
    return [dict(zip(whole, row, strict=True)) for row in zip(*columns, strict=True)]


def _table(items: list[Any], unit: str, kind: str) -> Table:
    check_size(len(items) - items.count({}), 1)
    records, problems = [], []
    for number, item in enumerate(items, 1):
        item = {"text": item} if isinstance(item, str) else item
        if item == {}:
            continue
        record, is_object = defaultdict(list), isinstance(item, dict)
        for name, value in _leaves(item, "") if is_object else ():
            record[name].append(_cell(value))
        records.append(record)
        problems.append("" if is_object else f"{unit} {number} is not a valid JSON object")
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records), len(names))
    rows = [[one_cell(record.get(name, ())) for name in names] for record in records]
    return make_table([*map(_cell, names)], rows, problems, [Note(kind)])


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each plain value with its column's name. The items of a list share a column."""
    if isinstance(value, dict) and _marks_classes(value, name):
        yield from ((name, key) for key, mark in value.items() if mark)
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves(part, f"{name}.{key}" if name else key)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _leaves(part, name)
    else:
        yield name, value


def _marks_classes(value: dict[str, Any], name: str) -> bool:
    """As spaCy writes {"cats": {"good": 1, "bad": 0}}."""
    is_label = name.endswith("cats") or role_of(name) == "label"
    return is_label and len(value) > 1 and all(mark in (0, 1, None) for mark in value.values())


def _cell(value: Any) -> object:
    if isinstance(value, int | float | Decimal | date | time | timedelta | None):
        return value if value == value else None  # NaN
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    # JSON can spell half of an emoji, which no encoding can store.
    return mended(text.encode(errors="replace").decode())
