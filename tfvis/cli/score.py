"""tfvis predict and evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import check_destination, is_stream, write_file

if TYPE_CHECKING:
    from tfvis.corpus import Evaluation, Scored
    from tfvis.model import Model
    from tfvis.nn.sampling import Offsets
    from tfvis.tables import OwnTexts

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
    from tfvis.tables import format_of, to_csv

    if out:
        if out.is_file() and file.is_file() and out.samefile(file):
            raise TfvisError("--out would replace the file that is being read. Give another name.")
        check_destination(out, overwrite)
        kind = "csv" if is_stream(out) and not out.suffix else format_of(out)
    own = options.read_texts(file, **table)  # before torch, so that a bad file is refused quickly

    from tfvis.model import load

    scored = _score(load(model), own, offsets, explain)
    if out:
        write_file(out, scored.to_bytes(kind), overwrite)
    else:
        click.echo(to_csv(scored.table), nl=False, color=True)


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@options.table
@options.offsets
def evaluate(model: str, file: Path, offsets: "Offsets", **table: Any) -> None:
    """Compare the predictions for FILE with its labels."""
    own = options.read_unmapped(file, **table)
    own.required_labels()

    from tfvis import corpus
    from tfvis.model import load
    from tfvis.tables import label_mapping

    loaded = load(model)
    mapping = options.label_pairs(own, loaded.labels, table["pairs"], table["label_column"])
    scored = _score(loaded, own, offsets)
    result = corpus.evaluate(scored, mapping)
    click.echo(f"Accuracy: {result.accuracy:.1%} on {len(result.rows):,} texts")
    click.echo("95% interval: {:.1%} to {:.1%}".format(*result.interval))
    click.echo(f"Majority class: {result.majority:.1%}")
    if renamed := label_mapping.in_words(mapping):
        click.echo(f"Labels read: {renamed}.")
    found = label_mapping.labels_of(own)
    if left_out := [scored.spelled(name) for name in found if name not in mapping]:
        click.echo(f"Labels left out: {label_mapping.briefly(left_out)}.")
    for note in result.notes:
        click.echo(note)
    _print_classes(result, scored)
    mistakes = result.mistakes().head(_MISTAKES_SHOWN).join(scored.answers["text"])
    if len(mistakes):
        click.echo("\nMost confident mistakes:")
    for row in mistakes.itertuples():
        text = " ".join(str(row.text).split())[:100]
        label, truth = scored.spelled(str(row.label)), scored.spelled(str(row.truth))
        click.echo(f"  {label} {row.confidence:.0%}, truly {truth}: {text}")


def _print_classes(result: "Evaluation", scored: "Scored") -> None:
    for row in result.by_class().query("texts > 0").itertuples():
        precision = f"precision {row.precision:.1%}".replace("nan%", "undefined")
        click.echo(
            f"Recall of {scored.spelled(str(row.label))}: {row.recall:.1%} of {row.texts:,}; "
            f"{precision}; F1 {row.f1:.1%}"
        )
    for group, texts, share in result.by_negation().itertuples():
        click.echo(f"{group}: {share:.1%} of {texts:,}")
    counts = result.confusion().set_index(["truth", "label"])["texts"].unstack()
    counts = counts.rename(index=scored.spelled, columns=scored.spelled)
    click.echo(f"\n{counts.rename_axis(index='true', columns='predicted').to_string()}")


def _score(model: "Model", own: "OwnTexts", offsets: "Offsets", explain: bool = False) -> "Scored":
    from tfvis.corpus import POOR_FIT, score

    click.echo(own.summary(), err=True)
    with options.progress_bar(len(own.texts)) as progress:
        scored = score(model, own, offsets, progress, explain)
    if unscored := int((~scored.facts["scored"]).sum()):
        click.echo(f"Note: {unscored:,} row(s) could not be scored.", err=True)
    if guesses := int(scored.answers["note"].ne("").sum()):
        click.echo(f"Note: most words are unknown to the model in {guesses:,} row(s).", err=True)
    if scored.unknown_share > POOR_FIT:
        click.echo(
            f"Warning: the model does not know {scored.unknown_share:.0%} of the words.", err=True
        )
    return scored
