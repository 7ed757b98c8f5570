"""The few reasons that a view shows, as plain data for a chart."""

from typing import TYPE_CHECKING

import pandas as pd

from tfvis.explain import tables
from tfvis.explain.ledger import Reason
from tfvis.pictures import Account

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

THE_REST, BASELINE = "the rest", "baseline"
MOST_SHOWN = 4
SMALL_EFFECT, SMALL_SHARE = 0.15, 0.1  # in log-odds, and of the largest reason
BAND_SHARE = 0.25  # a reason under this share of a neutral band is small too
STANDS_OUT = 1.0  # log-odds: alone, such a reason would give 73%
TAKES_A_SIDE = 1.0  # log-odds, for each side's reasons together

UNKNOWN_WORDS = "The model has little to go on: it does not know most of these words."
NONE_STANDS_OUT = "The model has little to go on: no reason stands out."
NOTHING_FIRED = "Neutral, because no word speaks for either side."
TOO_WEAK = "Neutral, because the reasons are too weak to leave the neutral band."
THEY_CANCEL = "Neutral, because praise and blame cancel."


def reason_table(trace: "Trace", reasons: list[Reason], with_rest: bool = False) -> pd.DataFrame:
    """It ends in the baseline, which is what the margin would be if no filter fired."""
    rows = [tables.reason_row(reason, trace.typed, trace.labels) for reason in reasons]
    fired, listed = (sum(reason.effect for reason in each) for each in (trace.ledger, reasons))
    wordless = [(THE_REST, fired - listed)] * with_rest + [(BASELINE, trace.margin - fired)]
    for name, effect in wordless:
        rows.append((name, (), effect, trace.favoured(effect), False, (), float("nan"), ""))
    return tables.table_of(rows, tables.REASON_COLUMNS)


def account_of(trace: "Trace") -> Account:
    chances = tables.softmax(trace.record.logits)[0]
    label = int(chances.argmax()) if trace.change.label is None else trace.change.label
    return Account(
        model=trace.name,
        switches=trace.switches,
        labels=tuple(trace.labels),
        label=trace.labels[label],
        probability=float(chances[label]),
        side=trace.side,
        rival=trace.rival,
        margin=trace.margin,
        band=trace.band,
        doubt=_doubt(trace),
        typed=trace.typed,
        rows=reason_table(trace, trace.shown_reasons, with_rest=True),
    )


def few_that_matter(reasons: list[Reason], band: float | None) -> list[Reason]:
    """Those for the label, then those against it."""
    worded = [reason for reason in reasons if reason.tokens]
    lead = lead_reason(worded)
    if lead is None:
        return []
    smallest = max(SMALL_EFFECT, SMALL_SHARE * abs(worded[0].effect), BAND_SHARE * (band or 0))
    ranked = [lead, *(reason for reason in worded if reason is not lead)]
    shown = [reason for reason in ranked if abs(reason.effect) >= smallest][:MOST_SHOWN]
    return sorted(shown, key=lambda reason: (reason.effect < 0, -abs(reason.effect)))


def lead_reason(reasons: list[Reason]) -> Reason | None:
    """The one with words that does most for the label."""
    worded = (reason for reason in reasons if reason.tokens)
    return max(worded, key=lambda reason: reason.effect, default=None)


def _doubt(trace: "Trace") -> str:
    shown = trace.shown_reasons
    if tables.is_mostly_unknown(trace.tokens, trace.known):
        return UNKNOWN_WORDS
    if trace.band is not None and abs(trace.margin) < trace.band:
        praise = sum(reason.effect for reason in shown if reason.effect > 0)
        blame = -sum(reason.effect for reason in shown if reason.effect < 0)
        if min(praise, blame) >= TAKES_A_SIDE:
            return THEY_CANCEL
        return TOO_WEAK if shown else NOTHING_FIRED
    return NONE_STANDS_OUT if not shown or shown[0].effect < STANDS_OUT else ""
