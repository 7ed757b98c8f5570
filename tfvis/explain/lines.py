"""A trace in words: what a filter does, what is switched off, a caption, and `tfvis inspect`."""

from typing import TYPE_CHECKING

import numpy as np

from tfvis.explain.firings import effects_by_firing
from tfvis.pictures import FilterView

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

_QUOTED = 200  # characters of the text, in a caption
NO_EFFECT = 0.05  # in log-odds; anything less would be written as 0.0


def filter_line(trace: "Trace", view: FilterView) -> str:
    """Plain text: what the firing reads and gives, and any picked word that holds it back."""
    name = f"Filter {view.filter}"
    if view.is_off:
        return f"{name} is turned off, so it adds nothing to the answer."
    if view.activation <= 0:
        line = f"{name} does not fire {'on this text' if view.at_peak else 'here'}."
    else:
        found = f"reads “{view.pattern}”" if view.read else "fires on no word in particular"
        line = f"{name} {found}{_part(trace, view) if trace.labels else ''}."
    taps = view.taps[view.taps["score"] < -NO_EFFECT]
    against = {round(place) for places in taps["places"] for place in places}
    if held := sorted(against.intersection(view.picked) - set(view.read)):
        line += f" A tap on “{trace.typed.spell(held)}” scores against it."
    return line


def _part(trace: "Trace", view: FilterView) -> str:
    """It gives the figure of the reason that holds the firing too, so it agrees with the bars."""
    conv, place = trace.layer(view.layer), (view.layer, view.filter, view.position)
    output = conv.positions.searchsorted(view.position)
    effect = float(effects_by_firing(trace.record)[view.layer][0, output, view.filter])
    if not effect and not view.at_peak:
        return " here, but pooling keeps only a stronger firing"
    if abs(effect) < NO_EFFECT:
        return ". It barely affects the answer"
    holders = (each for each in trace.ledger if place in [firing[1:4] for firing in each.firings])
    if (reason := next(holders, None)) is None:
        return f". It passes {abs(effect):.1f} towards {trace.favoured(effect)} to the next layer"
    own, whole = f"{abs(effect):.1f}", f"{abs(reason.effect):.1f}"
    spelled, towards = trace.typed.spell(reason.tokens), f"towards {trace.labels[reason.towards]}"
    whose = f" for “{spelled}”" if spelled and spelled != view.pattern else ""
    gap = " across a gap" if reason.skip and not whose else ""
    if own == whole and effect * reason.effect > 0:
        return f"{gap}. It gives {own} {towards}{whose}"
    if 0 < effect / (reason.effect or np.inf) < 1:
        return f"{gap}. It gives {own} of the {whole} {towards}{whose}"
    gives = f"It gives {own} towards {trace.favoured(effect)}"
    return f"{gap}. {gives}, which other filters bring to {whole} {towards}{whose}"


def switches_line(trace: "Trace") -> str:
    """What is switched off, and the answer when nothing is. Empty if nothing is."""
    otherwise = _otherwise(trace)
    return otherwise and f"This is with {trace.switches}.{otherwise}"


def caption_of(trace: "Trace") -> list[str]:
    """The text, the model, its switches, its answer and, if it is a choice, the class compared."""
    line = f"{trace.name}, with {trace.switches}: {trace.answer}.{_otherwise(trace)}"
    if len(trace.labels) > 2 and trace.band is None:
        line += f" It is compared with {trace.rival}."
    text = trace.typed.text
    return [f"“{text[:_QUOTED]}{'…' if len(text) > _QUOTED else ''}”", line]


def _otherwise(trace: "Trace") -> str:
    ordinary = trace.changed(offsets="all", mute=frozenset())
    return "" if ordinary is trace else f" Otherwise it says {ordinary.answer}."


def printout(trace: "Trace", view: FilterView) -> str:
    """The answer, its reasons, one filter's taps and the skip captures, for a terminal."""
    chances = trace.probabilities.sort_values(ascending=False).items()
    answer = [", ".join(f"{label} {chance:.1%}" for label, chance in chances), switches_line(trace)]
    taps = view.taps[["tap", "kind", "base", "offset", "location", "score", "reads"]].to_string(
        index=False, float_format="{:z.2f}".format, formatters={"score": "{:z.1f}".format}
    )
    firing = [filter_line(trace, view), taps, f"Its activation: {view.sum}."]
    parts = (answer, _reasons(trace), firing, _words(trace))
    return "\n\n".join("\n".join(filter(None, lines)) for lines in parts)


def _reasons(trace: "Trace") -> list[str]:
    account = trace.account()
    digits = max(2, account.digits)
    *effects, total = account.figures(digits)
    lines = [f"Why, in log-odds of {account.side} over {account.rival}:"]
    for effect, row in zip(effects, account.rows.itertuples(), strict=True):
        note = ", a skip capture" if row.skip else ""
        lines.append(f"{effect:+z8.{digits}f}  {row.pattern} ({row.towards}{note})")
    lines.append(f"{total:+z8.{digits}f}  together")
    if (band := account.band) is not None:
        lines.append(f"The neutral band runs from -{band:.{digits}f} to +{band:.{digits}f}.")
    return [*lines, account.doubt]


def _words(trace: "Trace") -> list[str]:
    typed, captures = trace.typed, [reason.tokens for reason in trace.ledger if reason.skip]
    lines = [f"Skip captures: {', '.join(map(typed.spell, captures)) or 'none'}"]
    lines += [f"  {trace.pair(first, second).verdict}" for first, second in captures]
    words = list(zip(typed.words, typed.located, trace.known, strict=True))
    corrected = (f"{word} read as {each.correction}" for word, each, _ in words if each.correction)
    unknown = (word for word, _, known in words if not known)
    for title, found in (("Corrected", corrected), ("Unknown words", unknown)):
        if listed := ", ".join(dict.fromkeys(found)):
            lines.append(f"{title}: {listed}")
    return lines
