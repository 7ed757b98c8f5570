"""What several commands share: their options, and reading and writing a table."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.errors import TfvisError
from tfvis.files import check_destination, is_stream, write_file

if TYPE_CHECKING:
    import pandas as pd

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


@contextmanager
def progress_bar(rows: int) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with the share that is done. Only a terminal shows the bar."""
    from tqdm import tqdm

    with tqdm(total=rows, unit=" rows", delay=2, leave=False, disable=None) as bar:
        yield lambda done: bar.update(done * rows - bar.n)


def read_rows(path: Path, **given: Any) -> "Rows":
    """With labels renamed as --map says. Print its `summary()` once the command can go ahead."""
    rows = read_unmapped(path, **given)
    return rows.renamed(rows.meanings(given["pairs"]))


def read_unmapped(path: Path, **given: Any) -> "Rows":
    from tfvis.tables import MAX_BYTES, ReadOptions, Rows, read_table

    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TfvisError(f"Cannot read {str(path)!r}: {error.strerror}.") from error
    reading = ReadOptions(**{field.name: given[field.name] for field in fields(ReadOptions)})
    found = read_table(content, path.name, reading)
    return Rows.of(found, given["text_column"], given["label_column"])


def paired(rows: "Rows", labels: tuple[str, ...], pairs: tuple[str, ...]) -> dict[str, str]:
    """The model's label for each of the file's that counts, by --map or else by a guess."""
    meanings, models = rows.meanings(pairs), ", ".join(labels)
    found = rows.paired(labels, meanings)
    if any(meaning and name not in found for name, meaning in meanings.items()):
        raise TfvisError(f"--map must end in one of the model's labels: {models}.")
    if not found:
        raise TfvisError(
            f"The labels in {rows.label_column!r} are not known to be the model's ({models}). "
            f"{rows.pairing_in_words({})} Pair them with --map, as in --map 4..={labels[-1]} for a "
            "range; or choose another --label-column; or make a model with tfvis train. "
            + rows.summary()
        )
    return found


def check_out(out: Path, file: Path, overwrite: bool) -> None:
    if out.is_file() and file.is_file() and out.samefile(file):
        raise TfvisError("--out would replace the file that is being read. Give another name.")
    check_destination(out, overwrite)


def table_kind(out: Path) -> str:
    from tfvis.tables import format_of

    return "csv" if is_stream(out) and not out.suffix else format_of(out)


def write_table(frame: "pd.DataFrame", out: Path | None, overwrite: bool) -> None:
    """With no file to write, it prints CSV, which a pipe gets unchanged."""
    from tfvis.tables import table_bytes, to_csv

    if out:
        write_file(out, table_bytes(frame, table_kind(out)), overwrite)
    elif sys.stdout.isatty():
        echo(to_csv(frame).removesuffix("\n"))
    else:
        click.echo(to_csv(frame), nl=False, color=True)


def echo(text: str, err: bool = False) -> None:
    """Prints what may quote a user's file, with a terminal's codes as text."""
    click.echo(_CONTROL.sub(lambda code: repr(code[0])[1:-1], text), err=err)
