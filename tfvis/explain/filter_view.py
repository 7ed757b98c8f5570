"""Everything that Figure 5 shows of one filter on one text."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.feeding import feeding_layer, feeding_of
from tfvis.explain.naming import named_words, ranked_words, word_credit
from tfvis.explain.taps import NO_WORD, Taps, peak_outputs, read_taps
from tfvis.networks.record import ConvRecord, Record
from tfvis.pictures import FilterView

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

WORD_WINDOW = 28  # tokens drawn around a firing
STRETCH = 1.4  # a text this much longer than the window is still drawn whole
CONTEXT = 1  # tokens drawn on each side of a tap or a picked word beyond the window
_FARTHEST = 100  # positions: a firing that is farther from the one drawn is left out of the curve


def filter_view(
    trace: "Trace", layer: str, index: int | None, position: int | None, picked: Sequence[int]
) -> FilterView:
    record, conv = trace.record, trace.layer(layer)
    index = int(conv.activation[0].max(0).argmax()) if index is None else index
    if not 0 <= index < conv.filters:
        raise TfvisError(f"{layer} has filters 0 to {conv.filters - 1}, not {index}.")
    outputs = np.flatnonzero(np.isfinite(conv.sums[0, 0, :, index]))
    peak = int(conv.positions[peak_outputs(conv)[0, index]])
    position = peak if position is None else position
    everywhere = conv.positions[outputs]
    if position not in everywhere:
        stride = np.diff(everywhere).max(initial=1)
        listed = f"{everywhere[0]} to {everywhere[-1]}" + f" in steps of {stride}" * (stride > 1)
        raise TfvisError(f"The positions are {listed}, not {position}.")

    output = conv.positions.searchsorted([position])
    # A silent filter shows the scores that fell short, since none got past its ReLU.
    fires = bool(conv.activation[0, output[0], index] > 0)
    taps = read_taps(record, layer, np.array([0]), np.array([index]), output, past_relu=fires)
    read = tuple(trace.typed.with_verbs(named_words(record, taps)[0]))
    picked = tuple(trace.typed.with_verbs(picked))
    tap_table = _tap_table(trace, taps, read)

    outputs = outputs[abs(everywhere - position) <= _FARTHEST]
    positions, activations = conv.positions[outputs], conv.activation[0, outputs, index]
    places = places_of(record, layer, np.full(len(outputs), index), outputs)
    place = int(places[positions.searchsorted(position)])
    words, known = trace.typed.words, trace.known
    if conv.spans is None:
        words = [str(each) for each in range(conv.scores.shape[2])]
        known, picked, read = [True] * len(words), (), ()
    needed = [*picked, *read, *(each for own in tap_table["places"] for each in own)]
    tokens = _window(place, needed, len(words))
    nearest = abs(_regular_places(conv, positions) - np.array(tokens)[:, None]).argmin(1)
    drawn = pd.DataFrame({"token": range(len(words)), "word": words, "known": known}).iloc[tokens]
    curve = pd.DataFrame({"position": positions, "activation": activations, "place": places})
    return FilterView(
        model=trace.name,
        layer=layer,
        filter=index,
        switches=trace.switches,
        is_off=(layer, index) in trace.change.mute,
        prediction=trace.answer,
        position=position,
        positions=everywhere.tolist(),
        at_peak=position == peak,
        place=place,
        activation=float(taps.activation[0]),
        bias=float(taps.bias[0]),
        read=read,
        pattern=trace.typed.spell(read),
        picked=picked,
        words=drawn.assign(position=positions[nearest]),
        curve=curve[np.isin(places, tokens)],
        taps=tap_table,
        token_count=len(words),
        notes=_notes(conv, layer, drawn["known"].tolist(), len(words)),
    )


def places_of(record: Record, layer: str, filters: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """The token over which each firing is drawn, in every chart.

    It is the firing's best word, or else the punctuation that it scores highest, or else the token
    nearest to the filter's centre.
    """
    conv = record.convs[layer]
    count = conv.scores.shape[2] if conv.spans is None else record.lengths[0]
    centres = _regular_places(conv, conv.positions[outputs])
    places: np.ndarray = centres.round().clip(0, count - 1).astype(int)
    (firing,) = np.nonzero(conv.activation[0, outputs, filters] > 0)
    if len(firing) and conv.spans is not None:
        taps = read_taps(record, layer, np.zeros_like(firing), filters[firing], outputs[firing])
        best = ranked_words(record, taps).tokens[:, 0]
        if (wordless := best == NO_WORD).any():
            credit = word_credit(record, taps.only(wordless))
            best[wordless] = np.where(credit.max(1) > 0, credit.argmax(1), places[firing[wordless]])
        places[firing] = best
    return places


def _regular_places(conv: ConvRecord, positions: np.ndarray) -> np.ndarray:
    """The middle of the tokens that each position would cover, if no offset had moved."""
    if conv.reads_words or conv.spans is None:
        return positions.astype(float)
    inside = positions.clip(0, len(conv.spans) - 1)
    middles = np.interp(inside, np.arange(len(conv.spans)), conv.spans.mean(1) - 0.5)
    outside = positions - inside
    return np.select([outside < 0, outside > 0], [outside, conv.spans.max() - 1 + outside], middles)


def _tap_table(trace: "Trace", taps: Taps, read: tuple[int, ...]) -> pd.DataFrame:
    conv = trace.layer(taps.layer)
    kinds = [kind for kind in conv.kind[taps.filter[0]].tolist() if kind]
    width = len(kinds)
    locations = taps.location[0, :width]
    places: list[tuple[float, ...]] = list(zip(_regular_places(conv, locations).tolist()))
    if conv.reads_words:
        reads = [_blend(trace.typed.words, location) for location in locations]
    else:
        reads = [f"position {location:.1f}" for location in locations]
        for tap, brought in _brought_places(trace.record, taps, read, width).items():
            places[tap] = brought
            if tokens := [round(each) for each in brought if 0 <= round(each) < len(trace.known)]:
                reads[tap] += f", which brings “{trace.typed.spell(tokens)}”"
    columns = {
        "tap": range(width),
        "kind": kinds,
        "base": taps.base[0, :width],
        "offset": taps.offset[0, :width].astype(float) + 0.0,
        "location": locations,
        "score": taps.score[0, :width].astype(float) + 0.0,
        "reads": reads,
        "regular": _regular_places(conv, taps.base[0, :width]),
        "places": places,
    }
    return pd.DataFrame(columns)


def _brought_places(
    record: Record, taps: Taps, read: tuple[int, ...], width: int
) -> dict[int, tuple[float, ...]]:
    """By tap of a deeper layer: the firing's words that come mostly through it, or its own best.

    They follow the samples and taps that really ran, so they may lie far outside the tap's chunk.
    """
    if feeding_layer(record, taps.layer) is None:
        return {}
    credit = np.stack([word_credit(record, taps, tap)[0] for tap in range(width)])
    brought: dict[int, tuple[float, ...]] = {}
    for tap, own in enumerate(credit):
        named = tuple(t for t in read if credit[:, t].argmax() == tap and own[t] > 0)
        pull = own * np.sign(taps.score[0, tap])
        if own.any():
            brought[tap] = named or (int((pull if pull.max() > 0 else abs(own)).argmax()),)
        elif taps.score[0, tap] and (feeding := feeding_of(record, taps, tap)):
            # Its feeders fired on their biases alone. This is where the largest of them read.
            feeders = feeding.feeders
            best = abs(feeding.back(np.ones(1)) * feeders.activation).argmax()
            location = feeders.location[best, abs(feeders.score[best]).argmax()]
            brought[tap] = (float(_regular_places(record.convs[feeders.layer], location)),)
    return brought


def _window(centre: int, needed: Sequence[float], count: int) -> list[int]:
    """The tokens to draw: those around the centre, and around each needed place."""
    if count <= STRETCH * WORD_WINDOW:
        return list(range(count))
    start = max(0, min(centre - WORD_WINDOW // 2, count - WORD_WINDOW))
    tokens = set(range(start, start + WORD_WINDOW))
    for place in needed:
        inside = min(max(place, 0), count - 1)
        tokens.update(range(math.floor(inside) - CONTEXT, math.ceil(inside) + CONTEXT + 1))
    return sorted(tokens.intersection(range(count)))


def _notes(conv: ConvRecord, layer: str, known: list[bool], count: int) -> list[str]:
    if conv.spans is None:
        return ["This layer's input cannot be traced to words, so it shows positions."]
    notes = []
    if not conv.reads_words:
        over = "the word that gives it most" if conv.source else "the middle of the words it covers"
        notes.append(f"{layer} reads what earlier layers found. Each tap is drawn over {over}.")
    if not all(known):
        notes.append("The model does not know the words in grey italics.")
    if len(known) < count:
        notes.append(f"This is an excerpt of a text of {count:,} tokens.")
    return notes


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
