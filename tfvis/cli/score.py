"""tfvis predict and evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.corpus.scored import Scored
    from tfvis.model import Model
    from tfvis.nn.sampling import Offsets
    from tfvis.tables.own import OwnTexts

_MISTAKES_SHOWN = 5


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write to a new file. An .xlsx holds your whole table, with the predictions beside it.",
)
@click.option("--explain", is_flag=True, help="Add each text's three main reasons.")
@options.table
@options.offsets
def predict(
    model: str, file: Path, out: Path | None, explain: bool, offsets: "Offsets", **table: Any
) -> None:
    """Print a CSV row of predictions for each text in FILE."""
    if out and out.exists() and file.exists() and out.samefile(file):
        raise TfvisError("--out would replace the file that is being read. Give another name.")
    own = options.read_texts(file, **table)  # before torch, so that a bad file is refused quickly

    from tfvis.model import load
    from tfvis.tables.spreadsheet import to_csv

    scored = _score(load(model), own, offsets, explain)
    if out is None:
        click.echo(to_csv(scored.table), nl=False, color=True)
    elif out.suffix.lower() == ".xlsx":
        out.write_bytes(scored.to_xlsx())
    else:
        out.write_bytes(to_csv(scored.table).encode())


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@options.table
@options.offsets
def evaluate(model: str, file: Path, offsets: "Offsets", **table: Any) -> None:
    """Compare the predictions for FILE with its labels."""
    own = options.read_unmapped(file, **table)

    from tfvis.corpus import accuracy
    from tfvis.model import load
    from tfvis.tables.label_mapping import briefly, in_words, labels_of

    checkpoint = load(model)
    mapping = _mapping(own, checkpoint.labels, table["pairs"], table["label_column"])
    scored = _score(checkpoint, own, offsets)
    result = accuracy.evaluate(scored, mapping)
    click.echo(f"Accuracy: {result.accuracy:.1%} on {len(result.rows):,} texts")
    click.echo(f"Majority class: {result.majority:.1%}")
    if renamed := in_words(mapping):
        click.echo(f"Labels read: {renamed}.")
    if left_out := [name for name in labels_of(own) if name not in mapping]:
        click.echo(f"Labels left out: {briefly(left_out)}.")
    if result.seen:
        click.echo(f"Left out {result.seen:,} rows that the model was trained or selected on.")
    for group, texts, share in result.by_group().itertuples(index=False):
        click.echo(f"{group}: {share:.1%} of {texts:,}")
    counts = result.confusion(checkpoint.labels).set_index(["truth", "label"])["texts"].unstack()
    click.echo(f"\n{counts.rename_axis(index='true', columns='predicted').to_string()}")
    mistakes = result.mistakes().head(_MISTAKES_SHOWN).join(scored.table["text"])
    if len(mistakes):
        click.echo("\nMost confident mistakes:")
    for row in mistakes.itertuples():
        text = " ".join(str(row.text).split())[:100]
        click.echo(f"  {row.label} {row.confidence:.0%}, truly {row.truth}: {text}")


def _score(
    checkpoint: "Model", own: "OwnTexts", offsets: "Offsets", explain: bool = False
) -> "Scored":
    from tqdm import tqdm

    from tfvis.corpus.scored import POOR_FIT, score

    click.echo(own.summary(), err=True)
    with tqdm(total=len(own.texts), unit=" rows", delay=2, leave=False, disable=None) as bar:
        scored = score(
            checkpoint,
            own,
            offsets,
            lambda done: bar.update(done * len(own.texts) - bar.n),
            explain,
        )
    if unscored := int((~scored.facts["scored"]).sum()):
        click.echo(f"Note: {unscored:,} row(s) could not be scored.", err=True)
    if scored.unknown_share > POOR_FIT:
        click.echo(
            f"Warning: the model does not know {scored.unknown_share:.0%} of the words.", err=True
        )
    return scored


def _mapping(
    own: "OwnTexts", labels: tuple[str, ...], pairs: tuple[str, ...], named_column: str | None
) -> dict[str, str]:
    from tfvis.tables.label_mapping import (
        guess_mapping,
        labels_of,
        may_be_sentiment,
        written_mapping,
    )
    from tfvis.tables.labels import spelling
    from tfvis.tables.table import listed

    found, column = labels_of(own), own.chosen.label
    if not found or not column:
        raise TfvisError(f"No labels were found. Choose them with --label-column. {own.summary()}")
    by_name = {spelling(label): label for label in labels} | {"": ""}
    mapping = guess_mapping(found, labels, bool(named_column or pairs) or may_be_sentiment(column))
    for name, meaning in written_mapping(found, pairs).items():
        if meaning not in by_name:
            raise TfvisError(f"--map must end in one of the model's labels: {listed([*labels])}.")
        mapping[name] = by_name[meaning]
    if not any(mapping.values()):
        raise TfvisError(
            f"The labels in {column!r} ({listed(found)}) are not known to be the model's "
            f"({listed([*labels])}). Pair them with --map, as in --map 4..={labels[-1]} for a "
            "range; or choose another --label-column; or make a model with tfvis train. "
            + own.summary()
        )
    return {name: label for name, label in mapping.items() if label}
