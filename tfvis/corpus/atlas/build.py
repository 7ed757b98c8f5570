"""Builds the atlas: what each filter does on training text.

Its effects are the ones that reasons are made of, so the atlas and a sentence's page agree.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tfvis.corpus.atlas.patterns import best_patterns, tally_patterns
from tfvis.errors import TfvisError
from tfvis.explain.naming import words_by_tap
from tfvis.explain.taps import NO_WORD, peak_outputs, read_taps
from tfvis.model import Model
from tfvis.networks.checkpoint.atlas_file import ATLAS_VERSION, STRONG_EFFECT, Atlas, AtlasEntry
from tfvis.networks.record import Record
from tfvis.text.private import without_private
from tfvis.text.typed import TypedText

_MAX_TEXTS, _MAX_TOKENS = 5_000, 100_000
_WORDS = 6  # kept for each tap


def build_atlas(model: Model, texts: Sequence[str]) -> Atlas:
    sample = _sample(model, texts)
    peaks = {name: _Peaks(name, layer.filters) for name, layer in model.network.convs.items()}
    for record in model.records(text.text for text in sample):
        for layer in peaks.values():
            layer.add(record)
    entries = [entry for layer in peaks.values() for entry in _entries(model, sample, layer)]
    return Atlas(version=ATLAS_VERSION, texts=len(sample), filters=entries)


def _sample(model: Model, texts: Sequence[str]) -> list[TypedText]:
    sample, total = [], 0
    for text in random.Random(0).sample(list(texts), min(len(texts), _MAX_TEXTS)):
        if total < _MAX_TOKENS and (typed := model.read(without_private(text))).located:
            sample.append(typed)
            total += len(typed.located)
    if not sample:
        raise TfvisError("There is no text to build an atlas from.")
    return sample


class _Peaks:
    """What the taps of one layer's filters read at each text's peak."""

    def __init__(self, layer: str, filters: int) -> None:
        self.layer = layer
        self.fired = np.zeros(filters)  # counts of texts
        # Both by filter, then by tap.
        self.offsets = [defaultdict[int, list[float]](list) for _ in range(filters)]
        self.scores = [defaultdict[int, dict[str, float]](dict) for _ in range(filters)]

    def add(self, record: Record) -> None:
        conv = record.convs[self.layer]
        fires = conv.activation.max(1) > 0
        self.fired += fires.sum(0)
        texts, filters = np.nonzero(fires)
        peaks = read_taps(record, self.layer, texts, filters, peak_outputs(conv)[fires])
        for index, tap in np.argwhere(conv.kind == "dynamic").tolist():
            self.offsets[index][tap] += peaks.offset[peaks.filter == index, tap].tolist()
        tokens, scores = words_by_tap(record, peaks)
        stand, taps = np.nonzero(tokens != NO_WORD)
        columns = (texts[stand], filters[stand], taps, tokens[stand, taps], scores[stand, taps])
        for text, index, tap, token, score in zip(*(c.tolist() for c in columns), strict=True):
            best, word = self.scores[index][tap], record.texts[text].read_as[token]
            if score > best.get(word, 0):
                best[word] = score


def _entries(model: Model, sample: list[TypedText], peaks: _Peaks) -> Iterator[AtlasEntry]:
    firings = model.firings([text.text for text in sample], peaks.layer)
    tally = tally_patterns(firings, sample)
    strongest, typical = (
        best_patterns(model, peaks.layer, tally, sample, by) for by in ("activation", "effect")
    )
    by_text = firings.groupby(["filter", "row"])["effect"].sum().abs()
    strong = (by_text >= STRONG_EFFECT).groupby("filter").sum()
    sizes = by_text.groupby("filter").sum()
    by_class = firings["effect"].abs().groupby([firings["filter"], firings["towards"]]).sum()
    for index, fired in enumerate(peaks.fired):
        towards = by_class[index] if index in sizes else None
        offsets = {tap: np.array(seen) for tap, seen in peaks.offsets[index].items() if seen}
        yield AtlasEntry(
            layer=peaks.layer,
            filter=index,
            fires=round(fired / len(sample), 5),
            strong=round(strong.get(index, 0) / len(sample), 5),
            effect=round(sizes.get(index, 0) / len(sample), 4),
            favours=None if towards is None else towards.idxmax(),
            loyalty=None if towards is None else round(towards.max() / towards.sum(), 3),
            reach=round(float(np.abs(list(offsets.values())).mean()), 2) if offsets else 0.0,
            offsets={tap: _histogram(seen) for tap, seen in offsets.items()},
            words={tap: _best_scored(seen) for tap, seen in sorted(peaks.scores[index].items())},
            strongest=strongest[index],
            typical=typical[index],
        )


def _histogram(offsets: np.ndarray) -> dict[float, int]:
    halves = (2 * offsets).round().astype(int)
    return {half / 2: count for half, count in sorted(Counter(halves.tolist()).items())}


def _best_scored(scores: dict[str, float]) -> list[tuple[str, float]]:
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_WORDS]
    return [(word, round(scores[word], 2)) for word in best]
