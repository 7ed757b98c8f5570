"""Options that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.errors import TfvisError

if TYPE_CHECKING:
    from tfvis.tables import OwnTexts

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
    click.option("--sheet", help="The name of a workbook's sheet."),
    click.option("--encoding", help="Such as utf-8, cp1252 or mac-roman."),
    click.option("--delimiter", type=click.Choice(_DELIMITERS), help="What separates cells."),
    click.option("--quotes/--no-quotes", default=None, help="Whether quotes enclose cells."),
)


def table(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `read_texts`."""
    for option in reversed(_TABLE_OPTIONS):
        command = option(command)
    return command


@contextmanager
def progress_bar(rows: int) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with the share that is done. Only a terminal shows the bar."""
    from tqdm import tqdm

    with tqdm(total=rows, unit=" rows", delay=2, leave=False, disable=None) as bar:
        yield lambda done: bar.update(done * rows - bar.n)


def read_texts(path: Path, **given: Any) -> "OwnTexts":
    """With labels renamed as --map says. Print its `summary()` once the command can go ahead."""
    from tfvis.tables import label_mapping

    own = read_unmapped(path, **given)
    if given["pairs"]:
        own.required_labels()
    meanings = label_mapping.written_mapping(label_mapping.labels_of(own), given["pairs"])
    return label_mapping.renamed(own, meanings)


def read_unmapped(path: Path, **given: Any) -> "OwnTexts":
    from tfvis.tables import MAX_BYTES, OwnTexts, ReadOptions, find_columns, read_table

    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TfvisError(f"Cannot read {str(path)!r}: {error.strerror}.") from error
    reading = ReadOptions(**{field.name: given[field.name] for field in fields(ReadOptions)})
    found = read_table(content, path.name, reading)
    columns = find_columns(found, given["text_column"], given["label_column"])
    return OwnTexts.of(found, columns)


def label_pairs(
    own: "OwnTexts", labels: tuple[str, ...], pairs: tuple[str, ...], named_column: str | None
) -> dict[str, str]:
    """The model's label for each of the file's that counts, by --map or else by a guess."""
    from tfvis.tables import label_mapping

    found, column = label_mapping.labels_of(own), own.chosen.label or ""
    theirs, models = label_mapping.briefly(found), ", ".join(labels)
    by_number = bool(named_column or pairs) or label_mapping.may_be_sentiment(column)
    written = label_mapping.written_mapping(found, pairs)
    kept = [name for name in found if written.get(name) != ""]  # Without -1, 0 is negative.
    mapping = label_mapping.guess_mapping(kept, labels, by_number)
    mapping = mapping or label_mapping.guess_mapping(found, labels, by_number)
    by_name = label_mapping.guess_mapping([*written.values()], labels, False) | {"": ""}
    for name, meaning in written.items():
        if meaning not in by_name:
            raise TfvisError(f"--map must end in one of the model's labels: {models}.")
        mapping[name] = by_name[meaning]
    if not any(mapping.values()):
        raise TfvisError(
            f"The labels in {column!r} ({theirs}) are not known to be the model's "
            f"({models}). Pair them with --map, as in --map 4..={labels[-1]} for a "
            "range; or choose another --label-column; or make a model with tfvis train. "
            + own.summary()
        )
    return {name: label for name, label in mapping.items() if label}
