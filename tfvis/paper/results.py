"""The experiments' results files, and estimates from them with Student's 95% interval."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, isinf
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from tfvis.errors import TfvisError

LONGEST_TRAINED_GAP = 6  # in the scope experiment

_COLUMNS = {
    "tables": """model dataset seed test_accuracy dev_accuracy test_dynamic_off test_offsets_off
        conv1_span_change conv2_span_change skip_captures seconds test_texts test_correct""",
    "tuning": """model dataset ending learning_rate dropout static_step pooling_mu dev_accuracy
        seconds""",
    "scope": "model seed gap accuracy parameters seconds",
    "but": "model seed word sentences chosen best any praise together",
}
_TEXT = "model dataset ending word test_correct".split()
_WHOLE = "seed gap parameters seconds test_texts sentences chosen best any praise together".split()


def read_results(experiment: str, path: Path | None = None) -> pd.DataFrame:
    """The shipped results, or those in `path`. A file that does not exist yet has no rows."""
    path = path or Path(__file__).with_name(f"{experiment}.csv")
    types: dict[str, Any] = {
        name: "str" if name in _TEXT else "int64" if name in _WHOLE else "float64"
        for name in _COLUMNS[experiment].split()
    }
    if not path.exists():
        return pd.DataFrame(columns=list(types)).astype(types)
    try:
        return pd.read_csv(path, usecols=list(types), dtype=types)
    except (ValueError, OSError) as error:
        raise TfvisError(f"{path} is not this experiment's results file: {error}") from error


def pack(correct: np.ndarray) -> dict[str, Any]:
    """A bit for each test text, so that two models can be compared text by text."""
    # Base 32, which a spreadsheet never takes for a formula.
    bits = base64.b32encode(np.packbits(correct).tobytes()).decode()
    return {"test_texts": len(correct), "test_correct": bits}


def unpack(rows: pd.DataFrame) -> np.ndarray:
    """(runs, test texts), for rows of one dataset."""
    packed = [np.frombuffer(base64.b32decode(bits), np.uint8) for bits in rows["test_correct"]]
    return np.unpackbits(np.stack(packed), axis=1, count=rows["test_texts"].iloc[0])


@dataclass(frozen=True)
class Estimate:
    value: float
    errors: tuple[tuple[float, int], ...]  # independent: each a variance and its degrees of freedom

    @property
    def margin(self) -> float:
        """With Welch's and Satterthwaite's degrees of freedom."""
        variance = sum(own for own, _ in self.errors)
        if variance == 0 or isinf(variance):
            return variance
        freedom = variance**2 / sum(own**2 / own_freedom for own, own_freedom in self.errors)
        return float(stats.t.ppf(0.975, freedom) * variance**0.5)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.errors + other.errors)

    def __format__(self, form: str) -> str:
        if isinf(self.margin):
            return f"{self.value:{form}} (one run)"
        return f"{self.value:{form}} ± {self.margin:{form.lstrip('+')}}"


def mean_of(values: pd.Series | np.ndarray) -> Estimate:
    variance = float(values.var(ddof=1)) / len(values) if len(values) > 1 else inf
    return Estimate(float(values.mean()), ((variance, len(values) - 1),))


def average(estimates: Iterable[Estimate]) -> Estimate:
    """Of independent estimates, each of equal weight."""
    parts = list(estimates)
    errors = [(own / len(parts) ** 2, freedom) for part in parts for own, freedom in part.errors]
    return Estimate(sum(part.value for part in parts) / len(parts), tuple(errors))


def contrast(
    results: pd.DataFrame, weights: dict[str, int], datasets: Iterable[str]
) -> dict[str, Estimate]:
    """Σ weight × a model's mean accuracy, in points, on each dataset where all have been run.

    The error is the test set's, paired text by text, and that between seeds.
    """
    estimates = {}
    for dataset in datasets:
        rows = results[results["dataset"] == dataset]
        if set(weights) <= set(rows["model"]):
            scores = [100.0 * w * unpack(rows[rows["model"] == m]) for m, w in weights.items()]
            by_text = mean_of(np.sum([runs.mean(0) for runs in scores], axis=0))
            by_seed = [mean_of(runs.mean(1)).errors[0] for runs in scores if len(runs) > 1]
            estimates[dataset] = Estimate(by_text.value, (*by_text.errors, *by_seed))
    return estimates
