"""What a file's labels mean: as a model's labels, or as the classes to train."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tfvis.errors import TfvisError
from tfvis.tables.columns import name_words
from tfvis.tables.labels import NUMBER, spelling
from tfvis.tables.own import OwnTexts
from tfvis.tables.table import Note, listed

# Numbers are sentiment only under such a name, or under none. Under "verified" they are not.
_SENTIMENT_WORDS = frozenset(
    "label labels class target gold y v column sentiment polarity rating ratings star stars score "
    "overall liked positive recommended".split()
)
SENTIMENT = ("negative", "positive")
STAR_THRESHOLDS = (2.0, 4.0)


def labels_of(own: OwnTexts) -> list[str]:
    """The file's labels: numbers in order, then words."""
    found = set() if own.labels is None else set(own.labels) - {""}
    numbers = numbers_of(sorted(found))
    return sorted(found, key=lambda name: (numbers.get(name, math.inf), name))


def numbers_of(found: Sequence[str]) -> dict[str, float]:
    """The value of each label that is a number, such as "3.5" or "4 stars"."""
    bare = {name: spelling(re.sub(r" ?stars?$", "", name)) for name in found}
    return {name: float(text) for name, text in bare.items() if NUMBER.fullmatch(text)}


def may_be_sentiment(column: str) -> bool:
    return not any(map(str.isalpha, column)) or not _SENTIMENT_WORDS.isdisjoint(name_words(column))


def guess_mapping(
    found: Sequence[str], labels: Sequence[str], by_number: bool = True
) -> dict[str, str]:
    """The file's labels that plainly are the model's: the same word, or its beginning.

    With `by_number`, a sentiment model also takes 0 and 1, -1 and 1, and ratings out of five.
    """
    mapping = {}
    for name in found:
        exact = [label for label in labels if spelling(label) == name]
        begun = [label for label in labels if len(name) > 2 and spelling(label).startswith(name)]
        if len(exact or begun) == 1:
            mapping[name] = (exact or begun)[0]
    values = set(numbers_of(found).values())
    if mapping or not values or not by_number or set(labels) != set(SENTIMENT):
        return mapping
    if values == {0, 1}:
        return by_thresholds(found, 0, 1)
    if values in ({-1, 1}, {-1, 0, 1}):
        return by_thresholds(found, -1, 1)
    if min(values) >= 0.5 and 4 < max(values) <= 5:
        return by_thresholds(found, *STAR_THRESHOLDS)
    return {}


def by_thresholds(found: Sequence[str], low: float, high: float) -> dict[str, str]:
    """Numbers up to `low` are negative, and those from `high` are positive."""
    if low >= high:
        raise TfvisError("The threshold for negative must be below the one for positive.")
    numbers = numbers_of(found).items()
    negative = {name: "negative" for name, value in numbers if value <= low}
    return negative | {name: "positive" for name, value in numbers if value >= high}


def written_mapping(found: Sequence[str], pairs: Sequence[str]) -> dict[str, str]:
    """What pairs such as "5=good", "..2=bad" and "3=" say. A label that is left out maps to "".

    Once a range is given, every number that no pair covers is left out.
    """
    numbers, mapping = numbers_of(found), dict[str, str]()
    for pair in pairs:
        name, _, meaning = map(spelling, pair.rpartition("="))
        if name in found:
            mapping[name] = meaning
        elif bounds := _range(name):
            inside = [each for each, value in numbers.items() if bounds[0] <= value <= bounds[1]]
            mapping = dict.fromkeys(numbers, "") | mapping | dict.fromkeys(inside, meaning)
        else:
            raise TfvisError(
                f"--map {pair} must begin with one of the file's labels ({listed(list(found))}) "
                "or a range, as in --map ..2=negative --map 4..=positive."
            )
    return mapping


def names_minus_one(pairs: Sequence[str]) -> bool:
    """Whether the pairs give -1 a meaning, so that it is not read as "no label"."""
    names = [spelling(pair.rpartition("=")[0]) for pair in pairs]
    return "-1" in names or any(low <= -1 <= high for low, high in filter(None, map(_range, names)))


def renamed(own: OwnTexts, mapping: Mapping[str, str]) -> OwnTexts:
    if own.labels is None or not mapping:
        return own
    labels = own.labels.map(lambda name: mapping.get(name, name))
    words = f"labels read: {in_words(mapping)}"
    if lost := int((labels == "").sum() - (own.labels == "").sum()):
        words += f", which leaves out {lost:,} row(s)"
    return replace(own, labels=labels, notes=(*own.notes, Note(words, "--map")))


def in_words(mapping: Mapping[str, str]) -> str:
    """Such as "1, 2 as negative, 4, 5 as positive". It omits labels that keep their names."""
    groups: dict[str, list[str]] = {}
    for name, meaning in mapping.items():
        if meaning not in (name, ""):
            groups.setdefault(meaning, []).append(name)
    return ", ".join(f"{briefly(names)} as {meaning}" for meaning, names in groups.items())


def briefly(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 8 else [*names[:3], "…", names[-1]])


def _range(text: str) -> tuple[float, float] | None:
    low, dots, high = (part.strip() for part in text.partition(".."))
    values = numbers_of([low, high])
    if not dots or not values or any(end and end not in values for end in (low, high)):
        return None
    return values.get(low, -math.inf), values.get(high, math.inf)
