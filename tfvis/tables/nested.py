"""Reads JSON and Parquet. What is nested becomes columns with names such as `data.text`."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

import ftfy
import numpy as np

from tfvis.errors import TfvisError
from tfvis.tables.bounded import MAX_CELLS, bounded, check_limit, choose_sheet, parse_in_child
from tfvis.tables.table import Table

Record = dict[str, Any]
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def read_parquet(content: bytes) -> Table:
    records, metadata = parse_in_child("Parquet file", content)
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # Few files have any.
        for column, kind in json.loads(metadata[b"huggingface"])["info"]["features"].items():
            names = dict(enumerate(kind.get("names", ()) if isinstance(kind, dict) else ()))
            for record in records if names else ():
                record.setdefault(f"{column}_name", names.get(record[column]))
    return _table(records).noting("Parquet")


def read_json(text: str, sheet: str | None) -> Table:
    check_limit(5 * (text.count("{") + text.count("[")) + text.count(","), MAX_CELLS, "cells")
    first, _, rest = text.strip().replace("\r", "\n").partition("\n")
    if rest and not re.search(r"^\[|[\[{]$", first.rstrip()):  # The line leaves nothing open.
        return _table(map(_line, io.StringIO(text, newline=""))).noting("JSON Lines")
    try:
        lists = dict(_lists(_DECODER.decode(text), "")) or {"": []}
        sizes = {name: _words(items[:200]) for name, items in lists.items()}
    except (ValueError, RecursionError) as error:
        raise TfvisError(f"The JSON cannot be read ({error}). Give JSON Lines or a list.") from None
    table = _table(lists[name := choose_sheet(sizes, sheet)]).noting("JSON")
    return table.among(name, list(lists)) if name else table


def _line(line: str) -> Any:
    with suppress(ValueError, RecursionError):
        return _DECODER.decode(line.strip().removesuffix(",") or "{}")


def _lists(value: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """Each part of the document that may be its rows, with its path."""
    if not name and isinstance(value, list) and list(map(type, value)) == [dict]:
        value = value[0]
    parts = list(value.values()) if isinstance(value, dict) else []
    kinds, first = set(map(type, parts)), next(iter(parts), None)
    if isinstance(value, list):
        yield name, value
    elif kinds == {list} and not any(isinstance(part[0], dict | list) for part in parts if part):
        yield name, [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    elif parts and all(map(str.isdigit, value)):
        yield name, parts  # rows, by their numbers
    elif kinds == {dict} and first and all(map(str.isdigit, first)):  # pandas' columns
        yield name, [{column: value[column].get(row) for column in value} for row in first]
    elif kinds == {dict} and len(parts) > 1 and len({frozenset(part) for part in parts}) == 1:
        yield name, parts  # rows, by their IDs
    elif parts:
        inner = [each for key in value for each in _lists(value[key], f"{name}.{key}".lstrip("."))]
        sizes = [_words(items) for _, items in inner]
        is_one_row = not name and _words([value]) - sum(sizes) > max(sizes, default=-1)
        yield from [(name, [value])] if is_one_row else inner


def _words(items: list[Any]) -> int:
    return sum(cell.count(" ") for _, cell in _leaves(items, "") if isinstance(cell, str))


def _table(items: Iterable[Any]) -> Table:
    names, are_objects = dict[str, None](), list[bool]()

    def row(item: Any) -> list[object]:
        match item:
            case str():
                item = {"text": item}
            case [str(text), dict(rest)]:  # spaCy's training examples
                item = {"text": text, **rest}
        values = defaultdict(list)
        for key in item if isinstance(item, dict) else ():
            for name, value in _leaves(_plain_columns(item, key), ""):
                values[name].append(_cell(value))
        names.update(dict.fromkeys(values))
        are_objects.append(isinstance(item, dict))
        return [one_cell(values.get(name, ())) for name in names]

    grid = bounded(map(row, items))
    numbers = [number for number, valid in enumerate(are_objects, 1) if number in grid or not valid]
    table = Table.of(list(map(_cell, names)), [grid.get(number, []) for number in numbers])
    problems = ["" if n in grid else f"item {n} is no JSON object" for n in numbers]
    return table.with_problems(problems)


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


def _agreed(votes: list[Any]) -> Any:
    """Where annotators disagree, the row has no label."""
    return votes[0] if votes and votes.count(votes[0]) == len(votes) else None


def _label_studio(record: Record, key: str) -> Record:
    votes = defaultdict(list)
    for annotation in record[key]:
        for result in () if annotation.get("was_cancelled") else annotation["result"]:
            for kind in {"choices", "rating", "taxonomy"}.intersection(result.get("value", ())):
                question = f"{key}.result.value.{kind}.{result.get('from_name', 'label')}"
                votes[question].append(result["value"][kind])
    return {question: _agreed(votes[question]) for question in votes}


def _argilla(record: Record, key: str) -> Record:
    votes = zip(record[key], record[f"{key}.status"], strict=True)
    return {key: _agreed([vote for vote, status in votes if status == "submitted"])}


def _spacy(record: Record, key: str) -> Record:
    marks = record[key]
    if list(marks.values()) == [0]:  # one class, which the text does not have
        return {key: f"not {next(iter(marks))}"}
    are_classes = set(marks.values()) <= {0, 1, None}
    return {key: [name for name in marks if marks[name]] if are_classes else marks}


_NESTED_KEYS = {  # of labelling tools, each with what makes plain columns of its value
    "annotations": _label_studio,
    r".*\.responses": _argilla,
    "cats|labels?": _spacy,
    "im:.*|id|title|content": lambda record, key: {key: record[key]["label"]},  # the App Store
}


def _plain_columns(record: Record, key: str) -> Record:
    for pattern, tidy in _NESTED_KEYS.items() if isinstance(record[key], list | dict) else ():
        with suppress(AttributeError, KeyError, TypeError, ValueError):  # It is not that tool's.
            if re.fullmatch(pattern, key):
                return tidy(record, key)
    return {key: record[key]}
