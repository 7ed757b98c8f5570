"""All that is particular to one labelling tool, or to one site's export."""

import re
from collections import defaultdict
from collections.abc import Callable, Container
from contextlib import suppress
from typing import Any, NamedTuple

import pandas as pd

Record = dict[str, Any]


class Tool(NamedTuple):
    key: str  # a pattern for the key that gives its records away
    tidy: Callable[[Record, str], Record]  # that key's value as plain columns
    labels: str  # a pattern for the columns that hold its labels


def _agreed(votes: list[Any]) -> Any:
    """Where annotators disagree, the row has no label."""
    return votes[0] if votes and votes.count(votes[0]) == len(votes) else None


def _label_studio(record: Record, key: str) -> Record:
    votes = defaultdict(list)
    for annotation in record[key]:
        for result in () if annotation.get("was_cancelled") else annotation["result"]:
            for kind in ("choices", "rating", "taxonomy"):
                if (vote := result.get("value", {}).get(kind)) is not None:
                    question = result.get("from_name") or "label"
                    votes[f"{key}.result.value.{kind}.{question}"].append(vote)
    return {column: _agreed(votes[column]) for column in votes} or {key: None}


def _argilla(record: Record, key: str) -> Record:
    states = record.get(f"{key}.status") or ["submitted"] * len(record[key])
    votes = zip(record[key], states, strict=True)
    return {key: _agreed([vote for vote, state in votes if state == "submitted"])}


def _spacy(record: Record, key: str) -> Record:
    marks = record[key]
    if len(marks) == 1 and 0 in marks.values():  # one class, which the text does not have
        return {key: f"not {next(iter(marks))}"}
    are_classes = set(marks.values()) <= {0, 1, None}
    return {key: [name for name in marks if marks[name]] if are_classes else marks}


TOOLS = {
    "Label Studio": Tool("annotations", _label_studio, r"annotations\.result\.value\..*"),
    "Argilla": Tool(r".*\.responses", _argilla, r".*\.responses"),
    "spaCy and Prodigy": Tool("cats|labels?", _spacy, "cats|accept"),
    "App Store": Tool("im:.*|id|title|content", lambda row, key: {key: row[key]["label"]}, ""),
}
FURTHER_HEADINGS = re.compile('{"ImportId"|Open-Ended Resp')  # Qualtrics, SurveyMonkey


def is_remarks(column: str, columns: Container[str]) -> bool:
    """doccano keeps its annotators' remarks beside the text."""
    return column == "Comments" and "text" in columns


def accepted_labels(cells: pd.DataFrame, column: str) -> pd.Series:
    """Prodigy keeps a label that was not accepted, and says so in the column `answer`."""
    if "answer" not in cells or not set(cells["answer"]) <= {"accept", "reject", "ignore", ""}:
        return cells[column]
    void = ["ignore"] if column == "answer" else ["ignore", "reject"]
    return cells[column].mask(cells["answer"].isin(void), "")


def as_record(item: Any) -> Record | None:
    """A text or an object, with what a tool nests in it made plain."""
    match item:
        case str():
            return {"text": item}
        case [str(text), dict(rest)]:  # spaCy's training examples
            return as_record({"text": text, **rest})
        case dict():
            return {name: plain for key in item for name, plain in _tidied(item, key).items()}
    return None


def _tidied(record: Record, key: str) -> Record:
    for tool in TOOLS.values() if isinstance(record[key], list | dict) else ():
        if re.fullmatch(tool.key, key):
            with suppress(AttributeError, KeyError, TypeError, ValueError):  # not that tool's
                return tool.tidy(record, key)
    return {key: record[key]}
