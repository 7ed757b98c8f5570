"""A user's table, what the user can say about how to read it, and how large it may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tfvis.errors import TfvisError

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 100 * 2**20, 200_000, 1000, 20_000_000
Grid = Sequence[Sequence[object]]
TOP_ROWS = 12  # where the header is looked for
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "none": "\0"}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is found out. Rows count from 1, as in a spreadsheet."""

    encoding: str | None = None
    delimiter: str | None = None  # a key of DELIMITERS
    quotes: bool | None = None
    sheet: str | None = None
    header: bool | None = None
    header_row: int | None = None
    first_row: int | None = None


class Note(NamedTuple):
    words: str  # one fact about how a file was read
    flag: str = ""  # the flag that changes it


@dataclass(frozen=True)
class Table:
    rows: "pd.DataFrame"  # trimmed strings, under unique names
    problems: "pd.Series"  # why each row cannot be used, or ""
    source: Grid = ()  # the header and the same rows, exactly as they came
    notes: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise TfvisError(f"The file has more than {MAX_ROWS:,} rows. Split it.")
    if columns > MAX_COLUMNS:
        raise TfvisError(f"The file has more than {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise TfvisError(f"The file has more than {MAX_CELLS:,} cells. Remove unused columns.")


def listed(names: list[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:20])
    return shown if len(names) <= 20 else f"{shown} and {len(names) - 20} more"
