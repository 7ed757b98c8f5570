"""Finds a table's text and label columns, by their names and by what they hold."""

import re
from collections.abc import Sequence
from statistics import fmean

from tfvis.errors import TfvisError
from tfvis.tables.labels import spelling
from tfvis.tables.table import Table, listed
from tfvis.tables.tools import NOTES_ON_TEXTS, TOOLS

Samples = dict[str, list[str]]  # cells of the columns that may still be chosen
_NAMES = {
    "text": "text sentence review body comment message tweet feedback utterance phrase",
    "maybe text": "content description question document post subject title headline summary",
    "label": "label class target category sentiment polarity rating star score intent topic "
    "tag gold",
    "id": "id uuid guid idx index key no nr number row",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_TITLES = set("subject title headline name film movie book product item".split())


def text_candidates(samples: Samples) -> list[str]:
    """The columns that fit best. If there are several, the user must choose."""
    worded = [name for name in samples if _is_worded(samples[name]) and role_of(name) != "label"]
    varied = [name for name in worded if not is_classes(samples[name], fewest=1)]
    phrases = [name for name in worded if _words(samples[name]) > 1]
    named = [name for name in varied if role_of(name) in ("text", "maybe text")]
    if "text" in map(role_of, named):
        return _outermost([name for name in named if name != NOTES_ON_TEXTS or "text" not in named])
    likely = [name for name in varied if name in named or is_prose(samples[name])]
    if len(likely) == 1 and _TITLES.intersection(name_words(likely[0])[-1:]):
        likely += phrases  # Beside a column of titles, the comments may just be short.
    likely = [name for name in worded if name in likely or role_of(name) == "text"]
    digits = [name for name in samples if spelling(name) == "text" and not _is_lists(samples[name])]
    return _outermost(likely or digits or [n for n in varied if n in phrases] or varied or worded)


def label_candidates(samples: Samples) -> list[str]:
    """The first of these that the table has: a tool's column, `label`, a usual name, or repeats."""
    tools = [name for name in samples if any(re.fullmatch(t.labels, name) for t in TOOLS.values())]
    named = [name for name in samples if role_of(name) == "label"]
    few = [name for name in named if len(set(samples[name])) <= 100]
    short = [name for name in named if _words(samples[name]) <= 3]
    exact = [
        name for name in named if name in few + short and spelling(name) in ("label", "labels")
    ]
    repeating = ([name for name in samples if is_classes(samples[name], n)] for n in (100, 500))
    return _outermost(exact or tools or few or short or next(filter(None, repeating), []))


def sampled(table: Table) -> Samples:
    """Filled cells from all over each column that is not an ID, since files are often sorted."""
    samples = Samples()
    for name, column in table.cells[table.problems == ""].items():
        name, filled = str(name), column[column != ""]
        cells = [spelling(c[:200]) for c in filled.sample(min(len(filled), 2000), random_state=0)]
        # A few stray cells under no name have only overflowed from the column before.
        unnamed = samples and re.fullmatch(r"(column|Unnamed:) \d+", name)
        stray = unnamed and 4 * len(filled) < len(column)
        codes = all(re.fullmatch(r"(?=\S*\d)\S\S+", cell) for cell in cells)
        ids = codes and len(set(cells)) == len(cells) > 2 and role_of(name) != "label"
        if cells and not stray and not ids and role_of(name) != "id":
            samples[name] = cells
    return samples


def with_samples(table: Table, names: Sequence[str] = ()) -> str:
    """Such as "'title' (Late again), 'body' (The parcel came…)". By default, every column."""
    names = names or list(table.cells.columns)
    firsts = (" ".join(next(filter(None, table.cells[name]), "").split()) for name in names[:20])
    short = (cell if len(cell) <= 40 else f"{cell[:39]}…" for cell in firsts)
    shown = ", ".join(f"{name!r} ({cell})" for name, cell in zip(names, short, strict=False))
    return shown if len(names) <= 20 else f"{shown} and {len(names) - 20} more"


def column_called(table: Table, wanted: str) -> str:
    """Letter case does not matter, and a part of a nested name will do."""
    names = list(table.cells.columns)
    alike = [name for name in names if spelling(name) == spelling(wanted)]
    nested = [name for name in names if f".{wanted}." in f".{name}."]
    if not alike and len(nested) != 1:
        raise TfvisError(f"There is no column {wanted!r}. The columns are {listed(names)}.")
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
    if not repeats and classes != {"0", "1"}:
        return False
    return _words(cells) <= 3 and not any(re.match(r"\d+[-/.]\w+[-/.]\d+", c) for c in classes)


def is_prose(cells: list[str]) -> bool:
    return _words(cells) > 3 and _is_worded(cells)


def _outermost(names: list[str]) -> list[str]:
    """`text` comes before a nested `quoted.text`."""
    return [name for name in names if not re.fullmatch(r"\w+(\.\w+)+", name)] or names


def _is_worded(cells: list[str]) -> bool:
    whole = "".join(cells)
    return sum(map(str.isalpha, whole)) > sum(map(str.isdigit, whole)) and not _is_lists(cells)


def _is_lists(cells: list[str]) -> bool:
    return 2 * sum(cell.startswith('["') for cell in cells) > len(cells)


def _words(cells: list[str]) -> float:
    return fmean(len(cell.split()) for cell in cells)


def find_columns(table: Table) -> object:
    from tfvis.tables import own

    return own.find_columns(table)
