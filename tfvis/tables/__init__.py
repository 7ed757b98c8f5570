"""Users' files in and out. Imports no torch."""

from tfvis.tables.bounded import MAX_BYTES, MAX_ROWS
from tfvis.tables.labels import numbers_of
from tfvis.tables.reading import read_table
from tfvis.tables.rows import Rows, tokens_or_problem
from tfvis.tables.table import (
    DELIMITERS,
    MEDIA_TYPES,
    ReadOptions,
    Table,
    format_of,
    table_bytes,
    to_csv,
)

__all__ = [
    "DELIMITERS",
    "MAX_BYTES",
    "MAX_ROWS",
    "MEDIA_TYPES",
    "ReadOptions",
    "Rows",
    "Table",
    "format_of",
    "numbers_of",
    "read_table",
    "table_bytes",
    "to_csv",
    "tokens_or_problem",
]
