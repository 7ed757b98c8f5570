"""One filter taken apart for teaching: its taps are moved by hand and the model is run again."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tfvis.explain.tables import BASELINE, NO_WORDS
from tfvis.explain.views.filter_view import FilterView, filter_view
from tfvis.explain.views.filters import capture_table

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

_FIRINGS_LISTED = 5


def followed_filter(trace: Trace) -> int:
    """The filter that the tour follows: one whose skip capture is a reason, or the most active."""
    whole = trace.changed(offsets="all")
    captures = capture_table(whole)[["filter", "first", "second"]].to_numpy().tolist()
    for reason in whole.shown_reasons:
        for index, first, second in captures:
            if {first, second} <= set(whole.typed.with_verbs(reason.tokens)):
                return int(index)
    return whole.most_active(whole.first_layer)


def opening_filter(trace: Trace) -> int:
    """The followed filter, unless it is silent in this trace: a flat line would teach nothing."""
    layer, index = trace.first_layer, followed_filter(trace)
    return index if trace.peaks(layer).activation[index] > 0 else trace.most_active(layer)


def tap_to_drag(view: FilterView, kind: str) -> int:
    """The tap of that kind with the highest score, or of any kind if the filter has none."""
    ranked = view.taps.assign(is_wanted=view.taps["kind"] == kind).sort_values(
        ["is_wanted", "score"]
    )
    return int(ranked["tap"].iloc[-1])


def peak_of(trace: Trace, index: int) -> tuple[int, float]:
    """A first-layer filter's strongest position, and its activation there."""
    peaks = trace.peaks(trace.first_layer)
    return int(peaks.position[index]), float(peaks.activation[index])


def filter_width(trace: Trace, index: int) -> int:
    return int((trace.layer(trace.first_layer).kind[index] != "").sum())


def _nudged(trace: Trace, index: int, shifts: np.ndarray) -> Trace:
    """The reading with one first-layer filter's taps moved by `shifts`, at every position."""
    nudge = np.zeros(trace.layer(trace.first_layer).kind.shape, np.float32)
    nudge[index, : len(shifts)] = shifts
    return trace.changed(nudge={trace.first_layer: nudge})


def dragged(trace: Trace, index: int, tap: int, shift: float) -> Trace:
    return _nudged(trace, index, np.append(np.zeros(tap), shift))


def dilated(trace: Trace, index: int, dilation: int) -> Trace:
    """One filter with its taps `dilation` apart."""
    spacing = trace.layer(trace.first_layer).spacing[index]
    return _nudged(trace, index, spacing * (dilation - 1))


def window_positions(trace: Trace, index: int, wide: bool) -> list[int]:
    """Where a first-layer filter's centre can stand. A narrow one never hangs over the ends."""
    positions: list[int] = trace.activations(trace.first_layer, index)[0].tolist()
    overhang = 0 if wide else filter_width(trace, index) - 1
    return positions[overhang : len(positions) - overhang]


def as_plain(view: FilterView, positions: list[int] | None = None) -> FilterView:
    """A view that was taken with offsets off, drawn as an ordinary filter at `positions`."""
    curve = view.curve if positions is None else view.curve[view.curve["position"].isin(positions)]
    return replace(view, taps=view.taps.assign(kind="fixed"), curve=curve)


def spell_sum(view: FilterView) -> str:
    """Eq. 4 in the view's own numbers."""
    terms = " ".join(f"{score:+z.2f}" for score in view.taps["score"])
    parts = f"Filter {view.filter}'s scores, {terms}, and its bias, {view.bias:+z.2f},"
    if view.activation > 0:
        return f"{parts} make an activation of {view.activation:.2f}."
    return f"{parts} come to {view.taps['score'].sum() + view.bias:z.2f}, so its activation is 0."


def firing_table(trace: Trace) -> pd.DataFrame:
    """The answer as a sum: the largest firings, all the others, and the baseline.

    Columns: source, words, activation, weight and effect. A firing's effect is the product of the
    two before it, and the effects add up to the reading's margin.
    """
    firings = [firing for reason in trace.ledger for firing in reason.firings]
    firings.sort(key=lambda firing: -abs(firing.effect))
    rows: list[tuple[str, str, float, float, float]] = []
    for effect, layer, index, position, *_ in firings[:_FIRINGS_LISTED]:
        view = filter_view(trace, layer, index, position)
        words, weight = view.pattern or NO_WORDS, effect / view.activation
        rows.append((f"{layer} filter {index}", words, view.activation, weight, effect))
    if others := [firing.effect for firing in firings[_FIRINGS_LISTED:]]:
        rows.append((f"{len(others):,} more", "", np.nan, np.nan, sum(others)))
    rows.append((BASELINE, "", np.nan, np.nan, trace.margin - sum(row[-1] for row in rows)))
    return pd.DataFrame(rows, columns=["source", "words", "activation", "weight", "effect"])
