"""Builds the atlas: what each filter does on training text.

Its effects are the ones that reasons are made of, so the atlas and a sentence's page agree.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from tfvis.corpus.atlas.patterns import PatternTally
from tfvis.corpus.readings import ReadBatch, read_batches
from tfvis.errors import TfvisError
from tfvis.explain.ledger import filter_effects
from tfvis.explain.naming import words_by_tap
from tfvis.explain.taps import NO_WORD, Taps, peak_outputs, read_taps
from tfvis.networks.checkpoint.atlas_file import (
    ATLAS_VERSION,
    STRONG_EFFECT,
    Atlas,
    AtlasEntry,
    Pattern,
)
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.record import contest

_MAX_TEXTS, _MAX_TOKENS = 5_000, 100_000
_WORDS = 6  # kept for each tap


def build_atlas(model: Checkpoint, texts: Sequence[str]) -> Atlas:
    sample = _sample(model, texts)
    patterns = PatternTally(model)
    layers = {
        name: _LayerTally(name, layer.filters, model.labels)
        for name, layer in model.network.convs.items()
    }
    for batch in read_batches(model, sample, ledger=True):
        patterns.add(batch)
        for name, effects in filter_effects(batch.record).items():
            layers[name].add(batch, effects)
    strongest, typical = patterns.best("activation"), patterns.best("effect")
    entries = [
        layers[name].entry(index, strongest[name, index], typical[name, index])
        for name, index in strongest
    ]
    return Atlas(version=ATLAS_VERSION, texts=len(sample), filters=entries)


def _sample(model: Checkpoint, texts: Sequence[str]) -> list[str]:
    sample, total = [], 0
    for text in random.Random(0).sample(list(texts), min(len(texts), _MAX_TEXTS)):
        if total < _MAX_TOKENS and (tokens := model.tokenizer.split(text)):
            sample.append(text)
            total += len(tokens)
    if not sample:
        raise TfvisError("There is no text to build an atlas from.")
    return sample


class _LayerTally:
    """One layer's filters: their effects, and what their taps read at each text's peak."""

    def __init__(self, layer: str, filters: int, labels: Sequence[str]) -> None:
        self._layer, self._labels = layer, labels
        self._texts = 0
        self._fired, self._strong = np.zeros(filters), np.zeros(filters)  # counts of texts
        self._towards = np.zeros((len(labels), filters))  # summed effects
        # Both by filter, then by tap.
        self._offsets = [defaultdict[int, list[float]](list) for _ in range(filters)]
        self._scores = [defaultdict[int, dict[str, float]](dict) for _ in range(filters)]

    def add(self, batch: ReadBatch, effects: np.ndarray) -> None:
        """`effects` is (texts, filters)."""
        labels, rivals = contest(batch.record.logits)
        np.add.at(self._towards, labels, effects.clip(min=0))
        np.add.at(self._towards, rivals, -effects.clip(max=0))
        self._strong += (abs(effects) >= STRONG_EFFECT).sum(0)
        self._texts += len(effects)

        conv = batch.record.convs[self._layer]
        fires = conv.activation.max(1) > 0
        self._fired += fires.sum(0)
        texts, filters = np.nonzero(fires)
        peaks = read_taps(batch.record, self._layer, texts, filters, peak_outputs(conv)[fires])
        for index, tap in np.argwhere(conv.kind == "dynamic").tolist():
            self._offsets[index][tap] += peaks.offset[peaks.filter == index, tap].tolist()
        self._add_words(batch, peaks)

    def _add_words(self, batch: ReadBatch, peaks: Taps) -> None:
        tokens, scores = words_by_tap(batch.record, peaks, batch.nameable)
        stand, taps = np.nonzero(tokens != NO_WORD)
        columns = (peaks.text[stand], peaks.filter[stand], taps, tokens[stand, taps])
        for text, index, tap, token, score in zip(
            *(column.tolist() for column in (*columns, scores[stand, taps])), strict=True
        ):
            best, word = self._scores[index][tap], batch.texts[text].tokens[token]
            if score > best.get(word, 0):
                best[word] = score

    def entry(self, index: int, strongest: list[Pattern], typical: list[Pattern]) -> AtlasEntry:
        towards = self._towards[:, index]
        total = towards.sum()
        offsets = {tap: np.array(seen) for tap, seen in self._offsets[index].items() if seen}
        return AtlasEntry(
            layer=self._layer,
            filter=index,
            fires=round(self._fired[index] / self._texts, 5),
            strong=round(self._strong[index] / self._texts, 5),
            effect=round(total / self._texts, 4),
            favours=self._labels[int(towards.argmax())] if total else None,
            loyalty=round(towards.max() / total, 3) if total else None,
            reach=round(float(np.abs(list(offsets.values())).mean()), 2) if offsets else 0.0,
            offsets={tap: _histogram(seen) for tap, seen in offsets.items()},
            words={tap: _best_scored(seen) for tap, seen in sorted(self._scores[index].items())},
            strongest=strongest,
            typical=typical,
        )


def _histogram(offsets: np.ndarray) -> dict[float, int]:
    halves = (2 * offsets).round().astype(int)
    return {half / 2: count for half, count in sorted(Counter(halves.tolist()).items())}


def _best_scored(scores: dict[str, float]) -> list[tuple[str, float]]:
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_WORDS]
    return [(word, round(scores[word], 2)) for word in best]
