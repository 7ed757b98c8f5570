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
from tfvis.explain.naming import Ranked
from tfvis.explain.taps import Taps
from tfvis.networks.record import Edit, Record

REAL_JOINT_EFFECT = 0.5  # log-odds
JOINT_SHARE = 1 / 3  # of the pair's effect
LIKELY_JOINT_EFFECT = 0.75  # with taps held still, for a pair to be worth a test
MOST_TESTED = 4  # pairs in one text, since each costs three passes
EXCERPT = 256  # tokens: in a longer text, the test reads only this many around the pair


@dataclass(frozen=True)
class Pair:
    """Two words with a gap between, and the firings that read them."""

    row: int  # of the text
    first: int
    second: int
    effect: float  # of those firings
    length: int  # of the text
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


def likely_pairs(record: Record, read: Sequence[tuple[Taps, np.ndarray, Ranked]]) -> list[Pair]:
    """Those whose own firings have a clear joint effect while every tap is held still.

    `read` has the counted firings of each layer, with their effects and their words.
    """
    totals: dict[tuple[int, int, int], float] = defaultdict(float)
    joints: dict[tuple[int, int, int], float] = defaultdict(float)
    for taps, effects, words in read:
        first, second = np.sort(words.tokens[:, :2]).T
        columns = (taps.text, first, second, effects, effects * _joint_share(taps, words))
        for *place, effect, joint in zip(*(c[words.apart].tolist() for c in columns), strict=True):
            totals[*place] += effect
            joints[*place] += joint
    by_text: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (text, one, other), joint in sorted(joints.items(), key=lambda item: -abs(item[1])):
        if abs(joint) >= LIKELY_JOINT_EFFECT:
            by_text[text].append((one, other))
    crossed = set()
    for taps, effects, words in read:
        chosen = words.apart & np.isin(taps.text, list(by_text))
        crossed |= _crossed(record, taps.only(chosen), effects[chosen])
    pairs = []
    for text, places in by_text.items():
        for one, other in places[:MOST_TESTED]:
            effect, numbers = totals[text, one, other], record.word_numbers[text]
            moved = (text, numbers[one], numbers[other], effect > 0) in crossed
            row, length = record.rows[text], int(record.lengths[text])
            contrast, logits = record.contrast[text], record.logits[text]
            pairs.append(Pair(row, one, other, effect, length, moved, contrast, logits))
    return pairs


def needed_pairs(
    pairs: Sequence[Pair], with_unknown: Callable[[Sequence[Edit]], np.ndarray]
) -> list[Pair]:
    """Those that pass the test. `with_unknown` gives the logits when those tokens are unknown."""
    if not pairs:
        return []
    edits = [_edits(pair) for pair in pairs]
    logits = with_unknown([edit for own in edits for edit in own])
    ends = np.cumsum([len(own) for own in edits])
    tested = []
    for pair, own in zip(pairs, np.split(logits, ends[:-1]), strict=True):
        if pair.length > EXCERPT:  # the whole text's answer moves as its excerpt's does
            own = pair.logits + own[:-1] - own[-1]
        tested.append(replace(pair, logits=np.vstack([pair.logits, own])))
    return [pair for pair in tested if pair.is_needed]


def _edits(pair: Pair) -> list[Edit]:
    """For the first word alone, the second alone, and neither; then any excerpt as it stands."""
    unknown: list[tuple[int, ...]] = [(pair.second,), (pair.first,), (pair.first, pair.second)]
    if pair.length <= EXCERPT:
        return [Edit(pair.row, tokens) for tokens in unknown]
    start = max(0, (pair.first + pair.second - EXCERPT) // 2)
    return [Edit(pair.row, tokens, slice(start, start + EXCERPT)) for tokens in [*unknown, ()]]


def _joint_share(taps: Taps, words: Ranked) -> np.ndarray:
    """(stands,): the joint part of each activation, when a word's absence only takes its score."""
    both, one, other = taps.activation, words.scores[:, 0], words.scores[:, 1]
    first, second, neither = ((both - lost).clip(min=0) for lost in (other, one, one + other))
    return np.asarray((both - first - second + neither) / both)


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
