"""Figure 5's line: what a filter read, and what part it plays in the answer."""

from tfvis.explain.ledger import Reason
from tfvis.explain.reading import Reading
from tfvis.explain.views.filter_view import FilterView, describe_switches

NO_EFFECT = 0.05  # in log-odds; anything less would be written as 0.0


def filter_line(reading: Reading, view: FilterView) -> str:
    """Plain text."""
    name = f"Filter {view.filter}"
    if (view.layer, view.filter) in reading.change.mute:
        return f"{name} is turned off, so it adds nothing to the answer."
    if view.activation <= 0:
        where = "on this text" if view.at_peak else "here"
        return f"{name} is silent {where}: its taps' scores and its bias add up to zero or less."
    found = f"read “{view.pattern}”" if view.pattern else "fired on no word in particular"
    if view.at_peak:
        return f"{name} {found}. It {_part(reading, view)}."
    return f"{name} {found} here. Over the whole text, it {_part(reading, view)}."


def switches_line(reading: Reading) -> str:
    """What is switched off, and the answer when nothing is. Empty if nothing is."""
    ordinary = reading.changed(offsets="all", mute=frozenset())
    if ordinary is reading:
        return ""
    return f"This is with {describe_switches(reading)}. Otherwise it says {ordinary.answer}."


def _part(reading: Reading, view: FilterView) -> str:
    effect = float(reading.filter_effects[view.layer][view.filter])
    if abs(effect) < NO_EFFECT:
        return "barely affects the answer"
    part = f"gives {abs(effect):.1f} towards {reading.favoured(effect)}"
    if reading.layer(view.layer).gradient is None:
        part += " through the next layer's filters"
    if effect * reading.margin < 0:
        return f"{part}, but is outvoted"
    reason = _only_reason(reading, view)
    if reason is None or not reason.tokens or reason.effect * effect <= 0:
        return part
    spelled = reading.typed.spell(reason.tokens)
    whole = "that reason" if spelled == view.pattern else f"the reason “{spelled}”"
    if abs(reason.effect - effect) < NO_EFFECT:
        return f"{part}, which is all of {whole}"
    return f"{part}; with other filters, {whole} comes to {abs(reason.effect):.1f}"


def _only_reason(reading: Reading, view: FilterView) -> Reason | None:
    """The reason that holds all of the filter's firings, if one does."""
    holding = [
        reason
        for reason in reading.reasons
        if any((each.layer, each.filter) == (view.layer, view.filter) for each in reason.firings)
    ]
    return holding[0] if len(holding) == 1 else None
