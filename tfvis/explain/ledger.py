"""An exact account of a network's answer: firings that name the same words make one *reason*."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tfvis.explain.firings import Firing, counted_firings, listed_firings
from tfvis.explain.naming import ranked_words
from tfvis.explain.pairs import Pair, likely_pairs, needed_pairs
from tfvis.networks.record import Edit, Record

WORDING_SHARE = 0.3  # of a reason's effect, for a longer wording to name it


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
    """A group joins a larger one of its own sign whose words contain its own, or lie among them."""
    groups = [
        Reason(words, sum([firing.effect for firing in firings]), firings, pairs.get(words))
        for words, firings in by_words.items()
    ]
    families: list[list[Reason]] = []
    holding: dict[int, list[int]] = defaultdict(list)  # by token: the families whose head has it
    for group in sorted(groups, key=_largest_first):
        words = set(group.tokens)
        for number in sorted([number for token in words for number in holding[token]]):
            head = families[number][0]
            nested = words.issubset(head.tokens) or words.issuperset(head.tokens)
            if nested and group.effect * head.effect > 0:
                families[number].append(group)
                break
        else:
            for token in words:
                holding[token].append(len(families))
            families.append([group])
    return sorted([_joined(family) for family in families], key=_largest_first)


def _joined(family: list[Reason]) -> Reason:
    """It takes its largest group's words, unless a longer wording brings enough of the effect."""
    reason = family[0]
    if len(family) > 1:
        effect = sum([group.effect for group in family])
        weighty = [group for group in family[1:] if group.effect / effect >= WORDING_SHARE]
        named = max([reason, *weighty], key=lambda group: len(group.tokens))
        firings = [firing for group in family for firing in group.firings]
        reason = Reason(named.tokens, effect, firings, named.pair)
    reason.firings.sort(reverse=reason.effect > 0)
    return reason


def _largest_first(reason: Reason) -> tuple[float, tuple[int, ...]]:
    return -abs(reason.effect), reason.tokens
