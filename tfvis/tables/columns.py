"""Finds a table's text and label columns, and cleans their cells."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Literal

import pandas as pd

from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.tables.opening import Table

Role = Literal["text", "heading", "label", "id"]

_NAMES: dict[Role, str] = {
    "text": "text sentence review body comment message content tweet description feedback "
    "question utterance document phrase post",
    "heading": "subject title headline summary",
    "label": "label class target category sentiment polarity rating star score intent topic "
    "tag gold",
    "id": "id uuid guid idx index key no nr number row",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMBER = re.compile(r"[+-]?\d{1,9}(\.\d+|,\d\d?)?(e[+-]?\d\d?)?")
# How R, pandas, databases and spreadsheets write a missing number.
MISSING = re.compile(r"n/?a|nan|null|none|#.+[!?]|#n/a", re.IGNORECASE)
_DATE = re.compile(r"\d+[-/.]\w+[-/.]\d+")
_SAMPLE_ROWS = 2000
_MAX_CLASSES = 100
_SHORT_WORDS = 3


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]
    label: str | None


def find_columns(table: Table, text: Sequence[str] = (), label: str | None = None) -> Columns:
    """Takes the columns that the user named, and finds the rest where that is unambiguous."""
    label = None if label is None else _column_called(table, label)
    chosen = tuple(dict.fromkeys(_column_called(table, name) for name in text))
    if label in chosen:
        raise TfvisError(f"Column {label!r} cannot be both the text and the label.")
    chosen = chosen or (_find_text(table, label),)
    return Columns(chosen, label or _find_label(table, chosen))


def text_candidates(table: Table) -> list[str]:
    """The columns that could hold the text, in the file's order."""
    samples = _samples(table)
    worded = [name for name, cells in samples.items() if _is_worded(cells)]
    varied = [name for name in worded if not _is_classes(samples[name])]
    named = [name for name in samples if role_of(name) == "text"]
    prose = [name for name in varied if _mean_words(samples[name]) > _SHORT_WORDS]
    likely = [n for n in varied if n in prose or role_of(n) in ("text", "heading")]
    phrases = [name for name in varied if _mean_words(samples[name]) > 1]
    others = [name for name in varied or worded if role_of(name) != "label"]
    return likely or named or phrases or others


def label_candidates(table: Table) -> list[str]:
    """The columns that could hold the label, in the file's order."""
    return [
        name
        for name, cells in _samples(table).items()
        if _is_classes(cells) or (role_of(name) == "label" and len(set(cells)) <= _MAX_CLASSES)
    ]


def texts(table: Table, columns: Columns) -> pd.Series:
    rows = zip(*(table.rows[name].tolist() for name in columns.text), strict=True)
    return pd.Series([" ".join(filter(None, cells)) for cells in rows], dtype=str)


def labels(table: Table, columns: Columns) -> pd.Series:
    """One spelling for each class, and "" for a row with no label or with a problem."""
    if columns.label is None:
        return pd.Series("", index=table.rows.index, dtype=str)
    cleaned = table.rows[columns.label].where(table.problems == "", "").map(_spelling)
    classes = set(cleaned) - {""}
    numbers = set(filter(_NUMBER.fullmatch, classes))
    unlabelled = {"-1"} if numbers == {"-1", "0", "1"} else set()
    if not numbers or not all(map(MISSING.fullmatch, classes - numbers)):
        return cleaned
    return cleaned.mask(cleaned.isin(unlabelled | (classes - numbers)), "")


def role_of(name: str) -> Role | None:
    """What a conventional name, such as `review_text` or `TicketID`, says that a column holds."""
    words = _NAME_WORD.findall(re.sub(r"\(.*\)$", "", name[:80]))
    if not 0 < len(words) <= _SHORT_WORDS or name.endswith("!"):
        return None
    last = words[-1].lower()
    return _ROLES.get(last) or _ROLES.get(last.removesuffix("s"))


def _find_text(table: Table, label: str | None) -> str:
    candidates = [name for name in text_candidates(table) if name != label]
    named = [name for name in candidates if role_of(name) in ("text", "heading")]
    # A subject alone does not rule out a body under an unusual name.
    if any(role_of(name) == "text" for name in named):
        candidates = named
    if not candidates:
        raise TfvisError(f"No column holds text. The columns are {_listed(list(table.rows))}.")
    if len(candidates) > 1:
        raise TfvisError(f"Several columns hold text: {_listed(candidates)}. Choose one or more.")
    return candidates[0]


def _find_label(table: Table, text: Sequence[str]) -> str | None:
    candidates = [name for name in label_candidates(table) if name not in text]
    exact = [name for name in candidates if _spelling(name) in ("label", "labels")]
    named = [name for name in candidates if role_of(name) == "label"]
    best = exact or named or candidates
    return best[0] if len(best) == 1 else None


def _column_called(table: Table, wanted: str) -> str:
    names = list(table.rows.columns)
    if wanted in names:
        return wanted
    for name in names:
        if _spelling(name) == _spelling(wanted):
            return name
    raise TfvisError(f"There is no column {wanted!r}. The columns are {_listed(names)}.")


def _samples(table: Table) -> dict[str, list[str]]:
    """Filled cells from all over each column that is not an ID: files are often sorted."""
    usable = table.rows[table.problems == ""]
    samples = {}
    for name in usable.columns:
        filled = usable[name][usable[name] != ""]
        if len(filled) and role_of(name) != "id":
            sample = filled.sample(min(len(filled), _SAMPLE_ROWS), random_state=0)
            samples[name] = [_spelling(cell[:200]) for cell in sample]
    return {name: cells for name, cells in samples.items() if not _is_ids(cells)}


def _is_ids(cells: list[str]) -> bool:
    unique = len(set(cells)) == len(cells) > 2
    if unique and all(re.fullmatch(r"-?\d", cell) for cell in cells):
        return False  # In a file this short, they may as well be stars.
    return unique and all(" " not in cell and re.search(r"\d", cell) for cell in cells)


def _is_worded(cells: list[str]) -> bool:
    joined = "".join(cells)
    return sum(map(str.isalpha, joined)) > sum(map(str.isdigit, joined))


def _is_classes(cells: list[str]) -> bool:
    classes = set(cells)
    repeats = len(classes) <= min(_MAX_CLASSES, max(len(cells) // 2, min(len(cells) - 1, 5)))
    binary = classes == {"0", "1"}
    return (
        len(classes) > 1
        and (repeats or binary)
        and _mean_words(cells) <= _SHORT_WORDS
        and not any(map(_DATE.match, classes))
    )


def _mean_words(cells: list[str]) -> float:
    return fmean(len(cell.split()) for cell in cells)


def _spelling(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    text = text.replace("\N{MINUS SIGN}", "-")
    text = re.sub(r"^([\w ]+)\.$", r"\1", text)  # Typists end a label with a full stop.
    if _NUMBER.fullmatch(text) and re.search("[.,e+]", text):  # 01 may be a code, so it stays.
        return f"{float(text.replace(',', '.')):.15g}"
    return text


def _listed(names: Sequence[object]) -> str:
    shown = ", ".join(repr(str(name)[:60]) for name in names[:20])
    return shown if len(names) <= 20 else f"{shown} and {len(names) - 20} more"
