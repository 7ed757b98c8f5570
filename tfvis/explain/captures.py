"""The words that a filter read, as a short pattern, and skip captures."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from tfvis.explain.taps import NO_WORD, Taps
from tfvis.text.tokens import is_word

GAP = "…"
CAPTURE_SHARE = 0.2
_PATTERN_SHARE = 0.12
_PATTERN_WORDS = 4


def words_read(taps: Taps) -> np.ndarray:
    """(texts, filters, taps): the tokens behind each filter's main taps, else NO_WORD."""
    share = taps.share
    cut = np.sort(share, -1)[..., -_PATTERN_WORDS, None].clip(min=_PATTERN_SHARE)
    return np.where(share >= cut, taps.word, NO_WORD)


def in_order(words: np.ndarray) -> list[int]:
    """One filter's row of `words_read`, as distinct token indices."""
    return sorted(set(words.tolist()) - {NO_WORD})


def spell(indices: Sequence[int], words: Sequence[str]) -> str:
    """Such as "not … all that boring"."""
    parts = [words[index] for index in indices[:1]]
    for before, index in pairwise(indices):
        parts += [GAP] * (index - before > 1) + [words[index]]
    return " ".join(parts)


def is_gapped(indices: Sequence[int]) -> bool:
    return any(after - before > 1 for before, after in pairwise(indices))


def capturing_filters(taps: Taps, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(texts, filters): whether the filter makes a skip capture of each text's two tokens.

    It is active, has a tap within half a word of each that gives a fifth or more of its positive
    score, and one of those taps is dynamic and moved half a word or more.
    """
    strong, moved = _strong_and_moved(taps)
    on_first, on_second = (
        strong & (abs(taps.location - token[:, None, None]) <= 0.5) for token in (first, second)
    )
    return np.asarray(
        on_first.any(-1) & on_second.any(-1) & ((on_first | on_second) & moved).any(-1)
    )


def captures(taps: Taps, words: Sequence[str]) -> pd.DataFrame:
    """Every skip capture of two words with a gap between, in one text, strongest first."""
    strong, moved = (values[0] for values in _strong_and_moved(taps))
    found = {}
    for index in np.flatnonzero((strong & moved).any(-1)).tolist():
        for one, other in combinations(np.flatnonzero(strong[index]), 2):
            pair = sorted(taps.word[0, index, [one, other]].tolist())
            if (
                moved[index, [one, other]].any()
                and is_gapped(pair)
                and all(token != NO_WORD and is_word(words[token]) for token in pair)
            ):
                found[index, *pair] = (spell(pair, words), taps.activation[0, index])
    rows = sorted((key + value for key, value in found.items()), key=lambda row: -row[-1])
    return pd.DataFrame(rows, columns=["filter", "first", "second", "pattern", "activation"])


def _strong_and_moved(taps: Taps) -> tuple[np.ndarray, np.ndarray]:
    strong = (taps.share >= CAPTURE_SHARE) & (taps.activation > 0)[..., None]
    return strong, (taps.kind == "dynamic") & (abs(taps.offset) >= 0.5)
