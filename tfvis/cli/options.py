"""What several commands share: their options, reading a table, and printing its words."""

import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.tables import Rows

PATH = click.Path(path_type=Path)
offsets = click.option(
    "--offsets",
    type=click.Choice(["all", "static", "dynamic", "none"]),
    default="all",
    help="Which offsets stay on.",
)
overwrite = click.option("--overwrite", is_flag=True, help="Replace a file that is already there.")
data_dir = click.option("--data-dir", type=PATH, help="Datasets' folder (default: $TFVIS_DATA).")

_DELIMITERS = ["tab", "semicolon", "bar", "comma", "none"]  # so that --help imports no pandas
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")
_ROW = click.IntRange(1)
_TABLE_OPTIONS = (
    click.option("--text-column", multiple=True, help="The column of text; repeat to join."),
    click.option("--label-column", help="The column of labels, or '' for none."),
    click.option(
        "--map",
        "pairs",
        multiple=True,
        metavar="LABEL=MEANING",
        help="What a label or a range of ratings means, such as 5=positive or ..2=negative. "
        "With no meaning, it is left out. May be repeated.",
    ),
    click.option("--header/--no-header", default=None, help="Whether the file has a header."),
    click.option("--header-row", type=_ROW, help="The header's row, counted from 1."),
    click.option("--first-row", type=_ROW, help="The row of the first text, counted from 1."),
    click.option("--sheet", help="A workbook's sheet, a file in a zip, or a list in JSON."),
    click.option("--encoding", help="Such as utf-8, cp1252 or mac-roman."),
    click.option("--delimiter", type=click.Choice(_DELIMITERS), help="What separates cells."),
    click.option("--quotes/--no-quotes", default=None, help="Whether quotes enclose cells."),
)


def table(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `read_rows`."""
    for option in reversed(_TABLE_OPTIONS):
        command = option(command)
    return command


def read_rows(path: Path, given: dict[str, Any], renamed: bool = True) -> "Rows":
    """`renamed` applies --map. Print the `summary()` once the command can go ahead."""
    from tfvis.tables import MAX_BYTES, ReadOptions, Rows, read_table

    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TfvisError(f"Cannot read {str(path)!r}: {error.strerror}.") from error
    reading = ReadOptions(**{field.name: given[field.name] for field in fields(ReadOptions)})
    found = read_table(content, path.name, reading)
    rows = Rows.of(found, given["text_column"], given["label_column"])
    return rows.renamed(rows.meanings(given["pairs"])) if renamed else rows


def echo(text: str, err: bool = False) -> None:
    """Prints what may quote a user's file, with a terminal's codes as text."""
    click.echo(_CONTROL.sub(lambda code: repr(code[0])[1:-1], text), err=err)
