"""tfvis predict, evaluate, suspects and report. Each reads its file before it imports torch."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tfvis
from tfvis.cli import options
from tfvis.cli.options import echo
from tfvis.errors import TfvisError
from tfvis.files import check_destination, is_stream, write_file

if TYPE_CHECKING:
    from tfvis.corpus import Scored
    from tfvis.model import Progress
    from tfvis.tables import Rows

_MISTAKES_SHOWN = 5
_FILE = click.argument("file", type=options.PATH)
_OUT = click.option(
    "--out", type=options.PATH, help="Write a .csv, .tsv, .json, .jsonl, .parquet or .xlsx file."
)


@click.command()
@click.argument("model")
@_FILE
@_OUT
@options.overwrite
@click.option("--explain", is_flag=True, help="Add each text's three main reasons.")
@options.table
@options.offsets
def predict(model: str, file: Path, out: Path | None, overwrite: bool, **given: Any) -> None:
    """Print a CSV row of predictions for each text in FILE.

    An .xlsx holds your whole table, with the predictions beside it.
    """
    kind, rows = _table_kind(out, file, overwrite), options.read_rows(file, given)
    _write(_scored(tfvis.load(model), rows, given).to_bytes(kind), out, overwrite)


@click.command()
@click.argument("model")
@_FILE
@options.table
@options.offsets
def evaluate(model: str, file: Path, **given: Any) -> None:
    """Compare the predictions for FILE with its labels."""
    rows = options.read_rows(file, given, renamed=False)
    rows.required_labels()
    paired = _paired(rows, loaded := tfvis.load(model), given["pairs"])
    scored = _scored(loaded, rows, given).relabelled(rows, paired)
    result, spelled = tfvis.corpus.evaluate(scored), scored.spelled
    echo(f"Accuracy: {result.accuracy:.1%} on {len(result.rows):,} texts")
    echo("95% interval: {:.1%} to {:.1%}".format(*result.interval))
    echo(f"Majority class: {result.majority:.1%}")
    for note in filter(None, [rows.pairing_in_words(paired, loaded.spellings), *result.notes]):
        echo(note)
    for label, texts, precision, recall, f1 in result.by_class().query("texts > 0").to_numpy():
        others = f"precision {precision:.1%}; F1 {f1:.1%}".replace("nan%", "undefined")
        echo(f"Recall of {spelled(label)}: {recall:.1%} of {texts:,}; {others}")
    for group, texts, share in result.by_negation().itertuples():
        echo(f"{group}: {share:.1%} of {texts:,}")
    counts = result.confusion().set_index(["truth", "label"])["texts"].unstack()
    counts = counts.rename(index=spelled, columns=spelled)
    echo(f"\n{counts.rename_axis(index='true', columns='predicted').to_string()}")
    mistakes = result.mistakes().head(_MISTAKES_SHOWN)[["label", "confidence", "truth"]]
    if len(mistakes):
        echo("\nMost confident mistakes:")
    for row, label, confidence, truth in mistakes.itertuples():
        text, read_as = scored.predictions[["text", "read_as"]].loc[row]
        text = " ".join(text.split())[:100] + (read_as and f" [{read_as}]")
        echo(f"  {spelled(label)} {confidence:.0%}, truly {spelled(truth)}: {text}")


@click.command()
@_FILE
@_OUT
@options.overwrite
@options.table
def suspects(file: Path, out: Path | None, overwrite: bool, **given: Any) -> None:
    """Print FILE's rows as CSV, the most doubtful label first."""
    from tfvis.tables import table_bytes

    kind, rows = _table_kind(out, file, overwrite), options.read_rows(file, given)
    rows.required_labels()
    with _working_on(rows) as progress:
        found = tfvis.corpus.suspects_in(rows, progress)
    echo(f"Another label is suggested for {len(tfvis.corpus.disputed(found)):,} row(s).", err=True)
    _write(table_bytes(tfvis.corpus.suspects_table(rows, found), kind), out, overwrite)


@click.command()
@click.argument("model")
@_FILE
@click.option("--out", type=options.PATH, required=True, help="The HTML file to write.")
@click.option("--versus", metavar="MODEL", help="A second model to compare it with.")
@options.overwrite
@options.table
def report(model: str, file: Path, out: Path, overwrite: bool, **given: Any) -> None:
    """Write one HTML file on how MODEL does on FILE. It quotes FILE's texts."""
    _check_out(out, file, overwrite)
    rows = options.read_rows(file, given, renamed=False)

    from tfvis.corpus import Exploration, part_of
    from tfvis.web.report import report_html

    first, second = tfvis.load(model), tfvis.load(given["versus"]) if given["versus"] else None
    has_labels = rows.labels is not None or given["pairs"]
    mapping = _paired(rows, first, given["pairs"]) if has_labels else {}
    with _working_on(rows) as progress:
        found = Exploration.of(first, rows, part_of(progress, 0, 0.5)).relabelled(rows, mapping)
        html = report_html(found, second, file.name, part_of(progress, 0.5))
    write_file(out, html, overwrite)
    echo(f"Wrote {out}. It quotes the texts of {file.name}.", err=True)


@contextmanager
def _working_on(rows: "Rows") -> Iterator["Progress"]:
    """Says how the file was read, and on a terminal shows a progress bar."""
    from tqdm import tqdm

    echo(rows.summary(), err=True)
    with tqdm(total=len(rows.texts), unit=" rows", delay=2, leave=False, disable=None) as bar:
        yield lambda done: bar.update(done * len(rows.texts) - bar.n)


def _scored(model: "tfvis.Model", rows: "Rows", given: dict[str, Any]) -> "Scored":
    offsets, explain = given["offsets"], given.get("explain", False)
    with _working_on(rows) as progress:
        scored = tfvis.corpus.Scored.of(model, rows, progress, offsets, explain)
    if unscored := int((~scored.facts["scored"]).sum()):
        echo(f"Note: {unscored:,} row(s) could not be scored.", err=True)
    if guesses := int(scored.predictions["note"].ne("").sum()):
        echo(f"Note: most words are unknown to the model in {guesses:,} row(s).", err=True)
    if scored.unknown_share > tfvis.corpus.POOR_FIT:
        echo(f"Warning: the model does not know {scored.unknown_share:.0%} of the words.", err=True)
    return scored


def _paired(rows: "Rows", model: "tfvis.Model", pairs: tuple[str, ...]) -> dict[str, str]:
    """The model's label for each of the file's that counts, by --map or else by a guess."""
    meanings, names = rows.meanings(pairs), [model.spellings.get(n, n) for n in model.labels]
    found = rows.paired(model.labels, meanings)
    if any(meaning and name not in found for name, meaning in meanings.items()):
        raise TfvisError(f"--map must end in one of the model's labels: {', '.join(names)}.")
    if not found:
        raise TfvisError(
            f"The labels in {rows.label_column!r} are not known to be the model's "
            f"({', '.join(names)}). {rows.pairing_in_words({})} Pair them with --map, as in --map "
            f"4..={names[-1]} for a range; or choose another --label-column; or make a model with "
            f"tfvis train. {rows.summary()}"
        )
    return found


def _check_out(out: Path, file: Path, overwrite: bool) -> None:
    if out.is_file() and file.is_file() and out.samefile(file):
        raise TfvisError("--out would replace the file that is being read. Give another name.")
    check_destination(out, overwrite)


def _table_kind(out: Path | None, file: Path, overwrite: bool) -> str:
    """The format to write, once it is known that `out` may be written."""
    from tfvis.tables import MEDIA_TYPES

    if out is None:
        return "csv"
    _check_out(out, file, overwrite)
    kind = out.suffix.lower().removeprefix(".") or ("csv" if is_stream(out) else "")
    if kind not in MEDIA_TYPES:
        raise TfvisError(f"End the name {out} with a format: .{', .'.join(MEDIA_TYPES)}.")
    return kind


def _write(content: bytes, out: Path | None, overwrite: bool) -> None:
    """With no file to write, it prints CSV, which a pipe gets unchanged."""
    if out:
        write_file(out, content, overwrite)
    elif sys.stdout.isatty():
        echo(content.decode("utf-8-sig").removesuffix("\n"))
    else:
        click.echo(content.decode("utf-8-sig"), nl=False, color=True)
