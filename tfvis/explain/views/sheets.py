"""Reasons as text and numbers only, for a spreadsheet."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from tfvis.explain.views.filter_view import describe_switches
from tfvis.explain.views.lines import excerpt

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace


def reasons_sheet(trace: Trace, reasons: pd.DataFrame) -> pd.DataFrame:
    """A table like `trace.reasons()`, with all that its rows are about.

    The effects count towards `side` and against `rival`, and add up to `total`.
    """
    spelled = [", ".join(f"{layer} {index}" for layer, index in row) for row in reasons["filters"]]
    return reasons.drop(columns="tokens").assign(
        filters=spelled,
        total=trace.margin,
        side=trace.side,
        rival=trace.rival,
        label=trace.labels[trace.predicted],
        probability=float(trace.chances.max()),
        model=trace.name,
        switches=describe_switches(trace),
        text=excerpt(trace.typed.text, 1_000),
    )
