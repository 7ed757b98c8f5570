"""An exact account of a network's answer: firings that name the same words make one *reason*."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from tfvis.explain.firings import Firing, counted_firings, listed_firings
from tfvis.explain.naming import ranked_words
from tfvis.explain.pairs import Pair, likely_pairs, needed_pairs
from tfvis.networks.record import Edit, Record

WORDING_SHARE = 0.3  # of a reason's effect, for a longer wording to name it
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
        """Whether it is a skip capture: it needs both words, and a tap moved to reach one."""
        return self.pair is not None and self.pair.moved


def find_reasons(
    records: Iterable[Record], with_unknown: Callable[[Sequence[Edit]], np.ndarray]
) -> dict[int, list[Reason]]:
    """Each text's reasons, by its row and the largest first. The baseline is not among them.

    A firing that read two words across a gap keeps both only if the answer needs both. The tests
    of all the records run together, since a pass over a few texts is mostly overhead.
    """
    groups: dict[int, dict[tuple[int, ...], list[Firing]]] = {}
    reaching: list[tuple[int, Firing]] = []
    pairs: list[Pair] = []
    for record in records:
        groups |= {row: defaultdict(list) for row in record.rows}
        read = [(*each, ranked_words(record, each[0])) for each in counted_firings(record)]
        pairs += likely_pairs(record, read)
        for taps, effects, words in read:
            for row, apart, firing in zip(
                np.take(record.rows, taps.text).tolist(),
                words.apart.tolist(),
                listed_firings(record, taps, effects, words),
                strict=True,
            ):
                if apart:
                    reaching.append((row, firing))
                else:
                    groups[row][firing.tokens].append(firing)
    needed: dict[int, dict[tuple[int, ...], Pair]] = defaultdict(dict)
    for pair in needed_pairs(pairs, with_unknown):
        needed[pair.row][pair.first, pair.second] = pair
    for row, firing in reaching:
        if firing.tokens not in needed[row]:
            firing = firing._replace(tokens=(firing.best,))
        groups[row][firing.tokens].append(firing)
    return {row: _merged(by_words, needed[row]) for row, by_words in groups.items()}


def _merged(
    by_words: dict[tuple[int, ...], list[Firing]], pairs: dict[tuple[int, ...], Pair]
) -> list[Reason]:
    groups = [
        Reason(words, sum(map(_EFFECT, firings)), firings, pairs.get(words))
        for words, firings in by_words.items()
    ]
    groups.sort(key=_largest_first)
    if any(len(words) > 1 for words in by_words):
        groups = sorted(map(_joined, _families(groups)), key=_largest_first)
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
