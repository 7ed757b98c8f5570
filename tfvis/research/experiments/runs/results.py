"""The results files, in which every row carries its recipe's fingerprint."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.files import write_file
from tfvis.research.experiments.runs.protocol import FOLDER, fingerprint
from tfvis.research.training.recipe import Recipe

Row = dict[str, Any]


class PlannedRun(Protocol):
    """One training run. Its fields are the columns that name it in a results file."""

    @property
    def model(self) -> str: ...

    @property
    def name(self) -> str: ...

    def to_recipe(self) -> Recipe: ...

    def _asdict(self) -> Row: ...


@dataclass(frozen=True)
class ResultsFile:
    shipped: Path
    columns: dict[str, Any]  # with their types

    def read(self, path: Path | None = None) -> pd.DataFrame:
        path = path or self.shipped
        if not path.exists():
            return pd.DataFrame(columns=list(self.columns)).astype(self.columns)
        try:
            return pd.read_csv(path, usecols=list(self.columns), dtype=self.columns)
        except ValueError as error:
            raise TfvisError(f"{path} is not this experiment's results file: {error}") from error

    def record(self, job: PlannedRun, figures: Sequence[Row], path: Path) -> None:
        """Replaces this run's rows, and those that another recipe gave its other seeds."""
        rows, key, recipe = self.read(path), job._asdict(), fingerprint(job.to_recipe())
        any_seed = {name: value for name, value in key.items() if name != "seed"}
        outdated = _matching(rows, key) | (_matching(rows, any_seed) & (rows["recipe"] != recipe))
        added = [key | row | {"recipe": recipe} for row in figures]
        new = pd.DataFrame(added, columns=list(self.columns)).astype(self.columns)
        table = pd.concat([rows[~outdated], new]).sort_values(list(key), kind="stable")
        write_file(path, table.to_csv(index=False, lineterminator="\n").encode(), overwrite=True)


def _floats(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "float64")


_STAMP = {"seconds": "int64", "recipe": "str"}
TABLES = ResultsFile(
    FOLDER / "results.csv",
    {"model": "str", "dataset": "str", "seed": "int64"}
    | _floats("test_accuracy dev_accuracy test_dynamic_off test_offsets_off")
    | _floats("conv1_span_change conv2_span_change skip_captures")
    | _STAMP
    | {"test_texts": "int64", "test_correct": "str"},
)
TRIALS = ResultsFile(
    FOLDER / "tuning.csv",
    {"model": "str", "dataset": "str", "ending": "str"}
    | _floats("learning_rate dropout static_step pooling_mu dev_accuracy")
    | _STAMP,
)
SCOPE = ResultsFile(
    FOLDER / "scope.csv",
    {"model": "str", "seed": "int64", "gap": "int64", "accuracy": "float64", "parameters": "int64"}
    | _STAMP,
)


def current(rows: pd.DataFrame, jobs: Sequence[PlannedRun]) -> pd.DataFrame:
    """The rows that `jobs` gave with their present recipes."""
    wanted = pd.DataFrame([_stamped(job) for job in jobs])
    return rows.merge(wanted.astype(rows[wanted.columns].dtypes.to_dict()))


def unfinished(rows: pd.DataFrame, jobs: Sequence[PlannedRun]) -> list[PlannedRun]:
    """Those of `jobs` that have no row from their present recipe."""
    return [job for job in jobs if not _matching(rows, _stamped(job)).any()]


def _stamped(job: PlannedRun) -> Row:
    return job._asdict() | {"recipe": fingerprint(job.to_recipe())}


def _matching(rows: pd.DataFrame, values: Row) -> np.ndarray:
    return np.all([rows[name] == value for name, value in values.items()], axis=0)


def pack(correct: np.ndarray) -> Row:
    """A bit for each test text, so that two models can be compared text by text."""
    # Base 32, which a spreadsheet never takes for a formula.
    bits = base64.b32encode(np.packbits(correct).tobytes()).decode()
    return {"test_texts": len(correct), "test_correct": bits}


def unpack(rows: pd.DataFrame) -> np.ndarray:
    """(runs, test texts), for rows of one dataset."""
    packed = [np.frombuffer(base64.b32decode(bits), np.uint8) for bits in rows["test_correct"]]
    return np.unpackbits(np.stack(packed), axis=1, count=rows["test_texts"].iloc[0])
