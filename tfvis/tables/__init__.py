"""Users' files in and out. Imports no torch."""

from tfvis.tables.bounded import MAX_BYTES as MAX_BYTES
from tfvis.tables.bounded import MAX_ROWS as MAX_ROWS
from tfvis.tables.labels import numbers_of as numbers_of
from tfvis.tables.reading import read_table as read_table
from tfvis.tables.rows import Rows as Rows
from tfvis.tables.rows import tokens_or_problem as tokens_or_problem
from tfvis.tables.table import MEDIA_TYPES as MEDIA_TYPES
from tfvis.tables.table import ReadOptions as ReadOptions
from tfvis.tables.table import Table as Table
from tfvis.tables.table import table_bytes as table_bytes
