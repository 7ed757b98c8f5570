"""Builds the atlas: what each filter does on training text."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import torch

from tfvis.checkpoint.atlas_file import Atlas, AtlasEntry, Pattern
from tfvis.checkpoint.contents import Checkpoint
from tfvis.errors import TfvisError
from tfvis.explain.captures import in_order, spell, words_read
from tfvis.explain.effects import reliances
from tfvis.explain.taps import NO_WORD, Taps, read_taps
from tfvis.text.tokens import is_word

PLACEHOLDER = "_"
_MAX_TEXTS, _MAX_TOKENS = 7_000, 150_000
_TEXTS_FOR_CLASS = 500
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
    tokens = _sample(model, texts)
    layers = model.network.convs
    seen = {name: [_Seen() for _ in range(layer.filters)] for name, layer in layers.items()}
    for batch, reliance in reliances(model, tokens):
        for name in layers:
            taps = read_taps(reliance.result, name, reliance.lengths)
            _record(seen[name], taps, [tokens[index] for index in batch])
    favours = _favoured_classes(model, tokens[:_TEXTS_FOR_CLASS])
    entries = [
        _entry(name, index, filter_seen, len(tokens), favours[name][index])
        for name in layers
        for index, filter_seen in enumerate(seen[name])
    ]
    return Atlas(texts=len(tokens), filters=entries)


def _sample(model: Checkpoint, texts: Sequence[str]) -> list[list[str]]:
    sample, total = [], 0
    for text in random.Random(0).sample(list(texts), min(len(texts), _MAX_TEXTS)):
        if total < _MAX_TOKENS and (tokens := model.tokenizer.split(text)):
            sample.append(tokens)
            total += len(tokens)
    if not sample:
        raise TfvisError("There is no text to build an atlas from.")
    return sample


def _record(seen: list[_Seen], taps: Taps, texts: list[list[str]]) -> None:
    dynamic = [np.flatnonzero(kinds == "dynamic").tolist() for kinds in taps.kind]
    main_words = words_read(taps)
    for text, tokens in enumerate(texts):
        word_count = sum(map(is_word, tokens))
        offsets, words, scores = (a[text].tolist() for a in (taps.offset, taps.word, taps.score))
        for index in np.flatnonzero(taps.activation[text] > 0).tolist():
            record = seen[index]
            record.fired += 1
            for tap in dynamic[index]:
                record.offsets[tap].append(offsets[index][tap])
            for tap, (word, score) in enumerate(zip(words[index], scores[index], strict=True)):
                if word != NO_WORD and score > record.words[tap].get(tokens[word], 0):
                    record.words[tap][tokens[word]] = score
            read = in_order(main_words[text, index])
            if read and sum(is_word(tokens[i]) for i in read) < word_count:  # never a whole text
                activation = float(taps.activation[text, index])
                record.patterns.append((activation, spell(read, tokens), _example(read, tokens)))


def _example(read: list[int], tokens: list[str]) -> str:
    parts = [tokens[read[0]]]
    for before, index in pairwise(read):
        parts += [PLACEHOLDER] * min(index - before - 1, _MAX_EXAMPLE_GAP) + [tokens[index]]
    return " ".join(parts)


def _favoured_classes(model: Checkpoint, tokens: list[list[str]]) -> dict[str, list[str | None]]:
    classes = len(model.labels)
    totals = {name: np.zeros((classes, c.filters)) for name, c in model.network.convs.items()}
    for batch, reliance in reliances(model, tokens):
        for label in range(classes):
            for name, effects in reliance.on(torch.full((len(batch),), label)).items():
                totals[name][label] += effects.sum(0)
    return {
        name: [model.labels[column.argmax()] if column.max() > 0 else None for column in total.T]
        for name, total in totals.items()
    }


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
