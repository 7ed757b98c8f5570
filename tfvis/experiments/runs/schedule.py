"""Sends runs to local processes or to a Dask cluster, and records each as it ends."""

import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tfvis.checkpoint.write import check_destination
from tfvis.datasets.readers import load_dataset
from tfvis.errors import TfvisError
from tfvis.experiments.networks.rivals import RIVALS
from tfvis.experiments.runs.perform import perform
from tfvis.experiments.runs.plan import Run
from tfvis.experiments.runs.results import SHIPPED, finished, read_results, record

_UNTIMED_SECONDS = 60


def outstanding(runs: list[Run], results: Path, checkpoints: Path | None) -> list[Run]:
    """The runs that lack a row, or a checkpoint that was asked for."""
    done = finished(read_results(results), runs)
    if checkpoints:
        done = {run for run in done if run.model in RIVALS or (checkpoints / run.name).exists()}
    return [run for run in runs if run not in done]


def estimated_seconds(runs: Sequence[Run]) -> list[float]:
    """On one core, going by the shipped results."""
    usual = read_results(SHIPPED).groupby(["model", "dataset"])["seconds"].mean().to_dict()
    return [usual.get((run.model, run.dataset), _UNTIMED_SECONDS) for run in runs]


def check_ready(runs: Sequence[Run], checkpoints: Path | None, overwrite: bool) -> None:
    for run in runs:
        if checkpoints and run.model not in RIVALS:
            check_destination(checkpoints / run.name, overwrite)


def run_all(
    runs: Sequence[Run],
    results: Path,
    *,
    workers: int = 1,
    scheduler: str | None = None,
    data_dir: Path | None = None,
    checkpoints: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """Yields each row once it is in the file."""
    results.parent.mkdir(parents=True, exist_ok=True)
    if not scheduler:
        for name in dict.fromkeys(run.dataset for run in runs):
            load_dataset(name, data_dir)  # a missing file fails now, and is downloaded only once
    places = [path and path.resolve() for path in (data_dir, checkpoints)]
    with _cluster(scheduler) if scheduler else _processes(workers) as executor:
        for future in as_completed([executor.submit(perform, run, *places) for run in runs]):
            record(future.result(), results)
            yield future.result()


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    # With the default handler, Ctrl-C ends a worker; Python's would let it take the next run.
    pool = ProcessPoolExecutor(
        workers,
        multiprocessing.get_context("spawn"),
        signal.signal,
        (signal.SIGINT, signal.SIG_DFL),
    )
    try:
        yield pool
    except BrokenExecutor:
        raise TfvisError("A worker was killed. The same command again goes on.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    from distributed import Client, KilledWorker

    try:
        with Client(address, set_as_default=False) as client:
            yield client.get_executor(pure=False)
    except KilledWorker:
        raise TfvisError("A run killed several workers, which may be short of memory.") from None
