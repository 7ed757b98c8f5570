"""A trace in words: what a filter read and does, what is switched off, and a file's caption."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfvis.explain.ledger import Reason
from tfvis.explain.views.filter_view import describe_switches
from tfvis.explain.views.network import effects_by_firing
from tfvis.pictures import FilterView

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

_QUOTED = 200  # characters of the text, in a caption
NO_EFFECT = 0.05  # in log-odds; anything less would be written as 0.0


def filter_line(trace: Trace, view: FilterView) -> str:
    """Plain text: what the firing reads and gives, and any picked word that holds it back."""
    taps = view.taps[view.taps["score"] < -NO_EFFECT]
    against = {round(place) for places in taps["places"] for place in places}
    if view.is_off or not (held := sorted(against.intersection(view.picked) - set(view.read))):
        return _firing_line(trace, view)
    return f"{_firing_line(trace, view)} A tap on “{trace.typed.spell(held)}” scores against it."


def switches_line(trace: Trace) -> str:
    """What is switched off, and the answer when nothing is. Empty if nothing is."""
    ordinary = _ordinary(trace)
    if ordinary is trace:
        return ""
    return f"This is with {describe_switches(trace)}. Otherwise it says {ordinary.answer}."


def caption_of(trace: Trace) -> list[str]:
    """The text, the model, its switches, its answer and, if it is a choice, the class compared."""
    line = f"{trace.name}, with {describe_switches(trace)}: {trace.answer}."
    if (ordinary := _ordinary(trace)) is not trace:
        line += f" Otherwise it says {ordinary.answer}."
    if len(trace.labels) > 2 and trace.band is None:
        line += f" It is compared with {trace.rival}."
    text = trace.typed.text
    return [f"“{text[:_QUOTED]}{'…' if len(text) > _QUOTED else ''}”", line]


def _firing_line(trace: Trace, view: FilterView) -> str:
    """It speaks of the reason that holds the firing, so it agrees with the bars."""
    name = f"Filter {view.filter}"
    if view.is_off:
        return f"{name} is turned off, so it adds nothing to the answer."
    if view.activation <= 0:
        return f"{name} does not fire {'on this text' if view.at_peak else 'here'}."
    for reason in trace.ledger if trace.labels else ():
        for firing in reason.firings:
            if firing[1:4] == (view.layer, view.filter, view.position):
                found = _found(trace, view, firing.tokens, reason)
                return f"{name} {found}. {_part(trace, view, firing.effect, reason)}."
    found = _found(trace, view, view.read, None)
    if not trace.labels:
        return f"{name} {found}."
    if trace.layer(view.layer).gradient is not None:
        return f"{name} {found} here, but pooling keeps only a stronger firing."
    output = trace.layer(view.layer).positions.searchsorted(view.position)
    effect = float(effects_by_firing(trace.record)[view.layer][output, view.filter])
    if abs(effect) < NO_EFFECT:
        return f"{name} {found}. It barely affects the answer."
    passes = f"It passes {abs(effect):.1f} towards {trace.favoured(effect)} to the next layer"
    sharing = (reason for reason in trace.shown_reasons if set(view.read) & set(reason.tokens))
    if sum(reason.effect for reason in sharing) * effect < 0:
        passes += ", where other filters outweigh it"
    return f"{name} {found}. {passes}."


def _ordinary(trace: Trace) -> Trace:
    return trace.changed(offsets="all", mute=frozenset())


def _found(trace: Trace, view: FilterView, named: tuple[int, ...], reason: Reason | None) -> str:
    """Of words that stand apart, the ledger names both only if the answer needs both."""
    if not named:
        return "fires on no word in particular"
    found = f"reads “{trace.typed.spell(named)}”"
    if reason is not None and reason.skip and reason.tokens == named:
        return f"{found} across a gap"
    if reached := set(view.read).difference(trace.typed.with_verbs(named)):
        return f"{found}, and reaches “{trace.typed.spell(sorted(reached))}”"
    return found


def _part(trace: Trace, view: FilterView, effect: float, reason: Reason) -> str:
    if abs(effect) < NO_EFFECT:
        return "It barely affects the answer"
    own, whole = f"{abs(effect):.1f}", f"{abs(reason.effect):.1f}"
    spelled = trace.typed.spell(reason.tokens)
    if not spelled or abs(reason.effect) < NO_EFFECT:
        cancelled = ", which other filters cancel" if spelled else ""
        return f"It gives {own} towards {trace.favoured(effect)}{cancelled}"
    towards = f"towards {trace.labels[reason.towards]}"
    if effect * reason.effect < 0:
        return (
            f"It holds “{spelled}” back by {own}, but other filters bring it to {whole} {towards}"
        )
    whose = "" if spelled == view.pattern else f" for “{spelled}”"
    if own == whole:
        return f"It gives {own} {towards}{whose}"
    if abs(effect) < abs(reason.effect):
        return f"It gives {own} of the {whole} {towards}{whose}"
    return f"It gives {own} {towards}{whose}, which other filters cut to {whole}"
