"""What a file's labels mean: as a model's labels, or as the classes to train."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tfvis.errors import TfvisError
from tfvis.tables.columns import name_words
from tfvis.tables.labels import RATING, spelling
from tfvis.tables.labels import numbers_of as numbers_of
from tfvis.tables.own import OwnTexts
from tfvis.tables.table import Note, listed
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT

# Numbers are sentiment only under such a name, or under none. Under "verified" they are not.
_SENTIMENT_WORDS = frozenset(
    "label labels class target gold y v column sentiment polarity rating ratings star stars score "
    "overall liked positive recommended".split()
)


def labels_of(own: OwnTexts) -> list[str]:
    """The file's labels: numbers in order, then words."""
    found = set() if own.labels is None else set(own.labels) - {""}
    numbers = numbers_of(found)
    return sorted(found, key=lambda name: (numbers.get(name, math.inf), name))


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
    if mapping or not by_number or set(labels) not in ({*SENTIMENT}, {*THREE_WAY_SENTIMENT}):
        return mapping
    thresholds = usual_thresholds(found)
    mapping = by_thresholds(found, *thresholds) if thresholds else {}
    return {name: label for name, label in mapping.items() if label in labels}


def usual_thresholds(found: Sequence[str]) -> tuple[float, float] | None:
    """For 0 and 1, for -1 and 1, and for ratings out of five."""
    values = set(numbers_of(found).values())
    if values in ({0, 1}, {-1, 1}, {-1, 0, 1}):
        return min(values), 1.0
    scales = {rating["scale"] for rating in filter(None, map(RATING.fullmatch, found))} - {None}
    if values and min(values) >= 0.5 and max(values) <= 5:
        return (2.0, 4.0) if scales == {"5"} or (not scales and max(values) > 4) else None
    return None


def by_thresholds(found: Sequence[str], low: float, high: float) -> dict[str, str]:
    """Numbers up to `low` are negative, those from `high` are positive, and the rest neutral."""
    if low >= high:
        raise TfvisError("The threshold for negative must be below the one for positive.")
    numbers = numbers_of(found).items()
    return {name: THREE_WAY_SENTIMENT[(value > low) + (value >= high)] for name, value in numbers}


def written_mapping(found: Sequence[str], pairs: Sequence[str]) -> dict[str, str]:
    """What pairs such as "5=good", "..2=bad" and "3=" say. A label that is left out maps to "".

    Once a range is given, every number that no pair covers is left out.
    """
    numbers, mapping = numbers_of(found), dict[str, str]()
    for pair in pairs:
        name, _, meaning = map(spelling, pair.rpartition("="))
        value = numbers_of([name]).get(name)
        if same := [each for each in numbers if numbers[each] == value and name not in found]:
            mapping |= dict.fromkeys(same, meaning)  # 4 also names "4 stars"
        elif name in found:
            mapping[name] = meaning
        elif bounds := _range(name):
            inside = [each for each, value in numbers.items() if bounds[0] <= value <= bounds[1]]
            mapping = dict.fromkeys(numbers, "") | mapping | dict.fromkeys(inside, meaning)
        else:
            raise TfvisError(
                f"{pair!r} must begin with one of the file's labels ({listed(list(found))}) or a "
                "range, as in ..2=negative and 4..=positive.",
                flag="--map",
            )
    return mapping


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
