"""tfvis suspects and report"""

from pathlib import Path
from typing import Any

import click

from tfvis.cli import options
from tfvis.files import write_file


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--out", type=options.PATH, help="Write to a file, in the format that its name says.")
@options.overwrite
@options.table
def suspects(file: Path, out: Path | None, overwrite: bool, **table: Any) -> None:
    """Print FILE's rows as CSV, the most doubtful label first."""
    if out:
        options.check_out(out, file, overwrite)
        options.table_kind(out)
    rows = options.read_rows(file, **table)
    rows.required_labels()
    options.echo(rows.summary(), err=True)

    from tfvis.corpus import disputed, suspects_in, suspects_table

    with options.progress_bar(len(rows.texts)) as progress:
        found = suspects_in(rows, progress)
    click.echo(f"Another label is suggested for {len(disputed(found)):,} row(s).", err=True)
    options.write_table(suspects_table(rows, found), out, overwrite)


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
    options.check_out(out, file, overwrite)
    rows = options.read_unmapped(file, **table)

    from tfvis.corpus import Exploration, part_of
    from tfvis.model import load
    from tfvis.web.report import report_html

    first, second = load(model), load(versus) if versus else None
    has_labels = rows.labels is not None or table["pairs"]
    mapping = options.paired(rows, first.labels, table["pairs"]) if has_labels else {}
    options.echo(rows.summary(), err=True)
    with options.progress_bar(len(rows.texts)) as progress:
        found = Exploration.of(first, rows, part_of(progress, 0, 0.5)).relabelled(rows, mapping)
        html = report_html(found, second, file.name, part_of(progress, 0.5))
    write_file(out, html, overwrite)
    options.echo(f"Wrote {out}. It quotes the texts of {file.name}.", err=True)
