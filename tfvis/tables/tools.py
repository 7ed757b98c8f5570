"""All that is particular to one labelling tool, or to one site's export."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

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
    are_classes = all(mark in (0, 1, None) for mark in marks.values())
    if len(marks) == 1 and 0 in marks.values():  # one class, which the text does not have
        return {key: f"not {next(iter(marks))}"}
    return {key: [name for name in marks if marks[name]] if are_classes else marks}


def _app_store(record: Record, key: str) -> Record:
    return {
        key: record[key]["label"] if record[key].keys() <= {"label", "attributes"} else record[key]
    }


TOOLS = {
    "Label Studio": Tool("annotations", _label_studio, r"annotations\.result\.value\..*"),
    "Argilla": Tool(r".*\.responses", _argilla, r".*\.responses"),
    "spaCy and Prodigy": Tool("cats|labels?", _spacy, "cats|accept"),
    "App Store": Tool("im:.*|id|title|content|updated", _app_store, "im:rating"),
}
NOTES_ON_TEXTS = "Comments"  # doccano's column, which stands beside `text`
VERDICT, VERDICTS = "answer", {"accept", "reject", "ignore", ""}  # Prodigy's, on its `label`
FURTHER_HEADINGS = re.compile('{"ImportId"|Open-Ended Resp')  # Qualtrics, SurveyMonkey


def tidied(record: Record) -> Record:
    columns = Record()
    for key, value in record.items():
        plain = {key: value}
        for tool in TOOLS.values() if isinstance(value, list | dict) else ():
            if re.fullmatch(tool.key, key):
                # Another program may use the same key for something else.
                with suppress(AttributeError, KeyError, TypeError, ValueError):
                    plain = tool.tidy(record, key)
        columns |= plain
    return columns
