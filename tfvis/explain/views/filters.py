"""One text's filters: which to draw, and tables of their taps and captures."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tfvis.explain.captures import skip_captures
from tfvis.explain.firings import with_feeders
from tfvis.explain.naming import named_words, word_credit
from tfvis.explain.taps import read_taps
from tfvis.text.tokens import is_word

if TYPE_CHECKING:
    from tfvis.explain.firings import Firing
    from tfvis.explain.ledger import Reason
    from tfvis.explain.trace import Trace


def rank_filters(trace: Trace, layer: str) -> pd.DataFrame:
    """filter, activation and pattern, the most active first."""
    peaks = trace.peaks(layer)
    patterns = [trace.typed.spell(tokens) for tokens in named_words(trace.record, peaks)]
    table = pd.DataFrame(
        {"filter": peaks.filter, "activation": peaks.activation, "pattern": patterns}
    )
    return table.sort_values("activation", ascending=False, kind="stable")


def top_view(trace: Trace, layer: str, by: str) -> tuple[int, int | None]:
    """The filter that leads by "reason" or "activation", and any position but its peak."""
    if by == "reason" and trace.shown_reasons:
        reason = trace.shown_reasons[0]
        if (firing := lead_firing(reason)).layer == layer:
            return firing.filter, firing.position
        if (reader := reader_of(trace, reason)) and reader[0] == layer:
            return reader[1:]
    return int(trace.peaks(layer).activation.argmax()), None


def reader_of(trace: Trace, reason: Reason) -> tuple[str, int, int] | None:
    """Behind a deeper layer's reason: the first-layer firing that brings most of its words.

    It is a layer, a filter and a position. There is none if the reason's own firing read the words.
    """
    record, (effect, layer, filter, position, *_) = trace.record, lead_firing(reason)
    output = record.convs[layer].positions.searchsorted([position])
    fed = read_taps(record, layer, np.array([0]), np.array([filter]), output)
    *_, (taps, effects) = with_feeders(record, fed, np.array([effect]))
    if taps is fed or not len(effects):
        return None
    words = trace.typed.with_verbs(reason.tokens)
    on_words = word_credit(record, taps)[:, words].clip(min=0).sum(1)
    pull = effects * np.sign(reason.effect) * np.minimum(1, on_words / taps.activation)
    best = pull.argmax()
    return (
        (taps.layer, int(taps.filter[best]), int(taps.position[best])) if pull[best] > 0 else None
    )


def lead_firing(reason: Reason) -> Firing:
    """The strongest; for a skip capture, the strongest that read both of its words."""
    whole = (each for each in reason.firings if reason.skip and each.tokens == reason.tokens)
    return next(whole, reason.firings[0])


def tap_table(trace: Trace) -> pd.DataFrame:
    """A row a tap of each filter, at the filter's strongest position."""
    tables = []
    for layer, conv in trace.record.convs.items():
        peaks = trace.peaks(layer)
        filter, tap = np.nonzero(conv.kind != "")
        columns = {
            "layer": layer,
            "filter": filter,
            "tap": tap,
            "kind": conv.kind[filter, tap],
            "base": peaks.base[filter, tap],
            "offset": _numbers(peaks.offset[filter, tap]),
            "location": peaks.location[filter, tap],
            "score": _numbers(peaks.score[filter, tap]),
            "bias": _numbers(peaks.bias[filter]),
            "activation": _numbers(peaks.activation[filter]),
            "position": peaks.position[filter],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def capture_table(trace: Trace) -> pd.DataFrame:
    """Every filter that reaches across a gap, strongest first, in the layers that read words."""
    typed, rows = trace.typed, []
    for layer in trace.record.convs:
        peaks = trace.peaks(layer)
        for filter, first, second in skip_captures(trace.record, peaks).tolist():
            one, other = typed.words[first], typed.words[second]
            if is_word(one) and is_word(other):
                activation = float(peaks.activation[filter])
                rows.append((filter, first, second, f"{one} … {other}", activation, layer))
    rows.sort(key=lambda row: -row[4])
    return pd.DataFrame(
        rows, columns=["filter", "first", "second", "pattern", "activation", "layer"]
    )


def _numbers(values: np.ndarray) -> np.ndarray:
    return values.astype(float) + 0.0  # adding zero turns -0.0 into 0.0
