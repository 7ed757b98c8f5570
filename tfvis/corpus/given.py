"""Texts and labels that a program passes, read as a file's would be."""

from collections.abc import Iterable, Mapping, Set

import pandas as pd

from tfvis.arguments import checked_text
from tfvis.errors import TfvisError
from tfvis.tables import Rows


def given_rows(texts: Iterable[str], labels: Iterable[object] | None) -> tuple[Rows, pd.Index]:
    """Also gives the index for tables of results: a Series keeps its own."""
    text_cells = _cells("texts", texts)
    label_cells = None if labels is None else _cells("labels", labels)
    if label_cells is not None and len(label_cells) != len(text_cells):
        raise TfvisError(f"There are {len(text_cells):,} texts but {len(label_cells):,} labels.")
    if not text_cells:
        raise TfvisError("There are no texts.")
    indexes = [each.index for each in (texts, labels) if isinstance(each, pd.Series)]
    if indexes and not indexes[0].equals(indexes[-1]):
        raise TfvisError("The texts and the labels have different indexes. Align them first.")
    rows = Rows.from_lists(text_cells, label_cells)
    return rows, indexes[0] if indexes else rows.texts.index


def _cells(name: str, values: Iterable[object]) -> list[str]:
    """As a file would hold them: a missing value is an empty cell."""
    no_column = (str, bytes, Mapping, Set, pd.DataFrame)
    if isinstance(values, no_column) or not isinstance(values, Iterable):
        raise TfvisError(f"{name} must be a list or a Series, not {type(values).__name__}.")
    # An array's or a tensor's own elements would be spelled with their type.
    column = pd.Series(values.tolist() if hasattr(values, "tolist") else list(values), dtype=object)
    if not all(map(pd.api.types.is_scalar, column)):
        raise TfvisError(f"{name} must hold one value a row.")
    cells = enumerate(column.where(column.notna(), ""))
    return [checked_text(str(value), f"{name}[{number}]") for number, value in cells]
