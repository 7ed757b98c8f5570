"""The figures that a checkpoint records for its card. Accuracies are in percent."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tfvis.cards.readability import readability
from tfvis.cards.sentiment import negation
from tfvis.corpus.atlas.build import build_atlas
from tfvis.corpus.predictions import correct
from tfvis.model import Model
from tfvis.negation.sweep import crowded_share, positive_class
from tfvis.text.labelled import Dataset

_READ = 1_000  # dev texts


def with_card_and_atlas(model: Model, dataset: Dataset) -> Model:
    atlas = build_atlas(model, [row.text for row in dataset.train])
    return replace(model, metrics=measure(model, dataset) | model.metrics, atlas=atlas)


def measure(model: Model, dataset: Dataset) -> dict[str, Any]:
    right, right_without = (correct(model, dataset.test, offsets) for offsets in ("all", "none"))
    labels = np.array([row.label for row in dataset.test])
    majority = np.bincount(labels).argmax()
    gained, lost = int((right & ~right_without).sum()), int((~right & right_without).sum())
    figures = {
        "texts": {"train": len(dataset.train), "dev": len(dataset.dev), "test": len(dataset.test)},
        "dev_accuracy": _percent(correct(model, dataset.dev)),
        "test_accuracy": _percent(right),
        "test_majority": _percent(labels == majority),
        "test_dynamic_off": _percent(correct(model, dataset.test, "static")),
        "test_offsets_off": _percent(right_without),
        # McNemar's test at about 5%, on the texts where the two disagree.
        "offsets_matter": gained - lost > 2 * (gained + lost) ** 0.5,
        "test_recall": {
            model.labels[label]: _percent(right[labels == label]) for label in np.unique(labels)
        },
        "dev_crowded_taps": round(100 * crowded_share(model, [r.text for r in dataset.dev]), 1),
    }
    if model.recipe["training"]["tail_weight"]:
        figures["readability"] = readability(model, [row.text for row in dataset.dev[:_READ]])
    positive = positive_class(model)
    return figures if positive is None else figures | {"negation": negation(model, positive)}


def _percent(flags: np.ndarray | pd.Series) -> float:
    return round(100 * float(flags.mean()), 1)
