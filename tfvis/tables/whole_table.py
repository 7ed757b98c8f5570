"""Gives a user's table back as xlsx, exactly as it came, with our columns beside it."""

import io
from typing import Any

import pandas as pd
import xlsxwriter

from tfvis.tables.table import Grid

_MOST_CHARACTERS = 32_767  # in a cell of Excel
_EXACT_INTEGERS = 10**15
_OPTIONS = {
    "constant_memory": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
    "nan_inf_to_errors": True,
}


def whole_table(source: Grid, ours: pd.DataFrame) -> bytes:
    """`source` is the header and then a row for each row of `ours`."""
    cut = [any(len(str(cell)) > _MOST_CHARACTERS for cell in row) for row in source[1:]]
    if any(cut):
        note = f"A cell was cut to Excel's limit of {_MOST_CHARACTERS:,} characters."
        ours = ours.assign(note=[note if is_cut else "" for is_cut in cut])
    prefix, taken = "tfvis_", {str(name).strip().casefold() for name in source[0]}
    while any(f"{prefix}{name}".casefold() in taken for name in ours):
        prefix += "new_"
    added = [ours.add_prefix(prefix).columns, *ours.to_numpy(object)]
    width, content = max(map(len, source)), io.BytesIO()
    with xlsxwriter.Workbook(content, _OPTIONS) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for row, (theirs, beside) in enumerate(zip(source, added, strict=True)):
            for column, value in [*enumerate(theirs), *enumerate(beside, width)]:
                _write(sheet, row, column, value)
    return content.getvalue()


def _write(sheet: Any, row: int, column: int, value: Any) -> None:
    """Text is always stored as text, so that none becomes a formula, a link or a number."""
    if pd.isna(value) or value == "":
        return
    if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take it for ready-made XML, unless it comes in pieces.
        sheet.write_rich_string(row, column, "<", "r", value[2 : _MOST_CHARACTERS - 2])
    elif isinstance(value, str) or (isinstance(value, int) and abs(value) > _EXACT_INTEGERS):
        sheet.write_string(row, column, str(value))
    else:
        sheet.write(row, column, value)
