"""Finds a table's text and label columns, by their names and by what they hold."""

import re
from collections.abc import Sequence
from statistics import fmean

from tfvis.errors import TfvisError
from tfvis.tables.labels import spelling
from tfvis.tables.table import Table

_NAMES = {
    "text": "text sentence review body comment message tweet feedback utterance phrase",
    "maybe text": "content description question document post subject title headline summary",
    "label": "label class target category sentiment polarity rating star score intent topic "
    "tag gold",
    "id": "id uuid guid idx index key no nr number row",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_OF_A_TOOL = re.compile(r"annotations\.result\.value\..*|.*\.responses|cats|accept")
_TITLE = re.compile(r"(?i)(subject|title|headline|name|film|movie|book|product|item)$")


def text_column(table: Table, label: str | None) -> str:
    """The one column that fits best: by a usual name, or else by holding sentences."""
    cells = {n: c for n, c in _samples(table).items() if n != label and role_of(n) != "label"}
    worded = [name for name in cells if _is_worded(cells[name])]
    varied = [name for name in worded if not is_classes(cells[name], fewest=1)]
    # doccano keeps its annotators' remarks beside the text, and SetFit its label's name.
    remarks = ("Comments", "label_text") if "text" in cells else ()
    named = [name for name in varied if role_of(name) and name not in remarks]
    prose = [name for name in varied if _words(cells[name]) > 3]
    found = [name for name in worded if name in named + prose or role_of(name) == "text"]
    if "text" in map(role_of, named):
        found = named
    elif len(found) == 1 and _TITLE.search(found[0]):  # Beside titles, comments may be short.
        found += [name for name in worded if name not in found and _words(cells[name]) > 1]
    elif not found:
        found = [name for name in varied if _words(cells[name]) > 1] or varied or worded
    found = _outermost(found)
    if len(found) != 1:
        cause = "Several columns hold text" if found else "No column holds text"
        raise TfvisError(f"{cause}: {shown(table, found)}. Choose one or more.", "--text-column")
    return found[0]


def label_columns(table: Table, text: Sequence[str]) -> list[str]:
    """The first of these that the table has: `label`, a tool's column, a usual name, or repeats."""
    cells = {name: sample for name, sample in _samples(table).items() if name not in text}
    named = [name for name in cells if role_of(name) == "label"]
    named = [name for name in named if len(set(cells[name])) <= 100 or _words(cells[name]) <= 3]
    exact = [name for name in named if spelling(name) in ("label", "labels")]
    tools = list(filter(_OF_A_TOOL.fullmatch, cells))
    few = [name for name in named if len(set(cells[name])) <= 100]
    repeating = ([name for name in cells if is_classes(cells[name], most)] for most in (100, 500))
    return _outermost(exact or tools or few or named or next(filter(None, repeating), []))


def _samples(table: Table) -> dict[str, list[str]]:
    """Filled cells from all over each column that is not an ID, since files are often sorted."""
    rows, samples = table.cells[table.problems == ""], dict[str, list[str]]()
    for name in rows.columns:
        filled = rows[name][rows[name] != ""]
        cells = [spelling(c[:200]) for c in filled.sample(min(len(filled), 2000), random_state=0)]
        # A few cells under no name have only overflowed from the column before.
        stray = re.fullmatch(r"(column|Unnamed:) \d+", name) and 4 * len(filled) < len(rows)
        if cells and not (samples and stray) and role_of(name) != "id":
            samples[name] = cells
    return samples


def shown(table: Table, names: Sequence[str] = ()) -> str:
    """Columns with a sample of each, as in "'title' (Late again)". By default, all of them."""
    names = names or list(table.cells.columns)
    samples = [f"{n!r} ({next(filter(None, table.cells[n]), '')[:40]})" for n in names[:20]]
    return " ".join(", ".join(samples).split()) + " and more" * (len(names) > 20)


def column_called(table: Table, wanted: str) -> str:
    """Letter case does not matter, and a part of a nested name will do."""
    names = list(table.cells.columns)
    alike = [name for name in names if spelling(name) == spelling(wanted)]
    nested = [name for name in names if f".{wanted}." in f".{name}."]
    if not alike and len(nested) != 1:
        raise TfvisError(f"There is no column {wanted!r}. The columns are {shown(table)}.")
    return wanted if wanted in names else (alike or nested)[0]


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
    enough = (sum(map(str.isdigit, c)) > (len(c) / 2 if " " in c else 0) for c in cells)
    return 2 * sum(enough) > len(cells)


def is_classes(cells: list[str], most: int = 100, fewest: int = 2) -> bool:
    classes = set(cells)
    repeats = fewest <= len(classes) <= min(most, max(len(cells) // 2, min(len(cells) - 1, 5)))
    dates = any(re.match(r"\d+[-/.]\w+[-/.]\d+", cell) for cell in classes)
    return (repeats or classes == {"0", "1"}) and _words(cells) <= 3 and not dates


def _outermost(names: list[str]) -> list[str]:
    """`text` comes before a nested `quoted.text`."""
    return [name for name in names if not re.fullmatch(r"\w+(\.\w+)+", name)] or names


def _is_worded(cells: list[str]) -> bool:
    """Not numbers, codes or lists."""
    return not is_numbers(cells) and 2 * sum(cell.startswith('["') for cell in cells) <= len(cells)


def _words(cells: list[str]) -> float:
    return fmean(len(cell.split()) for cell in cells)
