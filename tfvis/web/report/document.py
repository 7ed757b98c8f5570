"""Puts the report together."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import jinja2
import pandas as pd

from tfvis.charts import clipped
from tfvis.corpus import Evaluation, Exploration, disputed, explore, part_of, suspects_in
from tfvis.errors import TfvisError
from tfvis.files import check_destination, write_file
from tfvis.model import Model, Progress
from tfvis.training import held_out_summary
from tfvis.web.report import examples

_LONGEST_LABEL, _CLASSES_DRAWN = 60, 20


def report(
    model: Model,
    texts: Iterable[str],
    labels: Iterable[object] | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    versus: Model | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> str:
    """The HTML that `tfvis report` writes for these rows. It is saved if `out` names a file."""
    if out is not None:
        check_destination(out, overwrite)
    found = explore(model, texts, labels, progress=part_of(progress, 0, 0.5))
    html = report_html(found, versus, progress=part_of(progress, 0.5))
    if out is not None:
        write_file(out, html, overwrite)
    return html


def report_html(
    found: Exploration,
    versus: Model | Exploration | None = None,
    source: str = "your texts",
    progress: Progress | None = None,
) -> str:
    """Every list and every text in it has a limit, so that it stays under 5 MB."""
    model = found.model
    found = replace(found, index=found.predictions.index)  # The report numbers its rows.
    comparison = found.compare(versus) if versus else None
    evaluation, no_accuracy = _evaluation_of(found)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {
        "clip": clipped,
        "label": lambda label: clipped(found.spelled(label), _LONGEST_LABEL),
        "percent": lambda share: "–" if pd.isna(share) else f"{share:.1%}",
        "number": "{:,}".format,
    }
    return environment.get_template("report.html").render(
        model=model,
        found=found,
        source=source,
        paired=found.rows.pairing_in_words(found.mapping, found.model.spellings),
        in_training=held_out_summary(model) if model.seen else "",
        evaluation=evaluation,
        no_accuracy=no_accuracy,
        # On a model's own file, training has measured the baseline.
        baseline=found.baseline() if evaluation and not evaluation.held_out else None,
        matrix=evaluation and _matrix_of(evaluation),
        mistakes=evaluation and examples.worst_mistakes(found, evaluation),
        patterns=examples.patterns_by_class(found),
        suspects=_suspects_of(found, part_of(progress, 0.3)),
        comparison=comparison,
    )


def _evaluation_of(found: Exploration) -> tuple[Evaluation | None, str]:
    """The evaluation, or why there is none."""
    if found.rows.labels is not None and not found.mapping:
        return None, "The file's labels are not this model's."
    try:
        return found.evaluation, ""
    except TfvisError as error:
        return None, str(error)


def _matrix_of(evaluation: Evaluation) -> pd.DataFrame:
    """Of very many classes, it has those that are confused most."""
    cells = evaluation.confusion()
    wrong = cells[(cells["truth"] != cells["label"]) & (cells["texts"] > 0)]
    wrong = wrong.sort_values("texts", ascending=False, kind="stable")
    ranked = dict.fromkeys([*wrong[["truth", "label"]].to_numpy().ravel(), *evaluation.labels])
    drawn = sorted(list(ranked)[:_CLASSES_DRAWN], key=evaluation.labels.index)
    return cells.pivot(index="truth", columns="label", values="texts").loc[drawn, drawn]


def _suspects_of(found: Exploration, progress: Progress | None) -> pd.DataFrame | None:
    rows = found.rows.renamed(found.mapping)
    try:
        return disputed(suspects_in(rows, progress))
    except TfvisError:  # There are not two labels to choose between.
        return None
