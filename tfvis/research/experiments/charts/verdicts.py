"""The paper's claims with their verdicts, as HTML."""

from collections.abc import Mapping
from html import escape

from tfvis.charts.style import AMBER, BLUE, GREY

_COLOURS = {"reproduced": BLUE, "not reproduced here": AMBER, "can't tell": GREY}


def verdict_list(claims: Mapping[str, tuple[str, str]]) -> str:
    """A line for each claim: its verdict, then the evidence, which wraps under it on a phone."""
    lines = (
        '<div style="display:flex;flex-wrap:wrap;align-items:baseline;gap:2px 12px">'
        f'<span style="background:{_COLOURS[verdict]}55;font-weight:600;text-align:center;'
        f'width:11.5em;padding:1px 0;border-radius:6px">{escape(verdict)}</span>'
        f'<span style="flex:1 1 20em"><b>{escape(claim)}.</b> <small>{escape(evidence)}</small>'
        "</span></div>"
        for claim, (verdict, evidence) in claims.items()
    )
    return f'<div style="display:grid;gap:8px">{"".join(lines)}</div>'
