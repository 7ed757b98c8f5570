"""Puts the report together."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import jinja2
import pandas as pd

from tfvis.charts import clipped
from tfvis.corpus import Exploration, explore, part_of
from tfvis.files import check_destination, write_file
from tfvis.model import Model
from tfvis.progress import Progress
from tfvis.training import held_out_summary
from tfvis.web.report import examples, figures

_LONGEST_LABEL = 60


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
    model, scored = found.model, found.scored
    found = replace(found, index=scored.answers.index)  # The report numbers its rows.
    comparison = found.compare(versus) if versus else None
    evaluation, no_accuracy = figures.evaluation_of(found)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "clip": clipped,
        "label": lambda label: clipped(scored.spelled(label), _LONGEST_LABEL),
        "percent": lambda share: "–" if pd.isna(share) else f"{share:.1%}",
        "number": "{:,}".format,
    }
    return environment.get_template("report.html").render(
        model=model,
        scored=scored,
        source=source,
        paired=figures.pairing_of(found),
        in_training=held_out_summary(model) if model.seen else "",
        evaluation=evaluation,
        no_accuracy=no_accuracy,
        # On a model's own file, training has measured the baseline.
        baseline=found.baseline() if evaluation and not evaluation.held_out else None,
        confusion=evaluation and figures.confusion_of(evaluation),
        mistakes=evaluation and examples.worst_mistakes(found, evaluation),
        classes=examples.patterns_by_class(found),
        suspects=figures.suspects_of(found, part_of(progress, 0.3)),
        comparison=comparison,
    )
