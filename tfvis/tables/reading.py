"""Everything that a user can say about how a file is read. Whatever is None is found out."""

from pydantic import BaseModel

DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "none": "\0"}


class Reading(BaseModel, frozen=True, extra="forbid"):
    encoding: str | None = None
    delimiter: str | None = None  # a key of DELIMITERS
    quotes: bool | None = None  # whether quotation marks enclose cells
    sheet: str | None = None
    header: bool | None = None
    header_row: int | None = None  # rows count from 1, as in a spreadsheet
    first_row: int | None = None
    text_columns: tuple[str, ...] = ()
    label_column: str | None = None  # "" for no labels
    keep_minus_one: bool = False  # beside 0 and 1, -1 otherwise means "no label"
    label_map: tuple[tuple[str, str], ...] = ()  # a label or a range such as "..2", and its class
