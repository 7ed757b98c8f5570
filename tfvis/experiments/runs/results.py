"""The results file: a row for each finished run."""

import base64
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.experiments.runs.plan import Run, fingerprint
from tfvis.files import write_atomically

SHIPPED = Path(__file__).parents[1] / "results.csv"
_KEY = ["model", "dataset", "seed"]
_FIGURES = [
    "test_accuracy",
    "dev_accuracy",
    "test_dynamic_off",
    "test_offsets_off",
    "conv1_span_change",
    "conv2_span_change",
    "skip_captures",
]
_COLUMNS: dict[str, Any] = (
    {"model": "str", "dataset": "str", "seed": "int64"}
    | dict.fromkeys(_FIGURES, "float64")
    | {"seconds": "int64", "recipe": "str", "test_texts": "int64", "test_correct": "str"}
)


def read_results(path: Path = SHIPPED) -> pd.DataFrame:
    if not path.exists():
        return pd.DataFrame(columns=list(_COLUMNS)).astype(_COLUMNS)
    try:
        return pd.read_csv(path, usecols=list(_COLUMNS), dtype=_COLUMNS)
    except ValueError as error:
        raise TfvisError(f"{path} is not a results file: {error}") from error


def record(row: dict[str, Any], path: Path) -> None:
    """Replaces this run's row, and those that another recipe gave the same model and dataset."""
    rows = read_results(path)
    same_cell = (rows["model"] == row["model"]) & (rows["dataset"] == row["dataset"])
    outdated = same_cell & ((rows["seed"] == row["seed"]) | (rows["recipe"] != row["recipe"]))
    new = pd.DataFrame([row], columns=list(_COLUMNS)).astype(_COLUMNS)
    table = pd.concat([rows[~outdated], new]).sort_values(_KEY)
    write_atomically(path, table.to_csv(index=False, lineterminator="\n").encode())


def finished(results: pd.DataFrame, runs: list[Run]) -> set[Run]:
    """Those of `runs` that have a row from their present recipe."""
    rows = set(results[[*_KEY, "recipe"]].itertuples(index=False, name=None))
    return {run for run in runs if (*run, fingerprint(run)) in rows}


def pack(correct: np.ndarray) -> dict[str, Any]:
    """A bit for each test text, so that two models can be compared text by text."""
    # Base 32, which a spreadsheet never takes for a formula.
    bits = base64.b32encode(np.packbits(correct).tobytes()).decode()
    return {"test_texts": len(correct), "test_correct": bits}


def unpack(rows: pd.DataFrame) -> np.ndarray:
    """(runs, test texts), for rows of one dataset."""
    packed = [np.frombuffer(base64.b32decode(bits), np.uint8) for bits in rows["test_correct"]]
    return np.unpackbits(np.stack(packed), axis=1, count=rows["test_texts"].iloc[0])
