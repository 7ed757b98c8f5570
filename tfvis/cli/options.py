"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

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


def table(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `read_texts`."""
    for option in (
        click.option("--header/--no-header", default=None, help="Whether the file has a header."),
        click.option("--label-column", help="The column of labels."),
        click.option("--text-column", multiple=True, help="The column of text; repeat to join."),
    ):
        command = option(command)
    return command


def read_texts(path: Path, **options: Any) -> "OwnTexts":
    from tfvis.errors import TfvisError
    from tfvis.tables.columns import find_columns
    from tfvis.tables.opening import read_table_file
    from tfvis.tables.own import OwnTexts

    found = read_table_file(path, options["header"])
    try:
        columns = find_columns(found, options["text_column"], options["label_column"])
    except TfvisError as error:
        raise TfvisError(f"{error} See --text-column and --label-column.") from None
    for note in found.notes:
        click.echo(f"Note: {note}", err=True)
    return OwnTexts.of(found, columns)
