"""One filter taken apart for teaching: its taps are moved by hand and the model is run again."""

from dataclasses import dataclass, replace

import numpy as np

from tfvis.explain.reading import Reading
from tfvis.explain.views.filter_view import FilterView
from tfvis.explain.views.filters import capture_table

_WORTH_DRAGGING = 0.1  # a dynamic tap's share of the score


@dataclass(frozen=True)
class Lesson:
    filter: int
    position: int
    tap: int  # the tap most worth dragging


def choose_lesson(reading: Reading) -> Lesson:
    """The strongest skip capture's filter if there is one, else the most active."""
    layer, found = reading.first_layer, capture_table(reading)
    index = reading.most_active(layer) if found.empty else int(found["filter"].iloc[0])
    peaks = reading.peaks(layer)
    share = peaks.share[index]
    moving = (reading.layer(layer).kind[index] == "dynamic") & (share > _WORTH_DRAGGING)
    candidates = np.where(moving, share, 0) if moving.any() else share
    return Lesson(index, int(peaks.position[index]), int(candidates.argmax()))


def filter_to_show(reading: Reading) -> int:
    """The lesson's filter, so that every step shows the same one, unless it is silent here."""
    layer, index = reading.first_layer, choose_lesson(reading.changed(offsets="all")).filter
    return index if reading.peaks(layer).activation[index] > 0 else reading.most_active(layer)


def filter_width(reading: Reading, index: int) -> int:
    return int((reading.layer(reading.first_layer).kind[index] != "").sum())


def nudged(reading: Reading, index: int, shifts: np.ndarray) -> Reading:
    """The reading with one first-layer filter's taps moved by `shifts`, at every position."""
    nudge = np.zeros(reading.layer(reading.first_layer).kind.shape, np.float32)
    nudge[index, : len(shifts)] = shifts
    return reading.changed(nudge={reading.first_layer: nudge})


def dilated(reading: Reading, index: int, dilation: int) -> Reading:
    """One filter with its taps `dilation` apart."""
    spacing = reading.layer(reading.first_layer).spacing[index]
    return nudged(reading, index, spacing * (dilation - 1))


def window_positions(reading: Reading, index: int, wide: bool) -> list[int]:
    """Where a first-layer filter's centre can stand. A narrow one never hangs over the ends."""
    positions: list[int] = reading.activations(reading.first_layer, index)[0].tolist()
    overhang = 0 if wide else filter_width(reading, index) - 1
    return positions[overhang : len(positions) - overhang]


def as_plain(view: FilterView, positions: list[int] | None = None) -> FilterView:
    """A view that was taken with offsets off, drawn as an ordinary filter at `positions`."""
    curve = view.curve if positions is None else view.curve[view.curve["position"].isin(positions)]
    return replace(view, taps=view.taps.assign(kind="fixed"), curve=curve)


def spell_sum(view: FilterView) -> str:
    """Eq. 4 in the view's own numbers."""
    if view.activation <= 0:
        return "The taps' scores and the bias come to zero or less, so the activation is 0."
    terms = " ".join(f"{score:+.2f}" for score in view.taps["score"])
    return (
        f"Scores {terms}, and bias {view.bias:+.2f}, make an activation of {view.activation:.2f}."
    )
