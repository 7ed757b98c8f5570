"""Runs a list of runs, in local processes or on a Dask cluster, and records each as it ends."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from tfvis.errors import TfvisError
from tfvis.files import check_destination, write_file
from tfvis.folders import check_folder
from tfvis.paper import read_results
from tfvis.research.datasets import load_dataset
from tfvis.research.experiments.rivals import RIVALS

Run = dict[str, Any]
Rows = list[dict[str, Any]]
Task = Callable[[Run], tuple[Run, Rows]]


def checkpoint_folder(run: Run, checkpoints: Path | None) -> Path | None:
    """A rival is not a network that a checkpoint can hold."""
    if checkpoints is None or run["model"] in RIVALS:
        return None
    return checkpoints / "{dataset}-{model}-seed{seed}".format(**run)


def outstanding(
    experiment: str, runs: list[Run], path: Path, checkpoints: Path | None, overwrite: bool
) -> list[Run]:
    """The runs that lack a row in the file, or a checkpoint that was asked for."""
    results, found = read_results(experiment, path), []
    for run in runs:
        folder = checkpoint_folder(run, checkpoints)
        if not _rows_of(run, results).any() or (folder and not folder.exists()):
            found.append(run)
            if folder:
                check_folder(folder, overwrite)
    return found


def run_all(
    experiment: str,
    perform: Callable[..., Rows],
    runs: list[Run],
    path: Path,
    data_dir: Path | None,
    workers: int,
    scheduler: str | None,
) -> Iterator[Run]:
    """Yields each run once its rows are in the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    check_destination(path, overwrite=True)
    task = partial(_on_one_thread, perform, data_dir and data_dir.resolve())
    if not scheduler:
        for name in dict.fromkeys(run.get("dataset", "sst2") for run in runs):
            load_dataset(name, data_dir)  # a missing file fails now, and is downloaded only once
    finished = _on_cluster(task, runs, scheduler) if scheduler else _here(task, runs, workers)
    for run, rows in finished:
        before = read_results(experiment, path)
        added = pd.DataFrame([run | row for row in rows], columns=before.columns)
        table = pd.concat([before[~_rows_of(run, before)], added.astype(before.dtypes)])
        table = table.sort_values(list(run), kind="stable")
        write_file(path, table.to_csv(index=False, lineterminator="\n"), overwrite=True)
        yield run


def _rows_of(run: Run, results: pd.DataFrame) -> pd.Series:
    return (results[list(run)] == list(run.values())).all(axis=1)


def _on_one_thread(
    perform: Callable[..., Rows], data_dir: Path | None, run: Run
) -> tuple[Run, Rows]:
    """So that a result does not depend on how many runs share the machine."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    return run, perform(run, data_dir)


def _here(task: Task, runs: list[Run], workers: int) -> Iterator[tuple[Run, Rows]]:
    # With the default handler, Ctrl-C ends a worker; Python's would let it take the next run.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_DFL))
    try:
        for future in as_completed([pool.submit(task, run) for run in runs]):
            yield future.result()
    except BrokenExecutor:
        raise TfvisError("A worker was killed. The same command again goes on.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(task: Task, runs: list[Run], address: str) -> Iterator[tuple[Run, Rows]]:
    import distributed

    try:
        with distributed.Client(address, set_as_default=False) as client:
            futures = client.map(task, runs, pure=False)
            for future in distributed.as_completed(futures, loop=client.loop):
                yield future.result()
    except distributed.KilledWorker:
        raise TfvisError("A run killed several workers, which may be short of memory.") from None
    except CancelledError:
        stopped = f"The scheduler at {address} stopped. The same command again goes on."
        raise TfvisError(stopped) from None
