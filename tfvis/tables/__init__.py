"""Users' files in and out. Imports no torch."""

from tfvis.tables import label_mapping
from tfvis.tables.columns import Columns, find_columns
from tfvis.tables.opening import read_table
from tfvis.tables.own import OwnTexts, tokens_or_problem
from tfvis.tables.table import DELIMITERS, MAX_BYTES, MAX_ROWS, ReadOptions, Table
from tfvis.tables.writing import MEDIA_TYPES, format_of, table_bytes, to_csv, whole_table

__all__ = [
    "DELIMITERS",
    "MAX_BYTES",
    "MAX_ROWS",
    "MEDIA_TYPES",
    "Columns",
    "OwnTexts",
    "ReadOptions",
    "Table",
    "find_columns",
    "format_of",
    "label_mapping",
    "read_table",
    "table_bytes",
    "to_csv",
    "tokens_or_problem",
    "whole_table",
]
