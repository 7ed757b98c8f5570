"""Differences between models, with 95% intervals."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from tfvis.experiments.runs.results import unpack

_Z = 1.96


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    def __str__(self) -> str:
        return f"{self.value:+z.2f} ± {self.margin:.2f}"


def contrast(
    results: pd.DataFrame, weights: Mapping[str, float], datasets: Iterable[str]
) -> dict[str, Estimate]:
    """Σ weight × a model's mean accuracy, in points, on each dataset where all have been run.

    The variance is the test set's, paired text by text, plus that between seeds.
    """
    estimates = {}
    for dataset in datasets:
        rows = results[results["dataset"] == dataset]
        if not set(weights) <= set(rows["model"]):
            continue
        scores = [100.0 * w * unpack(rows[rows["model"] == model]) for model, w in weights.items()]
        by_text = np.sum([runs.mean(0) for runs in scores], axis=0)
        variance = by_text.var(ddof=1) / len(by_text)
        variance += sum(runs.mean(1).var(ddof=1) / len(runs) for runs in scores if len(runs) > 1)
        estimates[dataset] = Estimate(float(by_text.mean()), _Z * float(variance) ** 0.5)
    return estimates


def average(estimates: Iterable[Estimate]) -> Estimate:
    """Of independent estimates, each of equal weight."""
    values, margins = np.array([(each.value, each.margin) for each in estimates]).T
    return Estimate(float(values.mean()), float(np.linalg.norm(margins)) / len(margins))


def over_runs(values: pd.Series) -> Estimate:
    """Student's interval for the mean of two values or more."""
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return Estimate(float(values.mean()), float(margin))
