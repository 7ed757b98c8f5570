"""Finds a table's text and label columns, by their names and by what they hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from tfvis.errors import TfvisError
from tfvis.tables.labels import spelling
from tfvis.tables.table import Note, Table, listed

_NAMES = {
    "text": "text sentence review body comment message tweet feedback utterance phrase",
    "maybe text": "content description question document post",
    "heading": "subject title headline summary",
    "label": "label class target category sentiment polarity rating star score intent topic "
    "tag gold",
    "id": "id uuid guid idx index key no nr number row",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_TITLES = set("subject title headline name film movie book product item".split())
_EXPORTED_LABELS = (
    "cats",
    "accept",
    "value.choices",
    "value.rating",
)  # spaCy, Prodigy, Label Studio
_TEXT_ROLES = ("text", "maybe text", "heading")


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]
    label: str | None
    notes: tuple[Note, ...] = ()  # what else might have been chosen


def find_columns(table: Table, text: Sequence[str] = (), label: str | None = None) -> Columns:
    """Takes the columns that the user named, and finds the rest. `label` is "" for no labels."""
    text = tuple(dict.fromkeys(_column_called(table, name) for name in text))
    label = label and _column_called(table, label)
    if label in text:
        raise TfvisError(f"Column {label!r} cannot be both the text and the label.")
    samples, notes = _samples(table, leave_out=[*text, label]), []
    if not text:
        text = (_find_text(table, samples),)
        del samples[text[0]]
        if others := [name for name, cells in samples.items() if _is_prose(cells)]:
            notes.append(Note(f"text not read from {listed(others)}"))
    if label is None:
        found = _outermost(_label_candidates(samples))
        label = found[0] if len(found) == 1 else None
        if len(found) > 1:
            notes.append(Note(f"labels may be in {listed(found)}"))
    return Columns(text, label or None, tuple(notes))


def name_words(name: str) -> list[str]:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", re.sub(r"\(.*\)$", "", name[:80]))
    return [word.lower() for word in words]


def role_of(name: str) -> str | None:
    """What a usual name, such as `review_text` or `TicketID`, says that a column holds."""
    words = name_words(name)
    if not 0 < len(words) <= 3 or name.endswith("!"):
        return None
    return _ROLES.get(words[-1]) or _ROLES.get(words[-1].removesuffix("s"))


def is_name(cell: str) -> bool:
    """`review` or `review text`, but not `great review` or `no comment`."""
    words = cell[:80].split()
    usual = bool(role_of(cell)) and all(map(role_of, words)) and words[-1][-1].isalpha()
    return usual and not cell.strip().lower().startswith("no ")


def is_numbers(cells: list[str]) -> bool:
    """Whether most of the cells are numbers, dates or IDs."""
    digits = [sum(map(str.isdigit, cell)) for cell in cells]
    enough = [
        n > (len(cell) / 2 if " " in cell else 0) for n, cell in zip(digits, cells, strict=True)
    ]
    return 2 * sum(enough) > len(cells)


def is_classes(cells: list[str], most: int = 100) -> bool:
    classes = set(cells)
    repeats = len(classes) <= min(most, max(len(cells) // 2, min(len(cells) - 1, 5)))
    dates = any(re.match(r"\d+[-/.]\w+[-/.]\d+", cell) for cell in classes)
    return (
        len(classes) > 1 and (repeats or classes == {"0", "1"}) and _words(cells) <= 3 and not dates
    )


def _find_text(table: Table, samples: dict[str, list[str]]) -> str:
    found = _outermost(_text_candidates(samples))
    if found == ["text", "Comments"]:  # doccano's notes on a text are no part of it
        return "text"
    if len(found) > 1:
        raise TfvisError(
            f"Several columns hold text: {listed(found)}. Choose one or more.", "--text-column"
        )
    if not found:
        names = listed(list(table.rows.columns))
        raise TfvisError(f"No column holds text, of {names}. Choose one.", "--text-column")
    return found[0]


def _outermost(names: list[str]) -> list[str]:
    """`text` comes before a nested `quoted.text`."""
    return [name for name in names if not re.fullmatch(r"\w+(\.\w+)+", name)] or names


def _text_candidates(samples: dict[str, list[str]]) -> list[str]:
    worded = [name for name in samples if _is_worded(samples[name]) and role_of(name) != "label"]
    varied = [name for name in worded if not is_classes(samples[name])]
    if any(role_of(name) == "text" for name in varied):
        return [name for name in varied if role_of(name) in _TEXT_ROLES]
    likely = [name for name in varied if role_of(name) in _TEXT_ROLES or _is_prose(samples[name])]
    phrases = [name for name in worded if _words(samples[name]) > 1]
    if len(likely) == 1 and _TITLES.intersection(name_words(likely[0])[-1:]):
        likely += phrases  # Beside a column of titles, the comments may just be short.
    likely = [name for name in worded if name in likely or role_of(name) == "text"]
    named = [name for name in samples if role_of(name) in ("text", "maybe text")]
    return likely or named or [name for name in varied if name in phrases] or varied or worded


def _label_candidates(samples: dict[str, list[str]]) -> list[str]:
    """The first of these that the table has: `label`, a tool's or a usual name, or repeats."""
    exported = [
        name for name in samples if name.removeprefix("annotations.result.") in _EXPORTED_LABELS
    ]
    named = [name for name in samples if role_of(name) == "label"]
    few = [name for name in named if len(set(samples[name])) <= 100]
    many = [name for name in named if _words(samples[name]) <= 3]
    exact = [
        name for name in samples if name in few + many and spelling(name) in ("label", "labels")
    ]
    repeating = ([name for name in samples if is_classes(samples[name], n)] for n in (100, 500))
    return exact or exported or few or many or next(filter(None, repeating), [])


def _column_called(table: Table, wanted: str) -> str:
    names = list(table.rows.columns)
    alike = [name for name in names if spelling(name) == spelling(wanted)]
    if not alike:
        raise TfvisError(f"There is no column {wanted!r}. The columns are {listed(names)}.")
    return wanted if wanted in names else alike[0]


def _samples(table: Table, leave_out: list[str | None]) -> dict[str, list[str]]:
    """Filled cells from all over each column that is not an ID, since files are often sorted."""
    samples: dict[str, list[str]] = {}
    for name in table.rows.columns:
        column = table.rows[name][table.problems == ""]
        filled = column[column != ""]
        cells = [spelling(c[:200]) for c in filled.sample(min(len(filled), 2000), random_state=0)]
        # A few stray cells under no name have only overflowed from the column before.
        stray = (
            samples
            and re.fullmatch(r"(column|Unnamed:) \d+", name)
            and 4 * len(filled) < len(column)
        )
        codes = all(re.fullmatch(r"(?=\S*\d)\S\S+", cell) for cell in cells)
        ids = codes and len(set(cells)) == len(cells) > 2 and role_of(name) != "label"
        if cells and not stray and not ids and role_of(name) != "id" and name not in leave_out:
            samples[name] = cells
    return samples


def _is_worded(cells: list[str]) -> bool:
    whole, lists = "".join(cells), sum(cell.startswith('["') for cell in cells)
    return sum(map(str.isalpha, whole)) > sum(map(str.isdigit, whole)) and 2 * lists <= len(cells)


def _is_prose(cells: list[str]) -> bool:
    return _words(cells) > 3 and _is_worded(cells)


def _words(cells: list[str]) -> float:
    return fmean(len(cell.split()) for cell in cells)
