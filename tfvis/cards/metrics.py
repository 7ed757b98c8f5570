"""The figures that a checkpoint records for its card. Accuracies are in percent."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tfvis.cards.readability import readability
from tfvis.cards.sentiment import negation
from tfvis.corpus.accuracy import class_scores, interval
from tfvis.corpus.baseline import baseline_chances
from tfvis.corpus.predictions import correct
from tfvis.model import Model
from tfvis.negation.sweep import crowded_share, positive_class
from tfvis.text.labelled import Dataset
from tfvis.text.vocabulary import RESERVED, UNKNOWN

_READ = 1_000  # texts


def measure(model: Model, dataset: Dataset) -> dict[str, Any]:
    """For a model that chose its epoch on a public dataset's dev split."""
    sizes = {"train": len(dataset.train), "dev": len(dataset.dev), "test": len(dataset.test)}
    figures = {"texts": sizes, "dev_accuracy": _percent(correct(model, dataset.dev))}
    return figures | _on_test(model, dataset) | behaviour(model, [row.text for row in dataset.dev])


def held_out_figures(model: Model, dataset: Dataset) -> dict[str, Any]:
    """For a user's model, beside a baseline that learned from the same texts."""
    learned, truth = dataset.train + dataset.dev, np.array([row.label for row in dataset.test])
    words = [model.tokenizer.split(row.text) for row in dataset.test]
    hidden = [[RESERVED[UNKNOWN] if w in model.own_words else w for w in text] for text in words]
    ours = model.chances(words).argmax(1)
    theirs = baseline_chances(
        [_without_ignored(model, row.text) for row in learned],
        [row.label for row in learned],
        [_without_ignored(model, row.text) for row in dataset.test],
        len(model.labels),
    ).argmax(1)
    names = np.array(model.labels, object)
    scores, rival = (
        class_scores(names[truth], names[each], model.labels) for each in (ours, theirs)
    )
    shares = scores[["precision", "recall", "f1"]].assign(baseline_f1=rival["f1"])
    scores = scores[["label", "texts"]].join((100 * shares).round(1)).set_index("label")
    return _on_test(model, dataset) | {
        "test_interval": _interval(ours == truth),
        "test_classes": scores.astype(object).where(scores.notna(), None).to_dict("index"),
        "test_without_own_words": _percent(model.chances(hidden).argmax(1) == truth),
        "baseline_accuracy": _percent(theirs == truth),
        "baseline_interval": _interval(theirs == truth),
        "baseline_differs": abs(_lead(ours == truth, theirs == truth)) > 2,
    }


def behaviour(model: Model, texts: Sequence[str]) -> dict[str, Any]:
    """The figures that need no labels."""
    texts = texts[:_READ]
    figures: dict[str, Any] = {"dev_crowded_taps": round(100 * crowded_share(model, texts), 1)}
    if model.recipe["training"]["tail_weight"]:
        figures["readability"] = readability(model, texts)
    positive = positive_class(model)
    return figures if positive is None else figures | {"negation": negation(model, positive)}


def _on_test(model: Model, dataset: Dataset) -> dict[str, Any]:
    right, right_without = (correct(model, dataset.test, offsets) for offsets in ("all", "none"))
    labels = np.array([row.label for row in dataset.test])
    return {
        "test_accuracy": _percent(right),
        "test_majority": _percent(labels == np.bincount(labels).argmax()),
        "test_dynamic_off": _percent(correct(model, dataset.test, "static")),
        "test_offsets_off": _percent(right_without),
        "offsets_matter": _lead(right, right_without) > 2,
        "test_recall": {
            model.labels[label]: _percent(right[labels == label]) for label in np.unique(labels)
        },
    }


def _without_ignored(model: Model, text: str) -> str:
    return " ".join(token.form for token in model.tokenizer.locate(text)) if model.ignore else text


def _lead(right: np.ndarray, rival: np.ndarray) -> float:
    """McNemar's statistic, on the texts where the two disagree. Chance passes ±2 in about 5%."""
    gained, lost = int((right & ~rival).sum()), int((~right & rival).sum())
    return (gained - lost) / math.sqrt(max(1, gained + lost))


def _interval(right: np.ndarray) -> list[float]:
    return [round(100 * end, 1) for end in interval(int(right.sum()), len(right))]


def _percent(flags: np.ndarray) -> float:
    return round(100 * float(flags.mean()), 1)
