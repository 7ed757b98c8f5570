"""tfvis reproduce"""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.research.experiments import Run


@click.command()
@click.option(
    "--experiment",
    type=click.Choice(["tables", "scope", "tuning", "but"]),
    default="tables",
    help="The paper's tables (the default), the scope task, the trials that chose the settings, "
    "or the test of Figure 5's “but” filter.",
)
@click.option("--model", multiple=True, help="Only this model; may be repeated.")
@click.option("--dataset", multiple=True, help="Only this dataset; may be repeated.")
@click.option("--seed", multiple=True, type=int, help="Only this seed; may be repeated.")
@click.option(
    "--results",
    type=options.PATH,
    help="The results file, which runs add to (default: tfvis-EXPERIMENT.csv in this folder; for "
    "--report, the shipped results).",
)
@click.option("--plan", is_flag=True, help="Print what would run, and stop.")
@click.option("--report", is_flag=True, help="Print the verdicts and tables, and stop.")
@click.option("--workers", type=click.IntRange(1), help="Local processes (default: one a core).")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--keep-checkpoints", type=options.PATH, metavar="FOLDER", help="Save the models.")
@click.option("--overwrite", is_flag=True, help="Replace checkpoints that are already there.")
@options.data_dir
def reproduce(
    experiment: str, results: Path | None, keep_checkpoints: Path | None, **given: Any
) -> None:
    """Run the paper's Tables 2 and 3, or another experiment. Finished runs are skipped."""
    if keep_checkpoints and experiment != "tables":
        raise TfvisError("--keep-checkpoints is only for the tables.")
    if given["report"]:
        return _print_report(experiment, results)
    from tfvis.research.experiments import EXPERIMENTS, outstanding, run_all

    list_runs, perform = EXPERIMENTS[experiment]
    results = results or Path(f"tfvis-{experiment}.csv")
    chosen = _choose(list_runs(), {field: given[field] for field in ("model", "dataset", "seed")})
    overwrite = given["overwrite"] or given["plan"]
    runs = outstanding(experiment, chosen, results, keep_checkpoints, overwrite)
    click.echo(f"{len(runs)} of {len(chosen)} run(s) are still to do for {results}")
    if not runs:
        click.echo("To run them afresh, name a new file with --results.")
    elif given["plan"]:
        click.echo("\n".join(f"  {_name(run)}" for run in runs))
    else:
        if keep_checkpoints:
            perform = partial(perform, checkpoints=keep_checkpoints.resolve())
        workers = min(given["workers"] or os.cpu_count() or 1, len(runs))
        places = (results, given["data_dir"], workers, given["scheduler"])
        for number, run in enumerate(run_all(experiment, perform, runs, *places), 1):
            click.echo(f"[{number}/{len(runs)}] {_name(run)}")


def _print_report(experiment: str, path: Path | None) -> None:
    from tfvis.paper import read_results, summaries

    if path and not path.exists():
        raise TfvisError(f"{path} does not exist.")
    click.echo("\n\n".join(map(str, summaries(experiment, read_results(experiment, path)))))


def _choose(runs: list["Run"], wanted: dict[str, tuple[object, ...]]) -> list["Run"]:
    for field, values in wanted.items():
        if values and field not in runs[0]:
            raise TfvisError(f"This experiment takes no --{field}.")
        known = list(dict.fromkeys(run.get(field) for run in runs))
        if unknown := [value for value in values if value not in known]:
            choices = ", ".join(map(str, known))
            raise TfvisError(f"No chosen run has the {field} {unknown[0]}. Choose from: {choices}.")
        runs = [run for run in runs if not values or run[field] in values]
    return runs


def _name(run: "Run") -> str:
    return ", ".join(f"{field} {value}" for field, value in run.items())
