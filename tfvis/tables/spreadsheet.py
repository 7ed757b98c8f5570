"""Writes CSV and xlsx in which no text can run as a formula."""

import io
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
import xlsxwriter

MAX_CELL_CHARACTERS = 32_767  # Excel's limit
_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def to_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    cells = frame.astype(object).map(_cell)
    header = [_cell(name) for name in frame.columns]
    return cells.to_csv(index=False, header=header, lineterminator="\n")


def to_xlsx(rows: Iterable[Iterable[Any]]) -> bytes:
    content = io.BytesIO()
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(content, options | {"nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
                    # XlsxWriter would take it for ready-made XML, unless it comes in pieces.
                    sheet.write_rich_string(row, column, "<", "r", value[2:])
                elif isinstance(value, str) or (isinstance(value, int) and abs(value) > 10**15):
                    sheet.write_string(row, column, str(value))
                elif not pd.isna(value):
                    sheet.write(row, column, value)
    return content.getvalue()


def _cell(value: object) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if pd.api.types.is_float(value):
        return f"{value:.6f}"
    # The csv module leaves a bare CR unquoted, and what follows it would start a row.
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
