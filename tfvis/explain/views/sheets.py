"""Reasons as text and numbers only, for a page or a spreadsheet."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from tfvis.explain.account import Account
    from tfvis.explain.trace import Trace


def listed_reasons(trace: Trace) -> pd.DataFrame:
    table = trace.reasons().drop(columns="tokens")
    spelled = [", ".join(f"{layer} {index}" for layer, index in row) for row in table["filters"]]
    return table.assign(filters=spelled)


def account_table(account: Account) -> pd.DataFrame:
    """What a picture of the account shows."""
    rows = account.rows.drop(columns=["tokens", "filters"])
    return rows.assign(label=account.label, probability=account.probability)
