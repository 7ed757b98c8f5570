"""All that is particular to one labelling tool, or to one site's export."""

import re
from collections import defaultdict
from collections.abc import Container
from contextlib import suppress
from typing import Any

import pandas as pd

Record = dict[str, Any]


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


NESTED_KEYS = {  # each with what makes plain columns of its value
    "annotations": _label_studio,
    r".*\.responses": _argilla,
    "cats|labels?": _spacy,
    "im:.*|id|title|content": lambda record, key: {key: record[key]["label"]},  # the App Store
}
LABEL_COLUMNS = re.compile(r"annotations\.result\.value\..*|.*\.responses|cats|accept")
FURTHER_HEADINGS = re.compile('{"ImportId"|Open-Ended Resp')  # Qualtrics, SurveyMonkey


def plain_columns(record: Record, key: str) -> Record:
    for pattern, tidy in NESTED_KEYS.items() if isinstance(record[key], list | dict) else ():
        with suppress(AttributeError, KeyError, TypeError, ValueError):  # It is not that tool's.
            if re.fullmatch(pattern, key):
                return tidy(record, key)
    return {key: record[key]}


def is_about_the_text(column: str, columns: Container[str]) -> bool:
    """doccano keeps its annotators' remarks beside the text, and SetFit its label's name."""
    return column in ("Comments", "label_text") and "text" in columns


def accepted_labels(cells: pd.DataFrame, column: str) -> pd.Series:
    """Prodigy keeps a label that was not accepted, and says so in the column `answer`."""
    if "answer" not in cells or not set(cells["answer"]) <= {"accept", "reject", "ignore", ""}:
        return cells[column]
    void = ["ignore"] if column == "answer" else ["ignore", "reject"]
    return cells[column].mask(cells["answer"].isin(void), "")
