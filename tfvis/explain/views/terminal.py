"""One text's answer, reasons and filter, as plain text for a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfvis.explain.views.filter_view import FilterView
from tfvis.explain.views.filters import capture_table
from tfvis.explain.views.lines import filter_line

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace


def printout(trace: Trace, view: FilterView) -> str:
    chances = sorted(zip(trace.chances, trace.labels, strict=True), reverse=True)
    answer = ", ".join(f"{label} {chance:.1%}" for chance, label in chances)
    return "\n\n".join([answer, _reasons(trace), _filter(trace, view), _words(trace)])


def _reasons(trace: Trace) -> str:
    account = trace.account()
    lines = [f"Why, in log-odds of {account.side} over {account.rival}:"]
    for pattern, _, effect, towards, skip in account.rows.iloc[:, :5].itertuples(index=False):
        note = ", a skip capture" if skip else ""
        lines.append(f"{effect:+8.2f}  {pattern} ({towards}{note})")
    lines.append(f"{account.margin:+8.2f}  together")
    if account.doubt:
        lines.append(account.doubt)
    return "\n".join(lines)


def _filter(trace: Trace, view: FilterView) -> str:
    taps = view.taps[["tap", "kind", "base", "offset", "location", "score", "reads"]]
    lines = [filter_line(trace, view), taps.to_string(index=False, float_format="{:z.2f}".format)]
    if view.activation > 0:
        lines.append(f"The scores and the bias, {view.bias:.2f}, make {view.activation:.2f}.")
    return "\n".join(lines)


def _words(trace: Trace) -> str:
    found = capture_table(trace).drop_duplicates(["first", "second"])
    listed = [f"{row.pattern} (filter {row.filter})" for row in found.itertuples()]
    lines = [f"Skip captures: {', '.join(listed) or 'none'}"]
    words = zip(trace.typed.words, trace.known, strict=True)
    if unknown := dict.fromkeys(word for word, known in words if not known):
        lines.append(f"Unknown words: {', '.join(unknown)}")
    return "\n".join(lines)
