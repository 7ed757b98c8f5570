"""How a label is spelled, wherever it comes from, and which cells hold none or several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import pandas as pd

NUMBER = re.compile(r"[+-]?\d{1,9}(\.\d+|,\d\d?)?(e[+-]?\d\d?)?")
# How spreadsheets, pandas and databases write a missing value. Beside words, NA may be a place.
_ALWAYS_MISSING = re.compile(r"#n/a|#[a-z/0]+[!?]|n/a|nan|null", re.IGNORECASE)
MISSING = re.compile(rf"{_ALWAYS_MISSING.pattern}|na|none|[?.-]+", re.IGNORECASE)
RATING = re.compile(
    rf"(rated )?(?P<value>{NUMBER.pattern})(?P<unit>[ -]?(stars?|[★⭐]))?"
    r"( ?(/|out of|of) ?(?P<scale>5|10|100)(\.0)?( stars)?)?"
)
_ITEM = r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'|(-?[\d.]++)"""
_LIST = re.compile(rf'({{"choices": ?)?(?P<items>\[\s*(?:(?:{_ITEM})[\s,]*+)*+\])}}?')


def spelling(label: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    text = text.replace("\N{MINUS SIGN}", "-")
    text = re.sub(r"^([\w ]+)\.$", r"\1", text)  # Typists end a label with a full stop.
    if NUMBER.fullmatch(text) and re.search("[.,e+]", text):  # 01 may be a code, so it stays.
        return f"{float(text.replace(',', '.')):.15g}"
    return text


def numbers_of(labels: Iterable[str]) -> dict[str, float]:
    """The value of each label that is a number or a rating: 3.5, 4/5, 4 stars or ★★★★☆."""
    numbers = {}
    for label in labels:
        if rating := RATING.fullmatch(label):
            numbers[label] = float(rating["value"].replace(",", "."))
        elif re.fullmatch("[★⭐][★⭐\ufe0f]*☆*", label):
            numbers[label] = float(len(re.findall("[★⭐]", label)))
    return numbers


def clean_labels(cells: pd.Series) -> tuple[pd.Series, dict[str, str]]:
    """One name for each class, "" for a row with none, and each class's commonest spelling."""
    written = {cell: "".join(_items(cell)) for cell in cells.value_counts().index.astype(str)}
    names = {cell: spelling(text) for cell, text in written.items()}
    numbers = numbers_of(set(names.values()))
    if len(set(numbers.values())) < len(numbers) and not all(map(NUMBER.fullmatch, numbers)):
        # "4/5" and "4 stars" are one class.
        names |= {cell: f"{numbers[name]:g}" for cell, name in names.items() if name in numbers}
    classes = {name for name in names.values() if name and not MISSING.fullmatch(name)}
    missing = MISSING if classes and classes == set(numbers_of(classes)) else _ALWAYS_MISSING
    names = {cell: "" if missing.fullmatch(name) else name for cell, name in names.items()}
    words = [cell for cell, name in names.items() if name and not NUMBER.fullmatch(name)]
    spellings = {names[cell]: " ".join(written[cell].split()) for cell in reversed(words)}
    return cells.map(names).astype(str), spellings


def with_several_labels(cells: pd.Series) -> str | None:
    """A cell that holds a list of labels, or joins labels that other cells have too."""
    distinct = cells.unique()
    parts = {cell: {*map(spelling, re.split("[,;|#]", cell))} for cell in distinct}
    uses = Counter(part for together in {*map(frozenset, parts.values())} for part in together)
    alone = set(map(spelling, distinct))
    # "3,5" and "3,7" are ratings, but "1,2" beside 1 and 2 is both of them.
    has_decimals = any(
        NUMBER.fullmatch(cell) and (cell.endswith((",0", ",5")) or not together <= alone)
        for cell, together in parts.items()
    )
    for cell, together in parts.items():
        shared = all(uses[part] > 1 for part in together)
        if NUMBER.fullmatch(cell):
            joins = not has_decimals
        elif re.search("[;|]", cell):
            joins = shared or not together.isdisjoint(alone)
        else:  # one name may well hold a comma
            joins = shared and not together.isdisjoint(alone)
        if len(_items(cell)) > 1 or (len(together) > 1 and all(together) and joins):
            return str(cell)
    return None


def _items(cell: str) -> list[str]:
    """The labels in a list such as ["food"], or else the cell itself."""
    found = _LIST.fullmatch(cell)
    return [*map("".join, re.findall(_ITEM, found["items"]))] if found else [cell]
