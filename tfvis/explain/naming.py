"""Which words a firing scored. Reasons, Figure 5 and the atlas all start from this rule."""

import numpy as np

from tfvis.explain.feeding import feeding_of
from tfvis.explain.taps import NO_WORD, Taps
from tfvis.networks.record import Record

MOST_WORDS = 3
NEEDED_SHARE = 1 / 3  # of the activation
# Of the best word's score. Beside a large bias, a stray neighbour passes NEEDED_SHARE too easily.
THIRD_WORD_SHARE = 1 / 2


def ranked_words(record: Record, taps: Taps) -> np.ndarray:
    """(stands, 3): each stand's best token, and up to two more that give a third of its activation.

    The third must also score half as much as the best, and the three must stand side by side.
    NO_WORD fills the rest. Punctuation is never named, and a silent stand names nothing.
    """
    credit = _credit_by_word(record, taps)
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
        named[:, rank] = np.where(needed, best, NO_WORD)
        credit[stands, best] = 0
    named[stand_apart(record, taps, named), 2] = NO_WORD
    return named


def stand_apart(record: Record, taps: Taps, named: np.ndarray) -> np.ndarray:
    """(stands,): whether anything lies between the tokens that `ranked_words` gave."""
    places = record.word_numbers[taps.text[:, None], named]
    is_named = named != NO_WORD
    places = np.where(is_named, places, places[:, :1])
    return np.asarray(np.ptp(places, axis=1) >= np.maximum(1, is_named.sum(1)))


def in_text_order(named: np.ndarray) -> list[tuple[int, ...]]:
    unnamed = (named == NO_WORD).sum(1).tolist()
    return [tuple(row[n:]) for row, n in zip(np.sort(named).tolist(), unnamed, strict=True)]


def named_words(record: Record, taps: Taps) -> list[tuple[int, ...]]:
    return in_text_order(ranked_words(record, taps))


def word_credit(record: Record, taps: Taps, only_tap: int | None = None) -> np.ndarray:
    """(stands, tokens): the score that each stand owes to each token, through any layers."""
    if (measured := record.convs[taps.layer].credit) and only_tap is None:
        return measured(taps.output, taps.filter)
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


def words_by_tap(record: Record, taps: Taps) -> tuple[np.ndarray, np.ndarray]:
    """Both (stands, taps): the word that gives each tap the most, or NO_WORD, and how much."""
    tokens, amounts = [], []
    for tap in range(taps.base.shape[1]):
        credit = word_credit(record, taps, tap) * record.nameable[taps.text]
        tokens.append(np.where(credit.max(1) > 0, credit.argmax(1), NO_WORD))
        amounts.append(credit.max(1))
    return np.stack(tokens, 1), np.stack(amounts, 1)


def _credit_by_word(record: Record, taps: Taps) -> np.ndarray:
    """A word like "can't" is two tokens, but one to its reader: its "n't" stands for both."""
    credit: np.ndarray = word_credit(record, taps) * record.nameable[taps.text]
    stand, verb = np.nonzero((np.diff(record.word_numbers) == 0)[taps.text])
    credit[stand, verb + 1] = credit[stand, verb + 1].clip(min=0) + credit[stand, verb].clip(min=0)
    credit[stand, verb] = 0
    return credit


def _sparse_credit(record: Record, taps: Taps) -> tuple[np.ndarray, np.ndarray]:
    """Tokens and their credit. A text has many feeders, and each reads only a few of its words."""
    if record.convs[taps.layer].reads_words:
        shape = (len(taps.text), 2 * taps.base.shape[1])
        return taps.sides.reshape(shape), taps.parts.reshape(shape)
    credit = word_credit(record, taps)
    return np.broadcast_to(np.arange(credit.shape[1]), credit.shape), credit
