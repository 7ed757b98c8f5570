"""Which words a firing needs. Reasons, Figure 5 and the atlas all name words by this rule."""

import numpy as np

from tfvis.explain.feeding import feeding_of
from tfvis.explain.taps import NO_WORD, Taps
from tfvis.networks.record import Record

MOST_WORDS = 3
NEEDED_SHARE = 1 / 3  # of the activation
# Of the best word's score. Beside a large bias, a stray neighbour passes NEEDED_SHARE too easily.
THIRD_WORD_SHARE = 1 / 2


def named_words(record: Record, taps: Taps, nameable: np.ndarray) -> list[tuple[int, ...]]:
    """For each stand: its best word, and up to two more that give a third of its activation.

    The last of three must also score half as much as the best.
    `nameable` is (texts, tokens), and False for punctuation. A silent stand names nothing.
    """
    credit = np.where(nameable[taps.text], word_credit(record, taps), 0)
    stands = np.arange(len(credit))
    named = np.full((len(credit), MOST_WORDS), NO_WORD)
    highest = credit.max(1)
    for rank in range(MOST_WORDS):
        best = credit.argmax(1)
        amount = credit[stands, best]
        needed = (amount > 0) & (taps.activation > 0)
        if rank > 0:
            needed &= amount >= NEEDED_SHARE * taps.activation
        if rank > 1:
            needed &= amount >= THIRD_WORD_SHARE * highest
        named[needed, rank] = best[needed]
        credit[stands, best] = 0
    named.sort(1)
    unnamed = (named == NO_WORD).sum(1)
    return [tuple(row[n:]) for row, n in zip(named.tolist(), unnamed.tolist(), strict=True)]


def word_credit(record: Record, taps: Taps, only_tap: int | None = None) -> np.ndarray:
    """(stands, tokens): the score that each stand owes to each token, through any layers."""
    stands, size = len(taps.text), max(1, record.lengths.max())
    if feeding := feeding_of(record, taps, only_tap):
        tokens, credit = _sparse_credit(record, feeding.feeders)
        # A word answers for a feeder's whole activation at most, and for none if it scored against.
        amounts = credit.clip(0, feeding.feeders.activation[:, None])
        return feeding.forward(tokens, amounts, size)
    if not record.convs[taps.layer].reads_words:
        return np.zeros((stands, size))
    chosen = slice(None) if only_tap is None else slice(only_tap, only_tap + 1)
    cell = np.arange(stands)[:, None, None] * size + taps.sides[:, chosen]
    credit = np.bincount(cell.ravel(), taps.parts[:, chosen].ravel(), stands * size)
    return credit.reshape(stands, size)


def words_by_tap(record: Record, taps: Taps, nameable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both (stands, taps): the word that gives each tap the most, or NO_WORD, and how much."""
    tokens, amounts = [], []
    for tap in range(taps.base.shape[1]):
        credit = np.where(nameable[taps.text], word_credit(record, taps, tap), 0)
        tokens.append(np.where(credit.max(1) > 0, credit.argmax(1), NO_WORD))
        amounts.append(credit.max(1))
    return np.stack(tokens, 1), np.stack(amounts, 1)


def _sparse_credit(record: Record, taps: Taps) -> tuple[np.ndarray, np.ndarray]:
    """Tokens and their credit. A text has many feeders, and each reads only a few of its words."""
    if record.convs[taps.layer].reads_words:
        shape = (len(taps.text), 2 * taps.base.shape[1])
        return taps.sides.reshape(shape), taps.parts.reshape(shape)
    credit = word_credit(record, taps)
    return np.broadcast_to(np.arange(credit.shape[1]), credit.shape), credit
