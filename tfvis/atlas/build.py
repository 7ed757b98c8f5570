"""Builds the atlas: what each filter does on training text."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from tfvis.checkpoint.atlas_file import Atlas, AtlasEntry, Pattern
from tfvis.checkpoint.contents import Checkpoint
from tfvis.errors import TfvisError
from tfvis.explain.ledger import filter_effects
from tfvis.explain.naming import named_words, words_by_tap
from tfvis.explain.taps import NO_WORD, peak_taps
from tfvis.models.record import contest
from tfvis.scoring.readings import ReadBatch, read_batches

PLACEHOLDER = "_"
_MAX_TEXTS, _MAX_TOKENS = 7_000, 150_000
_WORDS, _PATTERNS = 6, 6
_MAX_EXAMPLE_GAP = 20


@dataclass
class _Seen:
    """One filter at its strongest position, in the texts on which it fires."""

    fired: int = 0
    offsets: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    words: dict[int, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    patterns: list[tuple[float, str, str]] = field(default_factory=list)


def build_atlas(model: Checkpoint, texts: Sequence[str]) -> Atlas:
    sample = _sample(model, texts)
    layers = model.network.convs
    seen = {name: [_Seen() for _ in range(layer.filters)] for name, layer in layers.items()}
    totals = {name: np.zeros((len(model.labels), each.filters)) for name, each in layers.items()}
    for batch in read_batches(model, sample, ledger=True):
        labels, rivals = contest(batch.record.logits)
        for name, effects in filter_effects(batch.record).items():
            np.add.at(totals[name], labels, effects)
            np.add.at(totals[name], rivals, -effects)
            _note_peaks(seen[name], batch, name)
    entries = [
        _entry(name, index, filter_seen, len(sample), _favoured(model, totals[name][:, index]))
        for name in layers
        for index, filter_seen in enumerate(seen[name])
    ]
    return Atlas(texts=len(sample), filters=entries)


def _sample(model: Checkpoint, texts: Sequence[str]) -> list[str]:
    sample, total = [], 0
    for text in random.Random(0).sample(list(texts), min(len(texts), _MAX_TEXTS)):
        if total < _MAX_TOKENS and (tokens := model.tokenizer.split(text)):
            sample.append(text)
            total += len(tokens)
    if not sample:
        raise TfvisError("There is no text to build an atlas from.")
    return sample


def _note_peaks(seen: list[_Seen], batch: ReadBatch, layer: str) -> None:
    taps, kinds = peak_taps(batch.record, layer), batch.record.convs[layer].kind
    dynamic = [np.flatnonzero(row == "dynamic").tolist() for row in kinds]
    named = named_words(batch.record, taps, batch.nameable)
    words, scores = (each.tolist() for each in words_by_tap(batch.record, taps, batch.nameable))
    offsets, word_counts = taps.offset.tolist(), batch.nameable.sum(1)
    for stand in np.flatnonzero(taps.activation > 0).tolist():
        text, index = taps.text[stand], taps.filter[stand]
        typed, own = batch.texts[text], seen[index]
        own.fired += 1
        for tap in dynamic[index]:
            own.offsets[tap].append(offsets[stand][tap])
        for tap, (word, score) in enumerate(zip(words[stand], scores[stand], strict=True)):
            if word != NO_WORD and score > own.words[tap].get(typed.tokens[word], 0):
                own.words[tap][typed.tokens[word]] = score
        read = named[stand]
        if 0 < len(read) < word_counts[text]:  # never a whole text
            pattern, example = typed.spell(read).lower(), _example(list(read), typed.tokens)
            own.patterns.append((float(taps.activation[stand]), pattern, example))


def _example(read: list[int], tokens: list[str]) -> str:
    parts = [tokens[read[0]]]
    for before, index in pairwise(read):
        parts += [PLACEHOLDER] * min(index - before - 1, _MAX_EXAMPLE_GAP) + [tokens[index]]
    return " ".join(parts)


def _favoured(model: Checkpoint, totals: np.ndarray) -> str | None:
    return model.labels[totals.argmax()] if totals.max() > 0 else None


def _entry(layer: str, index: int, seen: _Seen, texts: int, favours: str | None) -> AtlasEntry:
    counts = Counter(words for _, words, _ in seen.patterns)
    ranked = sorted(seen.patterns, reverse=True)

    def distinct(rows: list[tuple[float, str, str]]) -> list[Pattern]:
        found: dict[str, Pattern] = {}
        for activation, words, example in rows:
            if len(found) == _PATTERNS:
                break
            pattern = Pattern(
                words=words, example=example, activation=round(activation, 2), count=counts[words]
            )
            found.setdefault(words, pattern)
        return list(found.values())

    distances = [abs(offset) for offsets in seen.offsets.values() for offset in offsets]
    return AtlasEntry(
        layer=layer,
        filter=index,
        fires=round(seen.fired / texts, 5),
        favours=favours,
        reach=round(float(np.mean(distances)), 2) if distances else 0.0,
        offsets={
            tap: dict(sorted(Counter(round(2 * offset) / 2 for offset in offsets).items()))
            for tap, offsets in seen.offsets.items()
        },
        words={
            tap: [(word, round(scores[word], 2)) for word in _largest(scores)]
            for tap, scores in sorted(seen.words.items())
        },
        strongest=distinct(ranked),
        typical=distinct(ranked[len(ranked) // 2 :]),  # from the median activation down
    )


def _largest(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:_WORDS]
