"""The figures that a checkpoint records for its card. Accuracies are in percent."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfvis.cards.readability import readability
from tfvis.cards.sentiment import negation
from tfvis.corpus.predictions import correct
from tfvis.model import Model
from tfvis.negation.sweep import crowded_share, positive_class
from tfvis.text.labelled import Dataset
from tfvis.training import scores_on

_READ = 1_000  # texts


def measure(model: Model, dataset: Dataset) -> dict[str, Any]:
    """For a model that chose its epoch on a public dataset's dev split."""
    sizes = {"train": len(dataset.train), "dev": len(dataset.dev), "test": len(dataset.test)}
    figures = {"texts": sizes, "dev_accuracy": _percent(correct(model, dataset.dev))}
    return (
        figures
        | scores_on(model, dataset.test)
        | behaviour(model, [row.text for row in dataset.dev])
    )


def behaviour(model: Model, texts: Sequence[str]) -> dict[str, Any]:
    """The figures that need no labels."""
    texts = texts[:_READ]
    figures: dict[str, Any] = {"dev_crowded_taps": round(100 * crowded_share(model, texts), 1)}
    if model.recipe["training"]["tail_weight"]:
        figures["readability"] = readability(model, texts)
    positive = positive_class(model)
    return figures if positive is None else figures | {"negation": negation(model, positive)}


def _percent(flags: np.ndarray) -> float:
    return round(100 * float(flags.mean()), 1)
