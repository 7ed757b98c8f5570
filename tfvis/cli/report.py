"""tfvis suspects and report"""

from pathlib import Path
from typing import Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import check_destination, is_stream, write_file


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--out", type=options.PATH, help="Write to a file, in the format that its name says.")
@options.overwrite
@options.table
def suspects(file: Path, out: Path | None, overwrite: bool, **table: Any) -> None:
    """Print FILE's rows as CSV, the most doubtful label first."""
    from tfvis.tables import format_of, table_bytes, to_csv

    if out:
        _check(out, file, overwrite)
        kind = "csv" if is_stream(out) and not out.suffix else format_of(out)
    own = options.read_texts(file, **table)
    own.required_labels()
    click.echo(own.summary(), err=True)

    from tfvis.corpus import disputed, suspects_in, suspects_table

    with options.progress_bar(len(own.texts)) as progress:
        found = suspects_in(own, progress)
    click.echo(f"Another label is suggested for {len(disputed(found)):,} row(s).", err=True)
    if out:
        write_file(out, table_bytes(suspects_table(own, found), kind), overwrite)
    else:
        click.echo(to_csv(suspects_table(own, found)), nl=False, color=True)


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, help="The HTML file to write.")
@click.option("--versus", metavar="MODEL", help="A second model to compare it with.")
@options.overwrite
@options.table
def report(
    model: str, file: Path, out: Path, versus: str | None, overwrite: bool, **table: Any
) -> None:
    """Write one HTML file on how MODEL does on FILE. It quotes FILE's texts."""
    _check(out, file, overwrite)
    own = options.read_unmapped(file, **table)

    from tfvis.corpus import Exploration, part_of
    from tfvis.model import load
    from tfvis.web.report import report_html

    first, second = load(model), load(versus) if versus else None
    mapping = {}
    if own.labels is not None or table["pairs"]:
        own.required_labels()
        mapping = options.label_pairs(own, first.labels, table["pairs"], table["label_column"])
    click.echo(own.summary(), err=True)
    with options.progress_bar(len(own.texts)) as progress:
        found = Exploration.of(first, own, mapping, part_of(progress, 0, 0.5))
        html = report_html(found, second, file.name, part_of(progress, 0.5))
    write_file(out, html, overwrite)
    click.echo(f"Wrote {out}. It quotes the texts of {file.name}.", err=True)


def _check(out: Path, file: Path, overwrite: bool) -> None:
    if out.is_file() and file.is_file() and out.samefile(file):
        raise TfvisError("--out would replace the file that is being read. Give another name.")
    check_destination(out, overwrite)
