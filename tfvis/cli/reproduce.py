"""tfvis reproduce"""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.experiments.runs.plan import Run


@click.command()
@click.option("--model", multiple=True, help="Only this model; may be repeated.")
@click.option("--dataset", multiple=True, help="Only this dataset; may be repeated.")
@click.option("--seed", multiple=True, type=int, help="Only this seed; may be repeated.")
@click.option("--results", type=options.PATH, help="The results file (default: the shipped one).")
@click.option("--plan", is_flag=True, help="Print what would run, and stop.")
@click.option("--report", is_flag=True, help="Print the verdicts and tables, and stop.")
@click.option("--workers", type=click.IntRange(1), help="Local processes (default: one a core).")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--keep-checkpoints", type=options.PATH, metavar="FOLDER", help="Save the models.")
@click.option("--overwrite", is_flag=True, help="Replace checkpoints that are already there.")
@options.data_dir
def reproduce(results: Path | None, keep_checkpoints: Path | None, **given: Any) -> None:
    """Run the paper's Tables 2 and 3. Runs that are already in the results file are skipped."""
    from tfvis.experiments.findings.report import report
    from tfvis.experiments.runs import schedule
    from tfvis.experiments.runs.results import SHIPPED, read_results

    results = results or SHIPPED
    if given["report"]:
        if not results.exists():
            raise TfvisError(f"{results} does not exist.")
        click.echo(report(read_results(results)))
        return
    chosen = _choose({field: given[field] for field in ("model", "dataset", "seed")})
    runs = schedule.outstanding(chosen, results, keep_checkpoints)
    click.echo(f"{len(runs)} of {len(chosen)} run(s) are still to do for {results}")
    if not runs:
        click.echo("To run them afresh, name a new file with --results.")
        return
    workers = min(given["workers"] or os.cpu_count() or 1, len(runs))
    _print_plan(runs, schedule.estimated_seconds(runs), None if given["scheduler"] else workers)
    if given["plan"]:
        return
    schedule.check_ready(runs, keep_checkpoints, given["overwrite"])
    places = {name: given[name] for name in ("scheduler", "data_dir")}
    rows = schedule.run_all(runs, results, workers=workers, checkpoints=keep_checkpoints, **places)
    for number, row in enumerate(rows, 1):
        line = "{model} on {dataset}, seed {seed}: {test_accuracy}% in {seconds} s".format(**row)
        click.echo(f"[{number}/{len(runs)}] {line}")


def _choose(wanted: dict[str, Sequence[object]]) -> list["Run"]:
    from tfvis.experiments.runs.plan import plan

    runs = plan()
    for field, values in wanted.items():
        known = list(dict.fromkeys(getattr(run, field) for run in runs))
        for value in values:
            if value not in known:
                choices = ", ".join(map(str, known))
                raise TfvisError(f"No chosen run has the {field} {value}. Choose from: {choices}.")
        runs = [run for run in runs if not values or getattr(run, field) in values]
    return runs


def _print_plan(runs: Sequence["Run"], seconds: Sequence[float], workers: int | None) -> None:
    seeds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        seeds[run.dataset][run.model].append(str(run.seed))
    for dataset, models in seeds.items():
        listed = ", ".join(f"{model} [{' '.join(own)}]" for model, own in models.items())
        click.echo(f"  {dataset}: {listed}")
    minutes = sum(seconds) / 60
    shared = f", or {minutes / workers:.1f} on {workers}" if workers and workers > 1 else ""
    click.echo(f"Estimated time: {minutes:.1f} minutes on one core{shared}.")
