"""One text's reasons: all of them as a table, and the few that a view shows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfvis.explain.captures import skip_captures
from tfvis.explain.feeding import feeding_of
from tfvis.explain.ledger import Firing, Reason
from tfvis.explain.naming import word_credit
from tfvis.explain.reading import Reading
from tfvis.explain.taps import Taps, read_taps
from tfvis.explain.typed import TypedText, is_gapped

BASELINE, NO_WORDS, THE_REST = "baseline", "padding and punctuation", "the rest"
MOST_SHOWN = 4
SMALL_EFFECT, SMALL_SHARE = 0.15, 0.1  # in log-odds, and of the largest reason
STANDS_OUT = 1.0  # log-odds: alone, such a reason would give 73%


@dataclass(frozen=True)
class Account:
    """An answer, as a few rows whose effects add up to its margin."""

    model: str
    labels: tuple[str, ...]
    label: str
    rival: str
    probability: float
    margin: float
    doubt: str  # why the model has little to go on, or ""
    typed: TypedText
    # pattern, tokens, effect, towards, skip. The reasons for the label come first, then those
    # against it, then the rest and the baseline.
    rows: pd.DataFrame
    reasons: list[Reason]  # behind the first rows


def reason_table(reading: Reading) -> pd.DataFrame:
    """Every reason and the baseline, the largest first."""
    rows = [
        (*_row(reading, reason), _filters_behind(reason))
        for reason in reading.reasons
        if reason.effect != 0
    ]
    rows.append((*_summary_row(reading, BASELINE, _baseline(reading)), ()))
    table = pd.DataFrame(
        rows, columns=["pattern", "tokens", "effect", "towards", "skip", "filters"]
    )
    return table.sort_values("effect", key=abs, ascending=False, kind="stable", ignore_index=True)


def listed_reasons(reading: Reading) -> pd.DataFrame:
    """`reason_table` as text and numbers only, for a page or a spreadsheet."""
    table = reason_table(reading).drop(columns="tokens")
    spelled = [", ".join(f"{layer} {index}" for layer, index in row) for row in table["filters"]]
    return table.assign(filters=spelled)


def account_of(reading: Reading) -> Account:
    shown = shown_reasons(reading)
    baseline = _baseline(reading)
    rest = reading.margin - baseline - sum(reason.effect for reason in shown)
    rows = [_row(reading, reason) for reason in shown]
    rows += [_summary_row(reading, THE_REST, rest), _summary_row(reading, BASELINE, baseline)]
    label, rival = reading.sides
    return Account(
        model=reading.name,
        labels=tuple(reading.labels),
        label=reading.labels[label],
        rival=reading.labels[rival],
        probability=float(reading.probabilities[label]),
        margin=reading.margin,
        doubt=_doubt(reading, shown),
        typed=reading.typed,
        rows=pd.DataFrame(rows, columns=["pattern", "tokens", "effect", "towards", "skip"]),
        reasons=shown,
    )


def account_table(account: Account) -> pd.DataFrame:
    """What a picture of the account shows, for a spreadsheet."""
    rows = account.rows.drop(columns="tokens")
    return rows.assign(label=account.label, probability=account.probability)


def shown_reasons(reading: Reading) -> list[Reason]:
    """The few that matter: those for the label, then those against it."""
    worded = [reason for reason in reading.reasons if reason.tokens]
    lead = lead_reason(worded)
    if lead is None:
        return []
    smallest = max(SMALL_EFFECT, SMALL_SHARE * abs(worded[0].effect))
    ranked = [lead, *(reason for reason in worded if reason is not lead)]
    shown = [reason for reason in ranked if abs(reason.effect) >= smallest][:MOST_SHOWN]
    return sorted(shown, key=lambda reason: (reason.effect < 0, -abs(reason.effect)))


def lead_reason(reasons: list[Reason]) -> Reason | None:
    """The one with words that does most for the label."""
    worded = (reason for reason in reasons if reason.tokens)
    return max(worded, key=lambda reason: reason.effect, default=None)


def readers_of(reading: Reading, reason: Reason) -> list[Firing]:
    """The firings that read the reason's words, each with its part of the effect, largest first.

    They are the reason's own firings, or else those of the first layer that feed them.
    """
    taps, effects = _reading_firings(reading, reason)
    words = reading.typed.with_verbs(reason.tokens)
    on_words = word_credit(reading.record, taps)[:, words].clip(min=0).sum(1)
    pull = effects * np.sign(reason.effect) * np.minimum(1, on_words / taps.activation)
    return [
        Firing(float(effects[i]), taps.layer, int(taps.filter[i]), int(taps.position[i]))
        for i in np.argsort(-pull, kind="stable")
        if pull[i] > 0
    ]


def _doubt(reading: Reading, shown: list[Reason]) -> str:
    known = np.array(reading.known)[reading.nameable[0]]
    if 2 * known.sum() < len(known):
        return "The model has little to go on: it does not know most of these words."
    if not shown or shown[0].effect < STANDS_OUT:
        return "The model has little to go on: no reason stands out."
    return ""


def _baseline(reading: Reading) -> float:
    """What the margin would be if no filter fired: the classifier's own bias."""
    return reading.margin - sum(reason.effect for reason in reading.reasons)


def _row(reading: Reading, reason: Reason) -> tuple[str, tuple[int, ...], float, str, bool]:
    pattern = reading.typed.spell(reason.tokens) or NO_WORDS
    towards = reading.favoured(reason.effect)
    return pattern, reason.tokens, reason.effect, towards, _is_skip(reading, reason)


def _summary_row(
    reading: Reading, name: str, effect: float
) -> tuple[str, tuple[int, ...], float, str, bool]:
    return name, (), effect, reading.favoured(effect), False


def _filters_behind(reason: Reason) -> tuple[tuple[str, int], ...]:
    """The first is the one that a click on the reason draws."""
    filters = ((firing.layer, firing.filter) for firing in reason.strongest_first())
    return tuple(dict.fromkeys(filters))


def _is_skip(reading: Reading, reason: Reason) -> bool:
    """Whether a firing that pushes the reason's way makes a skip capture of two of its words."""
    if not is_gapped(reading.typed.with_verbs(reason.tokens)):
        return False
    taps, effects = _reading_firings(reading, reason)
    words = set(reading.typed.with_verbs(reason.tokens))
    return any(
        effects[stand] * reason.effect > 0 and {first, second} <= words
        for stand, first, second in skip_captures(reading.record, taps).tolist()
    )


def _reading_firings(reading: Reading, reason: Reason) -> tuple[Taps, np.ndarray]:
    """The first-layer firings that the reason rests on, and each one's part of its effect."""
    record, layer = reading.record, reason.strongest_first()[0].layer
    own = [firing for firing in reason.firings if firing.layer == layer]
    filters = np.array([firing.filter for firing in own])
    outputs = record.convs[layer].positions.searchsorted([firing.position for firing in own])
    taps = read_taps(record, layer, np.zeros_like(filters), filters, outputs)
    gradient = np.array([firing.effect for firing in own]) / taps.activation
    while feeding := feeding_of(record, taps):
        taps, gradient = feeding.feeders, feeding.back(gradient)
    return taps, gradient * taps.activation
