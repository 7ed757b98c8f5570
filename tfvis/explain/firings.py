"""Each firing's part of an answer.

With its offsets held still, a network is piecewise linear. So the margin, such as logit(label) −
logit(the other), is a baseline plus gradient × activation for each firing of the last convolution.
That product is the firing's *effect*.
"""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from tfvis.explain.feeding import feeding_layer, feeding_of
from tfvis.explain.naming import Ranked, ranked_words
from tfvis.explain.taps import Taps, read_taps
from tfvis.networks.record import Record


class Firing(NamedTuple):
    effect: float
    layer: str
    filter: int
    position: int
    activation: float
    towards: int  # the class that it speaks for
    tokens: tuple[int, ...]  # the words that it scored
    best: int  # the one of them that it scored highest


def listed_firings(
    record: Record, taps: Taps, effects: np.ndarray, words: Ranked
) -> Iterator[Firing]:
    classes = favoured_classes(record, taps.layer, taps.text, taps.filter, effects)
    columns = [each.tolist() for each in (taps.filter, taps.position, taps.activation, classes)]
    named, best = words.in_text_order(), words.tokens[:, 0].tolist()
    fields = zip(effects.tolist(), repeat(taps.layer), *columns, named, best)
    return map(partial(tuple.__new__, Firing), fields)  # quicker than Firing(...), for thousands


def favoured_classes(
    record: Record, layer: str, text: np.ndarray, filter: np.ndarray, effects: np.ndarray
) -> np.ndarray:
    """The label, or for an effect against it, the other class that the filter helps most.

    Where the record does not say which that is, it is the strongest of the others.
    """
    votes = record.convs[layer].votes
    appeal = record.logits[text] if votes is None else votes[filter]
    against = np.where(record.contrast[text] < 0, appeal, -np.inf).argmax(1)
    return np.where(effects >= 0, record.contrast.argmax(1)[text], against)


def counted_firings(record: Record) -> list[tuple[Taps, np.ndarray]]:
    """For each layer that feeds the classifier: the firings that reach it, with their effects."""
    counted = (layer for layer, conv in record.convs.items() if conv.gradient is not None)
    return [_counted_in(record, layer) for layer in counted]


def _counted_in(record: Record, layer: str) -> tuple[Taps, np.ndarray]:
    effects = record.convs[layer].direct_effects
    text, output, filter = np.unravel_index(np.flatnonzero(effects != 0), effects.shape)
    taps = read_taps(record, layer, text, filter, output)
    return taps, effects[text, output, filter].astype(float)


def feeders_of(
    record: Record, taps: Taps, effects: np.ndarray
) -> Iterator[tuple[Taps, np.ndarray]]:
    """Each earlier layer's firings, with their part of these firings' effects."""
    gradient = effects / taps.activation
    while feeding := feeding_of(record, taps):
        taps, gradient = feeding.feeders, feeding.back(gradient)
        yield taps, gradient * taps.activation


def firings_in(record: Record, layer: str) -> Iterator[tuple[int, Firing]]:
    """Those of one layer that reach the answer, each with its text's row."""
    for counted in counted_firings(record):
        for taps, effects in (counted, *feeders_of(record, *counted)):
            if taps.layer == layer:
                taps, effects = taps.only(effects != 0), effects[effects != 0]
                found = listed_firings(record, taps, effects, ranked_words(record, taps))
                yield from zip(np.take(record.rows, taps.text).tolist(), found, strict=True)


def effects_by_firing(record: Record) -> dict[str, np.ndarray]:
    """By layer, (texts, outputs, filters): each firing's part of the margin, by the known paths."""
    effects = {layer: conv.direct_effects for layer, conv in record.convs.items()}
    for layer, conv in record.convs.items():
        if conv.gradient is not None and feeding_layer(record, layer):
            for taps, own in feeders_of(record, *_counted_in(record, layer)):
                np.add.at(effects[taps.layer], (taps.text, taps.output, taps.filter), own)
    return effects
