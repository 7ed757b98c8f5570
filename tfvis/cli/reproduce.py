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
    from tfvis.research.experiments import PlannedRun, Row


@click.command()
@click.option(
    "--experiment",
    type=click.Choice(["tables", "scope", "tuning"]),
    default="tables",
    help="The paper's tables (the default), the scope task, or the trials that chose the settings.",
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
def reproduce(results: Path | None, keep_checkpoints: Path | None, **given: Any) -> None:
    """Run the paper's Tables 2 and 3, or another experiment. Finished runs are skipped."""
    from tfvis.research import experiments

    experiment = experiments.EXPERIMENTS[given["experiment"]]
    if keep_checkpoints and given["experiment"] != "tables":
        raise TfvisError("--keep-checkpoints is only for the tables.")
    if given["report"]:
        results = results or experiment.file.shipped
        if not results.exists():
            raise TfvisError(f"{results} does not exist.")
        rows = experiment.file.read(results)
        fresh = experiments.current(rows, experiment.jobs())
        if stale := len(rows) - len(fresh):
            click.echo(f"{stale} row(s) come from other settings, and are left out.", err=True)
        click.echo(experiment.report(fresh))
        return
    results = results or Path(f"tfvis-{given['experiment']}.csv")
    rows = experiment.file.read(results)
    wanted = {field: given[field] for field in ("model", "dataset", "seed") if given[field]}
    chosen = _choose(experiment.jobs(), wanted)
    runs = experiments.outstanding(chosen, rows, keep_checkpoints)
    click.echo(f"{len(runs)} of {len(chosen)} run(s) are still to do for {results}")
    if not runs:
        click.echo("To run them afresh, name a new file with --results.")
        return
    workers = min(given["workers"] or os.cpu_count() or 1, len(runs))
    seconds = experiments.estimated_seconds(runs, experiment.file)
    _print_plan(runs, seconds, None if given["scheduler"] else workers)
    if given["plan"]:
        return
    experiments.check_ready(runs, keep_checkpoints, given["overwrite"])
    places = {name: given[name] for name in ("scheduler", "data_dir")}
    finished = experiments.run_all(
        experiment, runs, results, workers=workers, checkpoints=keep_checkpoints, **places
    )
    for number, (run, figures) in enumerate(finished, 1):
        click.echo(f"[{number}/{len(runs)}] {_outcome(run, figures)}")


def _choose(
    runs: Sequence["PlannedRun"], wanted: dict[str, Sequence[object]]
) -> Sequence["PlannedRun"]:
    for field, values in wanted.items():
        if not hasattr(runs[0], field):
            raise TfvisError(f"This experiment takes no --{field}.")
        known = list(dict.fromkeys(getattr(run, field) for run in runs))
        for value in values:
            if value not in known:
                choices = ", ".join(map(str, known))
                raise TfvisError(f"No chosen run has the {field} {value}. Choose from: {choices}.")
        runs = [run for run in runs if getattr(run, field) in values]
    return runs


def _print_plan(
    runs: Sequence["PlannedRun"], seconds: Sequence[float], workers: int | None
) -> None:
    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        fields = run._asdict()
        model, dataset = fields.pop("model"), fields.pop("dataset", "scope")
        # What is left is a seed, or a trial's settings.
        cells[dataset][model].append("/".join(map(str, fields.values())))
    for dataset, models in cells.items():
        listed = ", ".join(f"{model} [{' '.join(own)}]" for model, own in models.items())
        click.echo(f"  {dataset}: {listed}")
    minutes = sum(seconds) / 60
    shared = f", or {minutes / workers:.1f} on {workers}" if workers and workers > 1 else ""
    click.echo(f"Estimated time: {minutes:.1f} minutes on one core{shared}.")


def _outcome(run: "PlannedRun", figures: list["Row"]) -> str:
    row = run._asdict() | figures[-1]
    if "test_accuracy" in row:
        return "{model} on {dataset}, seed {seed}: {test_accuracy}% in {seconds} s".format(**row)
    if "gap" in row:
        return "{model}, seed {seed}: {accuracy}% at a gap of {gap} in {seconds} s".format(**row)
    return f"{run.name}: {row['dev_accuracy']}% on dev in {row['seconds']} s"
