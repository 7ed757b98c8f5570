"""Sends runs to local processes or to a Dask cluster, and records each as it ends."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    ProcessPoolExecutor,
    as_completed,
)
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import torch

from tfvis import files
from tfvis.errors import TfvisError
from tfvis.networks.checkpoint.write import check_destination
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.experiments.networks.rivals import RIVALS
from tfvis.research.experiments.runs.results import PlannedRun, ResultsFile, Row, unfinished

_UNTIMED_SECONDS = 60


@dataclass(frozen=True)
class Experiment:
    jobs: Callable[[], Sequence[PlannedRun]]
    perform: Callable[..., list[Row]]  # from a job, the data's folder and the checkpoints'
    file: ResultsFile
    report: Callable[[pd.DataFrame], str]


def outstanding(
    jobs: Sequence[PlannedRun], rows: pd.DataFrame, checkpoints: Path | None
) -> list[PlannedRun]:
    """The runs that lack a row, or a checkpoint that was asked for."""
    unrecorded = unfinished(rows, jobs)
    return [
        job
        for job in jobs
        if job in unrecorded
        or ((folder := _folder_for(job, checkpoints)) and not (folder / job.name).exists())
    ]


def estimated_seconds(jobs: Sequence[PlannedRun], file: ResultsFile) -> list[float]:
    """On one core, going by the shipped results."""
    rows = file.read()
    cell = [name for name in ("model", "dataset") if name in rows]
    usual = {key: own["seconds"].mean() for key, own in rows.groupby(cell)}
    return [usual.get(tuple(job._asdict()[n] for n in cell), _UNTIMED_SECONDS) for job in jobs]


def check_ready(jobs: Sequence[PlannedRun], checkpoints: Path | None, overwrite: bool) -> None:
    for job in jobs:
        if folder := _folder_for(job, checkpoints):
            check_destination(folder / job.name, overwrite)


def run_all(
    experiment: Experiment,
    jobs: Sequence[PlannedRun],
    results: Path,
    *,
    workers: int = 1,
    scheduler: str | None = None,
    data_dir: Path | None = None,
    checkpoints: Path | None = None,
) -> Iterator[tuple[PlannedRun, list[Row]]]:
    """Yields each run's figures once they are in the file."""
    results.parent.mkdir(parents=True, exist_ok=True)
    files.check_destination(results, overwrite=True)  # runs add to it
    if not scheduler:
        for name in dict.fromkeys(job.to_recipe().data.dataset for job in jobs):
            load_dataset(name, data_dir)  # a missing file fails now, and is downloaded only once
    data_dir, checkpoints = (path and path.resolve() for path in (data_dir, checkpoints))
    with _cluster(scheduler) if scheduler else _processes(workers) as executor:
        started = {
            executor.submit(
                _on_one_thread, experiment.perform, job, data_dir, _folder_for(job, checkpoints)
            ): job
            for job in jobs
        }
        for future in as_completed(started):
            experiment.file.record(started[future], future.result(), results)
            yield started[future], future.result()


def _folder_for(job: PlannedRun, checkpoints: Path | None) -> Path | None:
    """A rival is not a network that a checkpoint can hold."""
    return None if job.model in RIVALS else checkpoints


def _on_one_thread(perform: Callable[..., list[Row]], *arguments: object) -> list[Row]:
    """So that a result does not depend on how many runs share the machine."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    return perform(*arguments)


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
    except CancelledError:
        stopped = f"The scheduler at {address} stopped. The same command again goes on."
        raise TfvisError(stopped) from None
