"""One filter taken apart for teaching: its taps are moved by hand and the model is run again."""

from dataclasses import dataclass, replace

import numpy as np
import torch

from tfvis.explain.captures import captures
from tfvis.explain.filter_view import FilterView
from tfvis.explain.reading import Reading


@dataclass(frozen=True)
class Lesson:
    filter: int
    position: int
    tap: int  # the tap most worth dragging


def choose_lesson(reading: Reading) -> Lesson:
    """The strongest skip capture's filter if there is one, else the most active."""
    taps = reading.taps("conv1")
    found = captures(taps, reading.words)
    index = reading.most_active("conv1") if found.empty else int(found["filter"].iloc[0])
    worth = taps.share[0, index] + (taps.kind[index] == "dynamic") * (taps.share[0, index] > 0.1)
    return Lesson(index, int(taps.position[0, index]), int(worth.argmax()))


def filter_to_show(reading: Reading) -> int:
    """The lesson's filter, so that every step shows the same one, unless it is silent here."""
    index = choose_lesson(Reading(reading.model, reading.text)).filter
    return index if reading.taps("conv1").activation[0, index] > 0 else reading.most_active("conv1")


def nudged(reading: Reading, index: int, shifts: np.ndarray) -> Reading:
    """The reading with one conv1 filter's taps moved by `shifts`, at every position."""
    layer = reading.layer("conv1")
    widest = max(conv.layout.width for _, conv in layer.numbered_banks())
    nudge = torch.zeros(layer.filters, widest)
    nudge[index, : len(shifts)] = torch.from_numpy(shifts)
    return Reading(reading.model, reading.text, reading.offsets, {"conv1": nudge})


def dilated(reading: Reading, index: int, dilation: int) -> Reading:
    """One filter with its taps `dilation` apart."""
    layout = reading.bank("conv1", index).conv.layout
    return nudged(reading, index, (np.arange(layout.width) - layout.centre) * (dilation - 1.0))


def window_positions(reading: Reading, index: int, wide: bool) -> list[int]:
    """Where a conv1 filter's centre can stand. A narrow one never hangs over the text's ends."""
    positions: list[int] = reading.activations("conv1", index)[0].tolist()
    overhang = 0 if wide else reading.bank("conv1", index).conv.layout.padding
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
