"""An exact account of a network's answer.

With its offsets held still, a network is piecewise linear. So the margin, logit(label) −
logit(rival), is a baseline plus gradient × activation for each firing of the last convolution.
That product is the firing's *effect*. Firings that name the same words make one *reason*.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tfvis.explain.feeding import feeding_of
from tfvis.explain.naming import named_words
from tfvis.explain.taps import Taps, read_taps
from tfvis.explain.typed import TypedText, nameable_tokens
from tfvis.networks.record import Record

WORDING_SHARE = 0.3  # of a reason's effect, for a longer wording to name it


class Firing(NamedTuple):
    effect: float
    layer: str
    filter: int
    position: int


@dataclass
class Reason:
    tokens: tuple[int, ...]  # none for the firings that read only padding and punctuation
    effect: float
    firings: list[Firing]

    def strongest_first(self) -> list[Firing]:
        """Those that push the reason's own way come first."""
        return sorted(self.firings, key=lambda firing: -firing.effect * np.sign(self.effect))


def find_reasons(record: Record, texts: Sequence[TypedText]) -> list[list[Reason]]:
    """Each text's reasons, the largest first. The baseline is not among them."""
    groups: list[dict[tuple[int, ...], list[Firing]]] = [defaultdict(list) for _ in texts]
    nameable = nameable_tokens([text.tokens for text in texts])
    for taps, gradient in _counted_firings(record):
        columns = (taps.text, gradient * taps.activation, taps.filter, taps.position)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        for (text, effect, filter, position), words in zip(
            rows, named_words(record, taps, nameable), strict=True
        ):
            groups[text][texts[text].merge_verbs(words)].append(
                Firing(effect, taps.layer, filter, position)
            )
    return [_merged(by_words) for by_words in groups]


def filter_effects(record: Record) -> dict[str, np.ndarray]:
    """By layer, (texts, filters). An earlier filter's is its part of the firings that it feeds."""
    effects = {
        layer: np.zeros((len(record.lengths), conv.filters)) for layer, conv in record.convs.items()
    }
    for taps, own in firing_effects(record):
        np.add.at(effects[taps.layer], (taps.text, taps.filter), own)
    return effects


def firing_effects(record: Record) -> Iterator[tuple[Taps, np.ndarray]]:
    """Each layer's firings that reach the answer, with their effects."""
    waiting = _counted_firings(record)
    while waiting:
        taps, gradient = waiting.pop()
        yield taps, gradient * taps.activation
        if feeding := feeding_of(record, taps):
            waiting.append((feeding.feeders, feeding.back(gradient)))


def _counted_firings(record: Record) -> list[tuple[Taps, np.ndarray]]:
    """For each layer that feeds the classifier: the firings that reach it, with their gradients."""
    found = []
    for layer, conv in record.convs.items():
        if conv.gradient is not None:
            text, output, filter = np.nonzero(conv.gradient * conv.activation)
            gradient = conv.gradient[text, output, filter].astype(float)
            found.append((read_taps(record, layer, text, filter, output), gradient))
    return found


def _merged(by_words: dict[tuple[int, ...], list[Firing]]) -> list[Reason]:
    """A group joins a larger one of its own sign whose words contain its own, or lie among them."""
    groups = [
        Reason(words, sum(firing.effect for firing in firings), firings)
        for words, firings in by_words.items()
    ]
    families: list[tuple[set[int], list[Reason]]] = []
    for group in _largest_first(groups):
        words = set(group.tokens)
        for head_words, family in families:
            nested = words and head_words and (words <= head_words or words >= head_words)
            if nested and group.effect * family[0].effect > 0:
                family.append(group)
                break
        else:
            families.append((words, [group]))
    return _largest_first([_joined(family) for _, family in families])


def _joined(family: list[Reason]) -> Reason:
    """It takes its largest group's words, unless a longer wording brings enough of the effect."""
    if len(family) == 1:
        return family[0]
    effect = sum(group.effect for group in family)
    weighty = [group for group in family[1:] if group.effect / effect >= WORDING_SHARE]
    tokens = max((group.tokens for group in [family[0], *weighty]), key=len)
    return Reason(tokens, effect, [firing for group in family for firing in group.firings])


def _largest_first(reasons: list[Reason]) -> list[Reason]:
    return sorted(reasons, key=lambda reason: (-abs(reason.effect), reason.tokens))
