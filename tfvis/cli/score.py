"""tfvis predict and evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.checkpoint.contents import Checkpoint
    from tfvis.nn.sampling import Offsets
    from tfvis.scoring.scored import Scored

_MISTAKES_SHOWN = 5


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@options.table
@options.offsets
def predict(model: str, file: Path, offsets: "Offsets", **table: Any) -> None:
    """Print a CSV row of predictions for each text in FILE."""
    from tfvis.tables.spreadsheet import to_csv

    _, scored = _score(model, file, offsets, table)
    click.echo(to_csv(scored.table), nl=False, color=True)


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@click.option(
    "--map",
    "pairs",
    multiple=True,
    metavar="LABEL=MODEL_LABEL",
    help="What one of the file's labels means, such as 5=positive; may be repeated.",
)
@options.table
@options.offsets
def evaluate(
    model: str, file: Path, pairs: tuple[str, ...], offsets: "Offsets", **table: Any
) -> None:
    """Compare the predictions for FILE with its labels."""
    from tfvis.scoring import scored as scoring

    checkpoint, scored = _score(model, file, offsets, table)
    found = scoring.file_labels(scored)
    mapping = _mapping(found, checkpoint.labels, pairs)
    result = scoring.evaluate(scored, mapping)
    renamed = [f"{name} as {label}" for name, label in mapping.items() if name != label]
    notes = {
        f"Labels read: {', '.join(renamed)}.": renamed,
        f"Labels left out: {', '.join(sorted(set(found) - set(mapping)))}.": set(found)
        - set(mapping),
        f"Left out {result.seen:,} rows that the model was trained or selected on.": result.seen,
    }
    click.echo(f"Accuracy: {result.accuracy:.1%} on {len(result.rows):,} texts")
    click.echo(f"Majority class: {result.majority:.1%}")
    for note in filter(notes.get, notes):
        click.echo(note)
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
    model: str, file: Path, offsets: "Offsets", table: dict[str, Any]
) -> tuple["Checkpoint", "Scored"]:
    own = options.read_texts(file, **table)  # first, so that a bad file is refused quickly

    from tqdm import tqdm

    from tfvis.checkpoint.read import load_checkpoint
    from tfvis.scoring.scored import POOR_FIT, score

    checkpoint = load_checkpoint(model)
    with tqdm(total=len(own.texts), unit=" rows", delay=2, leave=False, disable=None) as bar:
        scored = score(
            checkpoint, own, offsets, lambda done: bar.update(done * len(own.texts) - bar.n)
        )
    if unscored := int((~scored.facts["scored"]).sum()):
        click.echo(f"Note: {unscored:,} row(s) could not be scored.", err=True)
    if scored.unknown_share > POOR_FIT:
        click.echo(
            f"Warning: the model does not know {scored.unknown_share:.0%} of the words.", err=True
        )
    return checkpoint, scored


def _mapping(found: list[str], labels: tuple[str, ...], pairs: tuple[str, ...]) -> dict[str, str]:
    from tfvis.scoring.scored import guess_mapping

    if not found:
        raise TfvisError("The file has no labels. Name their column with --label-column.")
    mapping = guess_mapping(found, labels)
    by_name = {label.casefold(): label for label in labels}
    for pair in pairs:
        name, _, label = (" ".join(part.casefold().split()) for part in pair.rpartition("="))
        if name not in found or label not in by_name:
            raise TfvisError(
                f"--map {pair} must pair one of the file's labels ({', '.join(found[:20])}) with "
                f"one of the model's ({', '.join(labels)})."
            )
        mapping[name] = by_name[label]
    if not mapping:
        raise TfvisError(
            f"The file's labels ({', '.join(found[:20])}) are not the model's "
            f"({', '.join(labels)}). Pair them with --map, or make a model with tfvis train."
        )
    return mapping
