"""How a label is spelled, which cells hold none or several, and which of a model's it means."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

import pandas as pd

from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT

NUMBER = re.compile(r"[+-]?\d{1,9}(\.\d+|,\d\d?)?(e[+-]?\d\d?)?")
# How spreadsheets, pandas and databases write a missing value. Beside words, NA may be a place.
_ALWAYS_MISSING = re.compile(r"#n/a|#[a-z/0]+[!?]|n/a|nan|null", re.IGNORECASE)
MISSING = re.compile(rf"{_ALWAYS_MISSING.pattern}|na|none|[?.-]+", re.IGNORECASE)
_RATING = re.compile(
    rf"(rated )?(?P<value>{NUMBER.pattern})([ -]?(stars?|[★⭐]))?"
    r"( ?(/|out of|of) ?(?P<scale>5|10|100)(\.0)?( stars)?)?"
)
_WORDED = re.compile(r"(-?\d+)[ –:=.)(-]+(?!stars?$|out of)([a-z][a-z ]*)\)?|([a-z ]+) \((\d+)\)")
_DEGREE = re.compile(r"^(very|somewhat|slightly|mostly|extremely|strongly)[ _-]")
_SIDES = {  # the words of a survey's scale
    "negative": re.compile(r"\b(neg|dis|un|not|bad|poor|terrible|awful|worst)"),
    "positive": re.compile(r"\b(pos|satisfied|happy|likely|good|great|excellent|best)"),
}
_ITEM = r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'|(-?[\d.]++)"""
_LIST = re.compile(rf'({{"choices": ?)?(?P<items>\[\s*(?:(?:{_ITEM})[\s,]*+)*+\])}}?')


def spelling(label: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    text = text.replace("\N{MINUS SIGN}", "-")
    text = re.sub(r"^([\w ]+)\.$", r"\1", text)  # Typists end a label with a full stop.
    if not NUMBER.fullmatch(text) or not re.search("[.,e+]", text):
        return text
    # 1.0 is 1. But 01 and 1.10 may be codes, so they stay.
    text = text.replace(",", ".").removeprefix("+")
    return f"{float(text):.15g}" if float(text).is_integer() or "e" in text else text


def numbers_of(labels: Iterable[str]) -> dict[str, float]:
    """The value of each label that is a number or a rating: 3.5, 4/5, ★★★★☆ or "4 - good"."""
    numbers = {}
    for label in labels:
        if rating := _RATING.fullmatch(label):
            numbers[label] = float(rating["value"].replace(",", "."))
        elif re.fullmatch("[★⭐][★⭐\ufe0f]*☆*", label):
            numbers[label] = float(len(re.findall("[★⭐]", label)))
        elif worded := _WORDED.fullmatch(label):
            numbers[label] = float(worded[1] or worded[4])
    return numbers


def clean_labels(cells: pd.Series) -> tuple[pd.Series, dict[str, str]]:
    """One name for each class, "" for a row with none, and each class's commonest spelling."""
    written = {cell: "".join(_items(cell)) for cell in cells.value_counts().index.astype(str)}
    names = {cell: spelling(text) for cell, text in written.items()}
    ratings = numbers_of(name for name in names.values() if not _WORDED.fullmatch(name))
    repeated = len(set(ratings.values())) < len(ratings) and len(_scales(ratings)) < 2
    if repeated and not all(map(NUMBER.fullmatch, ratings)):  # "4/5" and "4 stars" are one class.
        names |= {cell: f"{ratings[name]:g}" for cell, name in names.items() if name in ratings}
    classes = {name for name in names.values() if name and not MISSING.fullmatch(name)}
    missing = MISSING if classes and classes == set(numbers_of(classes)) else _ALWAYS_MISSING
    names = {cell: "" if missing.fullmatch(name) else name for cell, name in names.items()}
    words = [cell for cell, name in names.items() if name and not NUMBER.fullmatch(name)]
    spellings = {names[cell]: " ".join(written[cell].split()) for cell in reversed(words)}
    return cells.map(names).astype(str), spellings


def with_several_labels(cells: pd.Series) -> str | None:
    """A cell that holds a list of labels, or joins labels that other cells have alone."""
    alone = set(map(spelling, cells.unique()))
    for cell in map(str, cells.unique()):
        known = [spelling(part) in alone for part in re.split("[,;|#]", cell)]
        is_list = bool(re.search(r"\w[;|]\w", cell))
        if NUMBER.fullmatch(cell):  # "3,5" is a rating, but "1,2" beside 1 and 2 is both.
            joins = all(known) and not any(re.fullmatch(r"\d\.[5-9]", each) for each in alone)
        else:  # One name may well hold a comma.
            joins = all(known) or (any(known) and "," not in cell) or is_list
        if len(_items(cell)) > 1 or (len(known) > 1 and joins):
            return cell
    return None


def pair_labels(found: Sequence[str], labels: Sequence[str], by_number: bool) -> dict[str, str]:
    """The model's label for each of `found` that plainly means one."""
    by_name = {name: label for name in found if (label := _same_word(name, labels))}
    is_sentiment = set(labels) in ({*SENTIMENT}, {*THREE_WAY_SENTIMENT})
    sides = _sides(found) if by_number and is_sentiment else {}
    if not sides.keys() >= by_name.keys():
        return by_name
    return {name: side for name, side in sides.items() if side in labels} | by_name


def _same_word(name: str, labels: Sequence[str]) -> str | None:
    """`positive` is meant by itself, `pos`, `very positive` and `5 - positive`."""
    for word in (name, _DEGREE.sub("", _WORDED.sub(r"\2\3", name, count=1))):
        exact = [label for label in labels if spelling(label) == word]
        begun = [label for label in labels if len(word) > 2 and spelling(label).startswith(word)]
        if len(exact or begun) == 1:
            return (exact or begun)[0]
    return None


def _sides(found: Sequence[str]) -> dict[str, str]:
    """The sentiment of 0 and 1, of -1 and 1, and of ratings out of five."""
    numbers, scales = numbers_of(found), _scales(found)
    least, most = min(numbers.values(), default=0), max(numbers.values(), default=math.inf)
    if set(numbers.values()) in ({0, 1}, {-1, 1}, {-1, 0, 1}):
        low, high = least, 1.0
    elif least >= 0.5 and most <= 5 and (scales == {"5"} or (not scales and most > 4)):
        low, high = 2.0, 4.0
    else:
        return {}
    sides = {name: THREE_WAY_SENTIMENT[(n > low) + (n >= high)] for name, n in numbers.items()}
    # "1 - very satisfied" runs the other way, and "1 - billing" is no sentiment at all.
    worded = list(filter(_WORDED.fullmatch, sides))
    leanings = {name: [side for side in _SIDES if _SIDES[side].search(name)] for name in worded}
    agree = {each[0] == sides[n] for n, each in leanings.items() if each and sides[n] != "neutral"}
    return sides if not worded or agree == {True} else {}


def _scales(labels: Iterable[str]) -> set[str]:
    return {each["scale"] for each in map(_RATING.fullmatch, labels) if each and each["scale"]}


def _items(cell: str) -> list[str]:
    """The labels in a list such as ["food"], or else the cell itself."""
    found = _LIST.fullmatch(cell)
    return [*map("".join, re.findall(_ITEM, found["items"]))] if found else [cell]
