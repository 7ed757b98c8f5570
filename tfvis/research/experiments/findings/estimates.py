"""Means and differences, each with Student's 95% interval."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf, isinf
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from tfvis.research.experiments.runs.results import unpack


class Noise(NamedTuple):
    """One independent source of error in an estimate."""

    variance: float
    degrees_of_freedom: int


@dataclass(frozen=True)
class Estimate:
    value: float
    noises: tuple[Noise, ...]

    @property
    def margin(self) -> float:
        """With Welch's and Satterthwaite's degrees of freedom."""
        variance = sum(noise.variance for noise in self.noises)
        if variance == 0 or isinf(variance):
            return variance
        freedom = variance**2 / sum(v**2 / own_freedom for v, own_freedom in self.noises)
        return float(stats.t.ppf(0.975, freedom) * variance**0.5)

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Of an independent estimate."""
        return Estimate(self.value - other.value, self.noises + other.noises)

    def __format__(self, form: str) -> str:
        """`form` is the value's. A single run has no interval."""
        form = form or "+z.1f"
        if isinf(self.margin):
            return f"{self.value:{form}} (one run)"
        return f"{self.value:{form}} ± {self.margin:{form.lstrip('+')}}"


def mean_of(values: pd.Series | np.ndarray) -> Estimate:
    if len(values) == 1:
        return Estimate(float(values.mean()), (Noise(inf, 0),))
    variance = float(values.var(ddof=1)) / len(values)
    return Estimate(float(values.mean()), (Noise(variance, len(values) - 1),))


def contrast(
    results: pd.DataFrame, weights: Mapping[str, float], datasets: Iterable[str]
) -> dict[str, Estimate]:
    """Σ weight × a model's mean accuracy, in points, on each dataset where all have been run.

    The error is the test set's, paired text by text, and that between seeds.
    """
    estimates = {}
    for dataset in datasets:
        rows = results[results["dataset"] == dataset]
        if not set(weights) <= set(rows["model"]):
            continue
        scores = [100.0 * w * unpack(rows[rows["model"] == model]) for model, w in weights.items()]
        by_text = mean_of(np.sum([runs.mean(0) for runs in scores], axis=0))
        by_seed = [mean_of(runs.mean(1)).noises[0] for runs in scores if len(runs) > 1]
        estimates[dataset] = Estimate(by_text.value, (*by_text.noises, *by_seed))
    return estimates


def average(estimates: Iterable[Estimate]) -> Estimate:
    """Of independent estimates, each of equal weight."""
    parts = list(estimates)
    noises = [Noise(v / len(parts) ** 2, freedom) for part in parts for v, freedom in part.noises]
    return Estimate(sum(part.value for part in parts) / len(parts), tuple(noises))
