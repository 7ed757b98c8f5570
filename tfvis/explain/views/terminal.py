"""One text's answer, reasons and filter, as plain text for a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfvis.explain.views.lines import filter_line, switches_line
from tfvis.pictures import FilterView

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace


def printout(trace: Trace, view: FilterView) -> str:
    chances = sorted(zip(trace.chances, trace.labels, strict=True), reverse=True)
    answer = ", ".join(f"{label} {chance:.1%}" for chance, label in chances)
    parts = ([answer, switches_line(trace)], _reasons(trace), _filter(trace, view), _words(trace))
    return "\n\n".join("\n".join(filter(None, lines)) for lines in parts)


def _reasons(trace: Trace) -> list[str]:
    """“The rest” takes the rounding, so the figures add up."""
    account = trace.account()
    digits = max(2, account.digits)
    effects = account.rows["effect"].round(digits).tolist()
    effects[len(account.reasons)] += round(account.margin, digits) - sum(effects)
    lines = [f"Why, in log-odds of {account.side} over {account.rival}:"]
    for effect, row in zip(effects, account.rows.itertuples(), strict=True):
        note = ", a skip capture" if row.skip else ""
        lines.append(f"{effect:+z8.{digits}f}  {row.pattern} ({row.towards}{note})")
    lines.append(f"{account.margin:+z8.{digits}f}  together")
    if account.band is not None:
        edge = f"{account.band:.{digits}f}"
        lines.append(f"The neutral band runs from -{edge} to +{edge}.")
    return [*lines, account.doubt]


def _filter(trace: Trace, view: FilterView) -> list[str]:
    taps = view.taps[["tap", "kind", "base", "offset", "location", "score", "reads"]]
    table = taps.to_string(
        index=False, float_format="{:z.2f}".format, formatters={"score": "{:z.1f}".format}
    )
    return [filter_line(trace, view), table, f"Its activation: {view.sum}."]


def _words(trace: Trace) -> list[str]:
    typed, captures = trace.typed, [reason for reason in trace.ledger if reason.skip]
    lines = [f"Skip captures: {', '.join(typed.spell(each.tokens) for each in captures) or 'none'}"]
    for capture in captures:
        first, second = capture.tokens
        lines.append(f"  {trace.pair(first, second).verdict}")
    words = list(zip(typed.words, typed.located, trace.known, strict=True))
    corrected = (
        f"{word} read as {token.correction}" for word, token, _ in words if token.correction
    )
    unknown = (word for word, _, known in words if not known)
    for title, found in (("Corrected", corrected), ("Unknown words", unknown)):
        if listed := ", ".join(dict.fromkeys(found)):
            lines.append(f"{title}: {listed}")
    return lines
