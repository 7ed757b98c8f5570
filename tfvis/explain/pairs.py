"""Whether a filter that read two words across a gap needs both of them.

The network runs again with an unknown word in the place of each, and of both, so that the gap keeps
its length. Two words that merely add up have a joint effect of zero, however far apart they are.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tfvis.explain.captures import skip_captures
from tfvis.explain.firings import with_feeders
from tfvis.explain.naming import stand_apart
from tfvis.explain.taps import Taps
from tfvis.networks.record import Edit, Record

REAL_JOINT_EFFECT = 0.5  # log-odds
JOINT_SHARE = 1 / 3  # of the pair's effect
# A test costs three passes, so only a text's few weighty pairs get one.
LEAST_TESTED, MOST_TESTED = 0.5, 4


@dataclass(frozen=True)
class Pair:
    """Two words with a gap between, and the firings that read them."""

    row: int  # of the text
    first: int
    second: int
    effect: float  # of those firings
    moved: bool  # a dynamic tap crossed the gap
    contrast: np.ndarray  # (classes,), as in the record
    # With both words, the first alone, the second alone and neither: (4, classes) once tested.
    logits: np.ndarray

    @property
    def joint(self) -> float:
        both, first, second, neither = (self.logits @ self.contrast).tolist()
        return float(both - first - second + neither)

    @property
    def is_needed(self) -> bool:
        own_way = self.joint if self.effect > 0 else -self.joint
        return own_way >= max(REAL_JOINT_EFFECT, JOINT_SHARE * abs(self.effect))


def weighty_pairs(
    record: Record, read: Sequence[tuple[Taps, np.ndarray, np.ndarray]]
) -> list[Pair]:
    """`read` has the counted firings of each layer, with their effects and their ranked words."""
    effects: dict[tuple[int, int, int], float] = defaultdict(float)
    moved = set()
    for taps, own, named in read:
        apart = np.flatnonzero(stand_apart(record, taps, named))
        words = np.sort(named[apart, :2]).tolist()
        for text, (first, second), effect in zip(
            taps.text[apart].tolist(), words, own[apart].tolist(), strict=True
        ):
            effects[text, first, second] += effect
        moved |= _crossed(record, taps.only(apart), own[apart])
    by_text: dict[int, list[Pair]] = defaultdict(list)
    for (text, first, second), effect in sorted(effects.items(), key=lambda item: -abs(item[1])):
        if abs(effect) >= LEAST_TESTED and len(by_text[text]) < MOST_TESTED:
            numbers = record.word_numbers[text]
            pair = Pair(
                row=record.rows[text],
                first=first,
                second=second,
                effect=effect,
                moved=(text, numbers[first], numbers[second], effect > 0) in moved,
                contrast=record.contrast[text],
                logits=record.logits[text],
            )
            by_text[text].append(pair)
    return [pair for pairs in by_text.values() for pair in pairs]


def needed_pairs(
    pairs: Sequence[Pair], with_unknown: Callable[[Sequence[Edit]], np.ndarray]
) -> list[Pair]:
    """Those that pass the test. `with_unknown` gives the logits when those tokens are unknown."""
    if not pairs:
        return []
    edits = [
        Edit(pair.row, tokens)
        for pair in pairs
        for tokens in ((pair.second,), (pair.first,), (pair.first, pair.second))
    ]
    others = with_unknown(edits).reshape(len(pairs), 3, -1)
    tested = (
        replace(pair, logits=np.vstack([pair.logits, own]))
        for pair, own in zip(pairs, others, strict=True)
    )
    return [pair for pair in tested if pair.is_needed]


def _crossed(record: Record, taps: Taps, effects: np.ndarray) -> set[tuple[int, int, int, bool]]:
    """Where a tap moved across a gap, in these firings or those that feed them.

    Each is a text, two words by their numbers, and whether the firing speaks for the label.
    """
    if not len(effects):
        return set()
    *_, (readers, parts) = with_feeders(record, taps, effects)
    stand, first, second = skip_captures(record, readers).T
    counts = parts[stand] != 0
    stand, text = stand[counts], readers.text[stand[counts]]
    numbers = record.word_numbers
    columns = (text, numbers[text, first[counts]], numbers[text, second[counts]], parts[stand] > 0)
    return set(zip(*(column.tolist() for column in columns), strict=True))
