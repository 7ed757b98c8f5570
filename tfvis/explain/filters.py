"""One text's filters: which to draw, and tables of their taps and captures."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tfvis.explain.firings import Firing, feeders_of
from tfvis.explain.ledger import Reason
from tfvis.explain.naming import named_words, word_credit
from tfvis.explain.taps import LEAST_MOVE, peak_taps, taps_at
from tfvis.networks.record import Record
from tfvis.text.tokens import is_word

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

STRONG_SHARE = 0.2  # of a filter's positive score, for a tap to be part of a capture


def rank_filters(trace: "Trace", layer: str) -> pd.DataFrame:
    """filter, activation and pattern, the most active first."""
    peaks = peak_taps(trace.record, layer)
    patterns = map(trace.typed.spell, named_words(trace.record, peaks))
    table = {"filter": peaks.filter, "activation": peaks.activation, "pattern": list(patterns)}
    return pd.DataFrame(table).sort_values("activation", ascending=False, kind="stable")


def top_view(trace: "Trace", layer: str, by: str) -> tuple[int, int | None]:
    """The filter that leads by "reason" or "activation", and any position but its peak."""
    reasons = trace.shown_reasons if by == "reason" else []
    found = reader_of(trace, reasons[0], layer) if reasons else None
    return found or (int(trace.layer(layer).activation[0].max(0).argmax()), None)


def reader_of(trace: "Trace", reason: Reason, layer: str) -> tuple[int, int] | None:
    """A layer's filter and position: the reason's own firing, or what brings most of its words."""
    record, lead = trace.record, lead_firing(reason)
    if lead.layer == layer:
        return lead.filter, lead.position
    fed = taps_at(record, lead.layer, [(lead.filter, lead.position)])
    for taps, effects in feeders_of(record, fed, np.array([lead.effect])):
        if taps.layer == layer and len(effects):
            credit = word_credit(record, taps)[:, trace.typed.with_verbs(reason.tokens)]
            on_words = np.minimum(1, credit.clip(min=0).sum(1) / taps.activation)
            pull = effects * np.sign(reason.effect) * on_words
            if pull.max() > 0:
                return int(taps.filter[pull.argmax()]), int(taps.position[pull.argmax()])
    return None


def lead_firing(reason: Reason) -> Firing:
    """The strongest; for a skip capture, the strongest that read both of its words."""
    whole = (each for each in reason.firings if reason.skip and each.tokens == reason.tokens)
    return next(whole, reason.firings[0])


def tap_table(record: Record) -> pd.DataFrame:
    tables = []
    for layer, conv in record.convs.items():
        peaks, (filter, tap) = peak_taps(record, layer), np.nonzero(conv.kind != "")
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


def capture_table(record: Record) -> pd.DataFrame:
    """A firing with two strong taps on words that stand apart, of which one is a moved tap."""
    words, rows = record.texts[0].words, []
    for layer, conv in record.convs.items():
        if not conv.reads_words:
            continue
        peaks = peak_taps(record, layer)
        token, positive = peaks.location.round().astype(int), peaks.score.clip(min=0)
        strong = positive / positive.sum(1, keepdims=True).clip(min=1e-12) >= STRONG_SHARE
        strong &= np.isin(token, [at for at, word in enumerate(words) if is_word(word)])
        moved = (conv.kind == "dynamic") & (abs(peaks.offset) >= LEAST_MOVE)
        linking = strong[:, :, None] & strong[:, None] & (moved[:, :, None] | moved[:, None])
        apart = token[:, None] - token[:, :, None] > 1
        filters, one, other = np.nonzero(linking & apart)
        found = np.stack([filters, token[filters, one], token[filters, other]], 1)
        for filter, first, second in np.unique(found, axis=0).tolist():
            pattern = f"{words[first]} … {words[second]}"
            rows.append((filter, first, second, pattern, float(peaks.activation[filter]), layer))
    columns = ["filter", "first", "second", "pattern", "activation", "layer"]
    return pd.DataFrame(sorted(rows, key=lambda row: -row[4]), columns=columns)


def _numbers(values: np.ndarray) -> np.ndarray:
    return values.astype(float) + 0.0  # adding zero turns -0.0 into 0.0
