"""Everything that Figure 5 shows of one filter on one text."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.naming import named_words, word_credit
from tfvis.explain.reading import Reading
from tfvis.explain.taps import Taps, read_taps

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
    prediction: str
    position: int  # of the filter's centre tap
    at_peak: bool
    activation: float
    bias: float  # with the taps' scores it adds up to the activation, if the filter fires
    pattern: str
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
    def centred_on(self) -> str:
        if self.chunked or not self.knows_words:
            return f"position {self.position}"
        words = self.units["words"][self.units["position"] == self.position]
        return f"“{words.iloc[0][0]}”" if len(words) else "the padding"

    @property
    def is_excerpt(self) -> bool:
        return self.knows_words and len(self.tokens) < self.token_count

    @property
    def excerpt(self) -> str:
        first, last = self.tokens[0] + 1, self.tokens[-1] + 1
        return f"an excerpt: tokens {first:,} to {last:,} of {self.token_count:,}"

    @property
    def caption(self) -> str:
        parts = [self.model, self.layer, f"filter {self.filter}", self.switches]
        if self.is_excerpt:
            parts.append(self.excerpt)
        if not self.knows_words:
            parts.append("by position, since this layer's input cannot be traced to words")
        return ", ".join(parts)


def describe_switches(reading: Reading) -> str:
    kinds = [conv.kind for conv in reading.record.convs.values()]
    kinds += [pool.kind for pool in reading.record.pools.values()]
    can_move = any(np.isin(kind, ("static", "dynamic")).any() for kind in kinds)
    off = [f"{layer} filter {index} off" for layer, index in sorted(reading.change.mute)]
    if can_move and reading.change.offsets != "all":
        off.insert(0, _OFFSETS_OFF[reading.change.offsets])
    return " and ".join(off) or ("all offsets on" if can_move else "no offsets")


def filter_view(
    reading: Reading,
    layer: str | None = None,
    index: int | None = None,
    position: int | None = None,
) -> FilterView:
    """By default, the first layer's most active filter at its peak."""
    layer = reading.first_layer if layer is None else layer
    index = reading.most_active(layer) if index is None else index
    conv = reading.layer(layer)
    positions, activations = reading.activations(layer, index)
    peak = int(reading.peaks(layer).position[index])
    position = peak if position is None else position
    if position not in positions:
        raise TfvisError(f"The positions are {_listed(positions)}, not {position}.")
    taps = _taps_at(reading, layer, index, position)
    (read,) = named_words(reading.record, taps, reading.nameable)
    read = tuple(reading.typed.with_verbs(read))
    tap_table = _tap_table(reading, taps, read)

    units = reading.units(layer)
    chunked = any(len(unit) > 1 for unit in units) or conv.source in reading.record.pools
    everywhere = range(min(0, positions[0]), max(len(units), positions[-1] + 1))
    size = _CHUNK_WINDOW if chunked else WORD_WINDOW
    window = _window(position, tap_table["location"].tolist(), everywhere, size)
    shown = range(max(0, window.start), min(len(units), window.stop))
    in_window = (positions >= window.start) & (positions < window.stop)
    return FilterView(
        model=reading.name,
        layer=layer,
        filter=index,
        switches=describe_switches(reading),
        prediction=reading.answer,
        position=position,
        at_peak=position == peak,
        activation=float(taps.activation[0]),
        bias=float(taps.bias[0]),
        pattern=reading.typed.spell(read),
        chunked=chunked,
        knows_words=conv.spans is not None,
        units=_unit_table(reading, layer, shown, read),
        curve=pd.DataFrame(
            {"position": positions[in_window], "activation": activations[in_window]}
        ),
        taps=tap_table,
        tokens=range(units[shown[0]].start, units[shown[-1]].stop),
        token_count=len(reading.typed.located),
    )


def _listed(positions: np.ndarray) -> str:
    stride = positions[1] - positions[0] if len(positions) > 1 else 1
    steps = f" in steps of {stride}" if stride > 1 else ""
    return f"{positions[0]} to {positions[-1]}{steps}"


def _taps_at(reading: Reading, layer: str, index: int, position: int) -> Taps:
    """A silent filter shows the scores that fell short, since none got past its ReLU."""
    conv = reading.layer(layer)
    output = conv.positions.searchsorted([position])
    fires = bool(conv.activation[0, output[0], index] > 0)
    return read_taps(
        reading.record, layer, np.array([0]), np.array([index]), output, past_relu=fires
    )


def _tap_table(reading: Reading, taps: Taps, read: tuple[int, ...]) -> pd.DataFrame:
    conv = reading.layer(taps.layer)
    kinds = [kind for kind in conv.kind[taps.filter[0]].tolist() if kind]
    width = len(kinds)
    locations = taps.location[0, :width]
    if conv.reads_words:
        carries = [""] * width
        reads = [_blend(reading.typed.words, location) for location in locations]
    else:
        carries = _carried_words(reading, taps, read, width)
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


def _carried_words(reading: Reading, taps: Taps, read: tuple[int, ...], width: int) -> list[str]:
    credit = np.stack([word_credit(reading.record, taps, tap)[0] for tap in range(width)])
    return [
        reading.typed.spell([token for token in read if credit[:, token].argmax() == tap])
        for tap in range(width)
    ]


def _unit_table(reading: Reading, layer: str, shown: range, read: tuple[int, ...]) -> pd.DataFrame:
    if reading.layer(layer).spans is None:
        rows = [(position, [str(position)], [True], [False]) for position in shown]
    else:
        units = reading.units(layer)
        rows = [
            (
                position,
                [reading.typed.words[token] for token in units[position]],
                [reading.known[token] for token in units[position]],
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
