"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.errors import TfvisError
from tfvis.tables.table import DELIMITERS, MAX_BYTES, ReadOptions

if TYPE_CHECKING:
    from tfvis.tables.own import OwnTexts

PATH = click.Path(path_type=Path)
offsets = click.option(
    "--offsets",
    type=click.Choice(["all", "static", "dynamic", "none"]),
    default="all",
    help="Which offsets stay on.",
)
data_dir = click.option("--data-dir", type=PATH, help="Datasets' folder (default: $TFVIS_DATA).")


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
    click.option("--keep-minus-one", is_flag=True, help="Read -1 beside 0 and 1 as a class."),
    click.option("--header/--no-header", default=None, help="Whether the file has a header."),
    click.option("--header-row", type=_ROW, help="The header's row, counted from 1."),
    click.option("--first-row", type=_ROW, help="The row of the first text, counted from 1."),
    click.option("--sheet", help="The name of a workbook's sheet."),
    click.option("--encoding", help="Such as utf-8, cp1252 or mac-roman."),
    click.option("--delimiter", type=click.Choice(list(DELIMITERS)), help="What separates cells."),
    click.option("--quotes/--no-quotes", default=None, help="Whether quotes enclose cells."),
)


def table(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `read_texts`."""
    for option in reversed(_TABLE_OPTIONS):
        command = option(command)
    return command


def read_texts(path: Path, **given: Any) -> "OwnTexts":
    """With labels renamed as --map says. Print its `summary()` once the command can go ahead."""
    from tfvis.tables.label_mapping import labels_of, renamed, written_mapping

    own = read_unmapped(path, **given)
    return renamed(own, written_mapping(labels_of(own), given["pairs"]))


def read_unmapped(path: Path, **given: Any) -> "OwnTexts":
    from tfvis.tables.columns import find_columns
    from tfvis.tables.label_mapping import names_minus_one
    from tfvis.tables.opening import read_table
    from tfvis.tables.own import OwnTexts

    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TfvisError(f"Cannot read {str(path)!r}: {error.strerror}.") from error
    reading = ReadOptions(**{field.name: given[field.name] for field in fields(ReadOptions)})
    found = read_table(content, path.name, reading)
    columns = find_columns(found, given["text_column"], given["label_column"])
    return OwnTexts.of(found, columns, given["keep_minus_one"] or names_minus_one(given["pairs"]))
