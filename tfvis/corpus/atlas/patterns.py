"""The patterns that each filter reads, with the effects that they had."""

from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np

from tfvis.corpus.readings import ReadBatch, read_batches
from tfvis.explain.ledger import firing_effects
from tfvis.explain.naming import named_words
from tfvis.explain.typed import TypedText
from tfvis.networks.checkpoint.atlas_file import Pattern
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.record import contest

PLACEHOLDER = "_"
_KEPT, _TRIED = 6, 18  # patterns in each of a filter's two lists
_LONGEST_GAP = 20
FilterName = tuple[str, int]


@dataclass(slots=True)
class _Seen:
    """One pattern, as read by one filter in favour of one class."""

    effect: float = 0.0
    texts: set[int] = field(default_factory=set)
    activation: float = 0.0  # the highest, which was for these tokens of this text:
    place: tuple[TypedText, tuple[int, ...]] = field(init=False)


class PatternTally:
    def __init__(self, model: Checkpoint) -> None:
        self._model = model
        self._seen: dict[FilterName, dict[tuple[str, int], _Seen]] = {
            (name, index): {}
            for name, layer in model.network.convs.items()
            for index in range(layer.filters)
        }

    def add(self, batch: ReadBatch) -> None:
        word_counts = batch.nameable.sum(1).tolist()

        @cache
        def spell(text: int, tokens: tuple[int, ...]) -> str:
            """Nothing for a whole text, which an atlas never quotes."""
            typed = batch.texts[text]
            is_whole = len(typed.with_verbs(tokens)) >= word_counts[text]
            return "" if is_whole else typed.spell(tokens).lower()

        labels, rivals = contest(batch.record.logits)
        for taps, effects in firing_effects(batch.record):
            towards = np.where(effects >= 0, labels[taps.text], rivals[taps.text])
            columns = (taps.text, taps.filter, taps.activation, abs(effects), towards)
            named = named_words(batch.record, taps, batch.nameable)
            rows = zip(named, *(column.tolist() for column in columns), strict=True)
            for tokens, text, index, activation, effect, label in rows:
                words = spell(text, tokens)
                if effect == 0 or not words:
                    continue
                own, key = self._seen[taps.layer, index], (words, label)
                seen = own.get(key) or own.setdefault(key, _Seen())
                seen.effect += effect
                seen.texts.add(batch.indices[text])
                if activation > seen.activation:
                    seen.activation, seen.place = activation, (batch.texts[text], tokens)

    def best(self, by: str) -> dict[FilterName, list[Pattern]]:
        """Each filter's patterns of greatest "activation" or "effect".

        A pattern is left out if its example, having lost its sentence, does not fire the filter.
        """
        tried = {}
        for name, own in self._seen.items():
            ranked = sorted(own.items(), key=lambda item: -getattr(item[1], by))
            tried[name] = [self._pattern(*key, seen) for key, seen in ranked[:_TRIED]]
        fired = _fired_by(self._model, {each.example for row in tried.values() for each in row})
        best = {}
        for (layer, index), patterns in tried.items():
            distinct: dict[str, Pattern] = {}
            for pattern in patterns:
                if fired[pattern.example, layer][index]:
                    distinct.setdefault(pattern.words, pattern)
            best[layer, index] = list(distinct.values())[:_KEPT]
        return best

    def _pattern(self, words: str, label: int, seen: _Seen) -> Pattern:
        return Pattern(
            words=words,
            example=_example(*seen.place),
            activation=round(seen.activation, 2),
            count=len(seen.texts),
            towards=self._model.labels[label],
            effect=round(seen.effect, 2),
        )


def _example(typed: TypedText, tokens: tuple[int, ...]) -> str:
    """Such as "isn't _ _ good"."""
    runs: list[list[int]] = []
    for token in typed.with_verbs(tokens):
        if runs and token == runs[-1][-1] + 1:
            runs[-1].append(token)
        else:
            runs.append([token])
    parts = [typed.spell(runs[0])]
    for before, run in pairwise(runs):
        parts += [PLACEHOLDER] * min(run[0] - before[-1] - 1, _LONGEST_GAP)
        parts.append(typed.spell(run))
    return " ".join(parts).lower()


def _fired_by(model: Checkpoint, examples: set[str]) -> dict[tuple[str, str], np.ndarray]:
    """By example and layer: whether each filter fires."""
    return {
        (typed.text, layer): fires
        for batch in read_batches(model, sorted(examples))
        for layer, conv in batch.record.convs.items()
        for typed, fires in zip(batch.texts, conv.activation.max(1) > 0, strict=True)
    }
