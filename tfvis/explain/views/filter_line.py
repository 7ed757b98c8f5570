"""Figure 5's line: what a filter read, and what part it plays in the answer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfvis.explain.ledger import Reason
from tfvis.explain.views.filter_view import FilterView, describe_switches

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

NO_EFFECT = 0.05  # in log-odds; anything less would be written as 0.0


def filter_line(trace: Trace, view: FilterView) -> str:
    """Plain text."""
    name = f"Filter {view.filter}"
    if (view.layer, view.filter) in trace.change.mute:
        return f"{name} is turned off, so it adds nothing to the answer."
    if view.activation <= 0:
        where = "on this text" if view.at_peak else "here"
        return f"{name} is silent {where}: its taps' scores and its bias add up to zero or less."
    found = f"read “{view.pattern}”" if view.pattern else "fired on no word in particular"
    if view.at_peak:
        return f"{name} {found}. It {_part(trace, view)}."
    return f"{name} {found} here. Over the whole text, it {_part(trace, view)}."


def switches_line(trace: Trace) -> str:
    """What is switched off, and the answer when nothing is. Empty if nothing is."""
    ordinary = trace.changed(offsets="all", mute=frozenset())
    if ordinary is trace:
        return ""
    return f"This is with {describe_switches(trace)}. Otherwise it says {ordinary.answer}."


def _part(trace: Trace, view: FilterView) -> str:
    effect = float(trace.filter_effects[view.layer][view.filter])
    if abs(effect) < NO_EFFECT:
        return "barely affects the answer"
    part = f"gives {abs(effect):.1f} towards {trace.favoured(effect)}"
    if trace.layer(view.layer).gradient is None:
        part += " through the next layer's filters"
    if effect * trace.margin < 0:
        return f"{part}, but is outvoted"
    reason = _only_reason(trace, view)
    if reason is None or not reason.tokens or reason.effect * effect <= 0:
        return part
    spelled = trace.typed.spell(reason.tokens)
    whole = "that reason" if spelled == view.pattern else f"the reason “{spelled}”"
    if abs(reason.effect - effect) < NO_EFFECT:
        return f"{part}, which is all of {whole}"
    return f"{part}; with other filters, {whole} comes to {abs(reason.effect):.1f}"


def _only_reason(trace: Trace, view: FilterView) -> Reason | None:
    """The reason that holds all of the filter's firings, if one does."""
    holding = [
        reason
        for reason in trace.ledger
        if any((each.layer, each.filter) == (view.layer, view.filter) for each in reason.firings)
    ]
    return holding[0] if len(holding) == 1 else None
