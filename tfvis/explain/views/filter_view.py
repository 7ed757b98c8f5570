"""Everything that Figure 5 shows of one filter on one text."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.naming import named_words, ranked_words, word_credit
from tfvis.explain.taps import NO_WORD, Taps, read_taps

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

WORD_WINDOW, _CHUNK_WINDOW = 28, 8  # positions drawn at once
STRETCH = 1.4  # a text this much longer than the window is still drawn whole
_OFFSETS_OFF = {
    "static": "dynamic offsets off",
    "dynamic": "static offsets off",
    "none": "all offsets off",
}


@dataclass(frozen=True)
class FilterView:
    """Positions count a layer's input from 0: tokens in a first layer, pooled chunks after it."""

    model: str
    layer: str
    filter: int
    switches: str
    is_off: bool  # this filter is among what is switched off
    prediction: str
    position: int  # of the filter's centre tap
    at_peak: bool
    shift: int  # from the centre tap to the place that the filter leans on most, at its peak
    activation: float
    bias: float  # with the taps' scores it adds up to the activation, if the filter fires
    read: tuple[int, ...]  # the tokens that it scored
    pattern: str  # the same, spelled
    chunked: bool  # a position stands for several tokens
    knows_words: bool  # if not, each position is labelled with its number
    units: pd.DataFrame  # in the window: position, words (as typed), known, read
    curve: pd.DataFrame  # in the window: position, activation
    # tap, kind, base, offset, location, score, share, reads (in words), and for a deeper layer
    # `carries`: the pattern's words that reach the filter mostly through this tap
    taps: pd.DataFrame
    tokens: range  # those in the window
    token_count: int  # in the whole text

    @property
    def sum(self) -> str:
        """Such as "14.1 + 8.0 − 18.7 (bias) = 3.4". The bias takes the rounding."""
        if self.is_off:
            return "the filter is turned off"
        if self.activation <= 0:
            return "the scores and the bias come to zero or less"
        scores = [round(score, 1) for score in self.taps["score"].tolist()]
        bias = round(self.activation, 1) - sum(scores)
        terms = " ".join(f"{term:+z.1f}" for term in (*scores, bias)).removeprefix("+")
        return f"{terms.replace('+', '+ ').replace('-', '− ')} (bias) = {self.activation:.1f}"

    @property
    def notes(self) -> list[str]:
        """What a reader of the figure needs to be told."""
        notes = []
        if not self.knows_words:
            notes.append("This layer's input cannot be traced to words, so it shows positions.")
        elif self.chunked:
            notes.append(
                f"{self.layer} reads pooled positions. Under each are the words it covers."
            )
        if not all(map(all, self.units["known"].tolist())):
            notes.append("The model does not know the words in grey italics.")
        if self.is_excerpt:
            first, last = self.tokens[0] + 1, self.tokens[-1] + 1
            notes.append(
                f"This is an excerpt: tokens {first:,} to {last:,} of {self.token_count:,}."
            )
        return notes

    @property
    def has_other_peaks(self) -> bool:
        """Whether the filter also fires clearly, away from its highest peak."""
        activations = self.curve["activation"].to_numpy()
        is_away = abs(np.arange(len(activations)) - activations.argmax()) > 1
        return bool((activations[is_away] > activations.max() / 4).any())

    @property
    def is_excerpt(self) -> bool:
        return self.knows_words and len(self.tokens) < self.token_count

    @property
    def caption(self) -> str:
        return f"{self.model}, {self.layer}, filter {self.filter}, {self.switches}"


def describe_switches(trace: Trace) -> str:
    kinds = [conv.kind for conv in trace.record.convs.values()]
    kinds += [pool.kind for pool in trace.record.pools.values()]
    can_move = any(np.isin(kind, ("static", "dynamic")).any() for kind in kinds)
    off = [f"{layer} filter {index} off" for layer, index in sorted(trace.change.mute)]
    if can_move and trace.change.offsets != "all":
        off.insert(0, _OFFSETS_OFF[trace.change.offsets])
    return " and ".join(off) or ("all offsets on" if can_move else "no offsets")


def filter_view(
    trace: Trace,
    layer: str | None = None,
    index: int | None = None,
    position: int | None = None,
) -> FilterView:
    """By default, the first layer's most active filter at its peak."""
    layer = trace.first_layer if layer is None else layer
    index = trace.most_active(layer) if index is None else index
    conv = trace.layer(layer)
    positions, activations = trace.activations(layer, index)
    peak = int(trace.peaks(layer).position[index])
    position = peak if position is None else position
    if position not in positions:
        raise TfvisError(f"The positions are {_listed(positions)}, not {position}.")
    taps = _taps_at(trace, layer, index, position)
    (read,) = named_words(trace.record, taps)
    read = tuple(trace.typed.with_verbs(read))
    tap_table = _tap_table(trace, taps, read)

    units = trace.units(layer)
    chunked = any(len(unit) > 1 for unit in units) or conv.source in trace.record.pools
    everywhere = range(min(0, positions[0]), max(len(units), positions[-1] + 1))
    size = _CHUNK_WINDOW if chunked else WORD_WINDOW
    window = _window(position, tap_table["location"].tolist(), everywhere, size)
    shown = range(max(0, window.start), min(len(units), window.stop))
    shift = _shift(trace, taps if position == peak else _taps_at(trace, layer, index, peak))
    reach = range(window.start - max(0, shift), window.stop - min(0, shift))
    in_window = (positions >= reach.start) & (positions < reach.stop)
    return FilterView(
        model=trace.name,
        layer=layer,
        filter=index,
        switches=describe_switches(trace),
        is_off=(layer, index) in trace.change.mute,
        prediction=trace.answer,
        position=position,
        at_peak=position == peak,
        shift=shift,
        activation=float(taps.activation[0]),
        bias=float(taps.bias[0]),
        read=read,
        pattern=trace.typed.spell(read),
        chunked=chunked,
        knows_words=conv.spans is not None,
        units=_unit_table(trace, layer, shown, read),
        curve=pd.DataFrame(
            {"position": positions[in_window], "activation": activations[in_window]}
        ),
        taps=tap_table,
        tokens=range(units[shown[0]].start, units[shown[-1]].stop),
        token_count=len(trace.typed.located),
    )


def _listed(positions: np.ndarray) -> str:
    stride = positions[1] - positions[0] if len(positions) > 1 else 1
    steps = f" in steps of {stride}" if stride > 1 else ""
    return f"{positions[0]} to {positions[-1]}{steps}"


def _taps_at(trace: Trace, layer: str, index: int, position: int) -> Taps:
    """A silent filter shows the scores that fell short, since none got past its ReLU."""
    conv = trace.layer(layer)
    output = conv.positions.searchsorted([position])
    fires = bool(conv.activation[0, output[0], index] > 0)
    return read_taps(trace.record, layer, np.array([0]), np.array([index]), output, past_relu=fires)


def _shift(trace: Trace, peak: Taps) -> int:
    """To the peak's best word or, if it names none, to the input that scores highest."""
    if peak.activation[0] <= 0:
        return 0
    best = NO_WORD
    if trace.layer(peak.layer).reads_words:
        best = ranked_words(trace.record, peak).tokens[0, 0]
    if best == NO_WORD:
        credit = np.bincount(peak.sides.ravel(), peak.parts.ravel())
        if credit.max() <= 0:
            return 0
        best = int(credit.argmax())
    return int(best - peak.position[0])


def _tap_table(trace: Trace, taps: Taps, read: tuple[int, ...]) -> pd.DataFrame:
    conv = trace.layer(taps.layer)
    kinds = [kind for kind in conv.kind[taps.filter[0]].tolist() if kind]
    width = len(kinds)
    locations = taps.location[0, :width]
    if conv.reads_words:
        carries = [""] * width
        reads = [_blend(trace.typed.words, location) for location in locations]
    else:
        carries = _carried_words(trace, taps, read, width)
        reads = [
            f"position {location:.1f}, which brings “{words}”"
            if words
            else f"position {location:.1f}"
            for location, words in zip(locations, carries, strict=True)
        ]
    return pd.DataFrame(
        {
            "tap": range(width),
            "kind": kinds,
            "base": taps.base[0, :width],
            "offset": taps.offset[0, :width].astype(float) + 0.0,
            "location": locations,
            "score": taps.score[0, :width].astype(float) + 0.0,
            "share": taps.share[0, :width].astype(float),
            "reads": reads,
            "carries": carries,
        }
    )


def _carried_words(trace: Trace, taps: Taps, read: tuple[int, ...], width: int) -> list[str]:
    credit = np.stack([word_credit(trace.record, taps, tap)[0] for tap in range(width)])
    return [
        trace.typed.spell([t for t in read if credit[:, t].argmax() == tap and credit[tap, t] > 0])
        for tap in range(width)
    ]


def _unit_table(trace: Trace, layer: str, shown: range, read: tuple[int, ...]) -> pd.DataFrame:
    if trace.layer(layer).spans is None:
        rows = [(position, [str(position)], [True], [False]) for position in shown]
    else:
        units = trace.units(layer)
        rows = [
            (
                position,
                [trace.typed.words[token] for token in units[position]],
                [trace.known[token] for token in units[position]],
                [token in read for token in units[position]],
            )
            for position in shown
        ]
    return pd.DataFrame(rows, columns=["position", "words", "known", "read"])


def _window(centre: int, locations: list[float], everywhere: range, size: int) -> range:
    """About `size` positions around the centre, and any more that it takes to hold every tap."""
    if len(everywhere) <= STRETCH * size:
        return everywhere
    start = max(everywhere.start, min(centre - size // 2, everywhere.stop - size))
    first = min(start, math.floor(min(locations)))
    last = max(start + size - 1, math.ceil(max(locations)))
    return range(max(everywhere.start, first), min(everywhere.stop, last + 1))


def _blend(words: list[str], location: float) -> str:
    """Eq. 6's two weights, such as: 80% “not” + 20% “so”."""
    if not -1 < location < len(words):
        return "100% padding"
    left = math.floor(location)
    weights = {left: 1 - (location - left), left + 1: location - left}
    return " + ".join(
        f"{weight:.0%} " + (f"“{words[token]}”" if 0 <= token < len(words) else "padding")
        for token, weight in weights.items()
        if weight >= 0.005
    )
