"""Older names, until their last users have moved to `Rows`."""

from typing import Any

from tfvis.tables import rows
from tfvis.tables.labels import numbers_of as numbers_of
from tfvis.tables.labels import pair_labels
from tfvis.text.labelled import THREE_WAY_SENTIMENT

briefly, in_words, renamed = rows._briefly, rows._in_words, rows.Rows.renamed


def labels_of(own: rows.Rows) -> list[str]:
    return own.classes


def may_be_sentiment(column: str) -> bool:
    return not rows._SENTIMENT_COLUMNS.isdisjoint(rows.columns.name_words(column) or ["y"])


def guess_mapping(found: Any, labels: Any, by_number: bool = True) -> dict[str, str]:
    return pair_labels(found, labels, by_number)


def usual_thresholds(found: Any) -> Any:
    return (2.0, 4.0) if pair_labels(found, THREE_WAY_SENTIMENT, True) else None


def by_thresholds(found: Any, low: float, high: float) -> dict[str, str]:
    numbers = numbers_of(found).items()
    return {name: THREE_WAY_SENTIMENT[(value > low) + (value >= high)] for name, value in numbers}
