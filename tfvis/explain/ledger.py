"""An exact account of a network's answer: firings that name the same words make one *reason*."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from tfvis.explain.firings import Firing, counted_firings, listed_firings
from tfvis.explain.naming import Ranked, ranked_words
from tfvis.explain.pairs import Pair, Question, RunHidden, answer_pairs
from tfvis.explain.taps import Taps
from tfvis.networks.record import Record

WORDING_SHARE = 0.3  # of a reason's effect, for a longer wording to name it
JOINT_SHARE = 1 / 3  # of the effect of two words' firings, for a reason to name both
LIKELY_JOINT_EFFECT = 0.75  # with taps held still, for a pair to be worth a test
MOST_TESTED = 4  # pairs in one text, since each costs three passes
_EFFECT = attrgetter("effect")


@dataclass(slots=True)
class Reason:
    tokens: tuple[int, ...]  # none for the firings that read only padding and punctuation
    effect: float
    firings: list[Firing]  # those that push the reason's own way come first, the strongest first
    pair: Pair | None = None  # if its words stand apart: the test that showed it to need both

    @property
    def towards(self) -> int:
        return self.firings[0].towards

    @property
    def skip(self) -> bool:
        return self.pair is not None and self.pair.skip


def find_reasons(record: Record, run_hidden: RunHidden) -> list[list[Reason]]:
    """Each text's reasons, the largest first. The baseline is not among them.

    A firing that read two words across a gap keeps both only if the answer needs both.
    """
    read = [(*each, ranked_words(record, each[0])) for each in counted_firings(record)]
    likely = _likely_pairs(read)
    needed: list[dict[tuple[int, ...], Pair]] = [{} for _ in record.rows]
    pairs = answer_pairs(record, list(likely), run_hidden)
    for ((text, _, _), effect), pair in zip(likely.items(), pairs, strict=True):
        if pair.together and pair.joint * np.sign(effect) >= JOINT_SHARE * abs(effect):
            needed[text][pair.first, pair.second] = pair
    groups: list[dict[tuple[int, ...], list[Firing]]] = [defaultdict(list) for _ in record.rows]
    for taps, effects, words in read:
        firings = listed_firings(record, taps, effects, words)
        for text, apart, firing in zip(
            taps.text.tolist(), words.apart.tolist(), firings, strict=True
        ):
            if apart and firing.tokens not in needed[text]:
                firing = firing._replace(tokens=(firing.best,))
            groups[text][firing.tokens].append(firing)
    return list(map(_merged, groups, needed))


def _likely_pairs(read: Sequence[tuple[Taps, np.ndarray, Ranked]]) -> dict[Question, float]:
    """Those whose firings have a clear joint effect with every tap held still, and their effect."""
    totals: dict[Question, float] = defaultdict(float)
    joints: dict[Question, float] = defaultdict(float)
    for taps, effects, words in read:
        both, one, other = taps.activation, words.scores[:, 0], words.scores[:, 1]
        first, second, neither = ((both - lost).clip(min=0) for lost in (other, one, one + other))
        joint = effects * (both - first - second + neither) / both
        columns = (taps.text, *np.sort(words.tokens[:, :2]).T, effects, joint)
        rows = zip(*(column[words.apart].tolist() for column in columns), strict=True)
        for text, earlier, later, effect, part in rows:
            totals[text, earlier, later] += effect
            joints[text, earlier, later] += part
    by_text: dict[int, list[Question]] = defaultdict(list)
    for question, part in sorted(joints.items(), key=lambda item: -abs(item[1])):
        if abs(part) >= LIKELY_JOINT_EFFECT:
            by_text[question[0]].append(question)
    return {each: totals[each] for own in by_text.values() for each in own[:MOST_TESTED]}


def _merged(
    by_words: dict[tuple[int, ...], list[Firing]], pairs: dict[tuple[int, ...], Pair]
) -> list[Reason]:
    groups = [
        Reason(words, sum(map(_EFFECT, firings)), firings, pairs.get(words))
        for words, firings in by_words.items()
    ]
    # Only the few groups that touch a longer wording can merge.
    shared = {token for words in by_words if len(words) > 1 for token in words}
    if touching := [group for group in groups if not shared.isdisjoint(group.tokens)]:
        groups = [group for group in groups if shared.isdisjoint(group.tokens)]
        groups += map(_joined, _families(sorted(touching, key=_largest_first)))
    groups.sort(key=_largest_first)
    for reason in groups:
        reason.firings.sort(reverse=reason.effect > 0)
    return groups


def _families(groups: list[Reason]) -> list[list[Reason]]:
    """A group joins a larger one of its own sign whose words contain its own, or lie among them."""
    families: list[list[Reason]] = []
    holding: dict[int, list[int]] = {}  # by token: the families whose head has it
    for group in groups:
        sharing = [number for token in group.tokens for number in holding.get(token, ())]
        for number in sorted(sharing):
            head, words = families[number][0], set(group.tokens)
            nested = words.issubset(head.tokens) or words.issuperset(head.tokens)
            if nested and group.effect * head.effect > 0:
                families[number].append(group)
                break
        else:
            for token in group.tokens:
                holding.setdefault(token, []).append(len(families))
            families.append([group])
    return families


def _joined(family: list[Reason]) -> Reason:
    """It takes its largest group's words, unless a longer wording brings enough of the effect."""
    if len(family) == 1:
        return family[0]
    effect = sum(map(_EFFECT, family))
    weighty = [group for group in family[1:] if group.effect / effect >= WORDING_SHARE]
    named = max([family[0], *weighty], key=lambda group: len(group.tokens))
    firings = [firing for group in family for firing in group.firings]
    return Reason(named.tokens, effect, firings, named.pair)


def _largest_first(reason: Reason) -> tuple[float, tuple[int, ...]]:
    return -abs(reason.effect), reason.tokens
