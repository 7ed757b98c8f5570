"""tfvis predict and evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tfvis
from tfvis.cli import options
from tfvis.cli.options import echo
from tfvis.files import write_file

if TYPE_CHECKING:
    from tfvis.corpus import Evaluation, Scored
    from tfvis.model import Model
    from tfvis.nn.sampling import Offsets
    from tfvis.tables import Rows

_MISTAKES_SHOWN = 5


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@click.option(
    "--out",
    type=options.PATH,
    help="Write a .csv, .tsv, .json, .jsonl, .parquet or .xlsx file. An .xlsx holds your whole "
    "table, with the predictions beside it.",
)
@options.overwrite
@click.option("--explain", is_flag=True, help="Add each text's three main reasons.")
@options.table
@options.offsets
def predict(
    model: str,
    file: Path,
    out: Path | None,
    overwrite: bool,
    explain: bool,
    offsets: "Offsets",
    **table: Any,
) -> None:
    """Print a CSV row of predictions for each text in FILE."""
    if out:
        options.check_out(out, file, overwrite)
        options.table_kind(out)
    rows = options.read_rows(file, **table)  # before torch, so that a bad file is refused quickly
    scored = _score(tfvis.load(model), rows, offsets, explain)
    if out and options.table_kind(out) == "xlsx":
        write_file(out, scored.to_bytes("xlsx"), overwrite)
    else:
        options.write_table(scored.table, out, overwrite)


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@options.table
@options.offsets
def evaluate(model: str, file: Path, offsets: "Offsets", **table: Any) -> None:
    """Compare the predictions for FILE with its labels."""
    rows = options.read_unmapped(file, **table)
    rows.required_labels()

    from tfvis import corpus

    loaded = tfvis.load(model)
    paired = options.paired(rows, loaded.labels, table["pairs"])
    scored = _score(loaded, rows, offsets)
    result = corpus.evaluate(scored, paired)
    echo(f"Accuracy: {result.accuracy:.1%} on {len(result.rows):,} texts")
    echo("95% interval: {:.1%} to {:.1%}".format(*result.interval))
    echo(f"Majority class: {result.majority:.1%}")
    for note in filter(None, [rows.pairing_in_words(paired), *result.notes]):
        echo(note)
    _print_classes(result, scored)
    mistakes = result.mistakes().head(_MISTAKES_SHOWN)
    mistakes = mistakes.join(scored.predictions[["text", "read_as"]])
    if len(mistakes):
        echo("\nMost confident mistakes:")
    for row in mistakes.itertuples():
        text = " ".join(str(row.text).split())[:100] + (
            f" [{row.read_as!s}]" if row.read_as else ""
        )
        label, truth = scored.spelled(str(row.label)), scored.spelled(str(row.truth))
        echo(f"  {label} {row.confidence:.0%}, truly {truth}: {text}")


def _print_classes(result: "Evaluation", scored: "Scored") -> None:
    for row in result.by_class().query("texts > 0").itertuples():
        precision = f"precision {row.precision:.1%}".replace("nan%", "undefined")
        echo(
            f"Recall of {scored.spelled(str(row.label))}: {row.recall:.1%} of {row.texts:,}; "
            f"{precision}; F1 {row.f1:.1%}"
        )
    for group, texts, share in result.by_negation().itertuples():
        echo(f"{group}: {share:.1%} of {texts:,}")
    counts = result.confusion().set_index(["truth", "label"])["texts"].unstack()
    counts = counts.rename(index=scored.spelled, columns=scored.spelled)
    echo(f"\n{counts.rename_axis(index='true', columns='predicted').to_string()}")


def _score(model: "Model", rows: "Rows", offsets: "Offsets", explain: bool = False) -> "Scored":
    from tfvis.corpus import POOR_FIT, score

    echo(rows.summary(), err=True)
    with options.progress_bar(len(rows.texts)) as progress:
        scored = score(model, rows, offsets, progress, explain)
    if unscored := int((~scored.facts["scored"]).sum()):
        echo(f"Note: {unscored:,} row(s) could not be scored.", err=True)
    if guesses := int(scored.predictions["note"].ne("").sum()):
        echo(f"Note: most words are unknown to the model in {guesses:,} row(s).", err=True)
    if scored.unknown_share > POOR_FIT:
        echo(f"Warning: the model does not know {scored.unknown_share:.0%} of the words.", err=True)
    return scored
