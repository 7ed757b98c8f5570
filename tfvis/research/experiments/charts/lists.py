"""The paper's claims with their verdicts, and the tables behind them, as HTML."""

from collections.abc import Mapping
from html import escape

import pandas as pd

from tfvis.charts.palette import GREY

_SIGNS = {"reproduced": "✓", "not reproduced here": "✗", "can't tell": "?"}


def verdict_list(claims: Mapping[str, tuple[str, str]]) -> str:
    """A line for each claim: its verdict, then the evidence, which wraps under it on a phone."""
    lines = (
        '<div style="display:flex;flex-wrap:wrap;align-items:baseline;gap:2px 12px">'
        f'<span style="background:{GREY}33;font-weight:600;text-align:center;'
        f'width:12.5em;padding:1px 0;border-radius:6px">'
        f'<span aria-hidden="true">{_SIGNS[verdict]} </span>{escape(verdict)}</span>'
        f'<span style="flex:1 1 20em"><b>{escape(claim)}.</b> <small>{escape(evidence)}</small>'
        "</span></div>"
        for claim, (verdict, evidence) in claims.items()
    )
    return f'<div style="display:grid;gap:8px">{"".join(lines)}</div>'


def scrolling_table(title: str, rows: pd.DataFrame) -> str:
    """A table that is wider than the screen scrolls inside its own box, by keyboard too."""

    def cell(tag: str, text: object) -> str:
        style = f"padding:4px 8px;text-align:left;border-bottom:1px solid {GREY}55"
        # A figure's parts stay together, so that only the paper's figure drops to a second line.
        shown = escape(str(text)).replace(" ±", "&nbsp;±").replace(" †", "&nbsp;†")
        return f'<{tag} style="{style}">{shown}</{tag}>'

    head = "".join(cell("th", name) for name in (rows.index.name, *rows))
    body = "".join(
        f"<tr>{cell('th', name)}{''.join(cell('td', value) for value in values)}</tr>"
        for name, *values in rows.itertuples()
    )
    return (
        f'<div role="region" aria-label="{escape(title)}" tabindex="0" style="overflow-x:auto">'
        '<table style="border-collapse:collapse;font-size:0.875rem;min-width:34em;width:100%">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
