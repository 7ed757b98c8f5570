"""Which words a firing scored. Reasons, Figure 5 and the atlas all start from this rule."""

from typing import NamedTuple

import numpy as np

from tfvis.explain.feeding import feeding_of
from tfvis.explain.taps import NO_WORD, Taps
from tfvis.networks.record import Record

MOST_WORDS = 3
NEEDED_SHARE = 1 / 3  # of the activation
# Of the best word's score. Beside a large bias, a stray neighbour passes NEEDED_SHARE too easily.
THIRD_WORD_SHARE = 1 / 2


class Ranked(NamedTuple):
    """The words that each of some placements scored, the best first."""

    tokens: np.ndarray  # (placements, 3), filled with NO_WORD
    scores: np.ndarray  # (placements, 3)
    apart: np.ndarray  # (placements,): it has two words, and something lies between them

    def in_text_order(self) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = list(zip(self.tokens[:, 0].tolist()))  # most have one word
        (others,) = np.nonzero((self.tokens != NO_WORD).sum(1) != 1)
        for row, tokens in zip(others.tolist(), np.sort(self.tokens[others]).tolist(), strict=True):
            found[row] = tuple(tokens[tokens.count(NO_WORD) :])
        return found


def ranked_words(record: Record, taps: Taps) -> Ranked:
    """Each placement's best word, and up to two more that give a third of its activation.

    The third must also score half as much as the best, and the three must stand side by side.
    Punctuation is never named, and a silent placement names nothing.
    """
    credit = _credit_by_word(record, taps)
    placements = np.arange(len(credit))
    tokens, scores = np.empty((len(credit), MOST_WORDS), int), np.empty((len(credit), MOST_WORDS))
    for rank in range(MOST_WORDS):
        tokens[:, rank] = best = credit.argmax(1)
        scores[:, rank] = credit[placements, best]
        credit[placements, best] = 0
    places = record.word_numbers[taps.text[:, None], tokens]
    named = (scores > 0) & (taps.activation > 0)[:, None]
    named[:, 1:] &= scores[:, 1:] >= NEEDED_SHARE * taps.activation[:, None]
    named[:, 2] &= (scores[:, 2] >= THIRD_WORD_SHARE * scores[:, 0]) & (np.ptp(places, 1) == 2)
    apart = named[:, 1] & ~named[:, 2] & (abs(places[:, 0] - places[:, 1]) > 1)
    return Ranked(np.where(named, tokens, NO_WORD), scores, apart)


def named_words(record: Record, taps: Taps) -> list[tuple[int, ...]]:
    return ranked_words(record, taps).in_text_order()


def word_credit(record: Record, taps: Taps, only_tap: int | None = None) -> np.ndarray:
    """(placements, tokens): the score that each owes to each token, through any layers."""
    if (measured := record.convs[taps.layer].credit) and only_tap is None:
        return measured(taps.output, taps.filter)
    placements, size = len(taps.text), max(1, record.lengths.max())
    if feeding := feeding_of(record, taps, only_tap):
        tokens, credit = _sparse_credit(record, feeding.feeders)
        # A word answers for a feeder's whole activation at most, and for none if it scored against.
        amounts = credit.clip(0, feeding.feeders.activation[:, None])
        return feeding.forward(tokens, amounts, size)
    if not record.convs[taps.layer].reads_words:
        return np.zeros((placements, size))
    chosen = slice(None) if only_tap is None else slice(only_tap, only_tap + 1)
    cell = np.arange(placements)[:, None, None] * size + taps.sides[:, chosen]
    credit = np.bincount(cell.ravel(), taps.parts[:, chosen].ravel(), placements * size)
    return credit.reshape(placements, size)


def words_by_tap(record: Record, taps: Taps) -> tuple[np.ndarray, np.ndarray]:
    """Both (placements, taps): the word that gives each tap the most, or NO_WORD, and how much."""
    tokens, amounts = [], []
    for tap in range(taps.base.shape[1]):
        credit = word_credit(record, taps, tap) * record.nameable[taps.text]
        tokens.append(np.where(credit.max(1) > 0, credit.argmax(1), NO_WORD))
        amounts.append(credit.max(1))
    return np.stack(tokens, 1), np.stack(amounts, 1)


def _credit_by_word(record: Record, taps: Taps) -> np.ndarray:
    """A word like "can't" is two tokens, but one to its reader: its "n't" stands for both."""
    credit: np.ndarray = word_credit(record, taps) * record.nameable[taps.text]
    placement, verb = np.nonzero((np.diff(record.word_numbers) == 0)[taps.text])
    halves = credit[placement, [verb, verb + 1]]
    credit[placement, verb + 1] = halves.clip(min=0).sum(0)
    credit[placement, verb] = 0
    return credit


def _sparse_credit(record: Record, taps: Taps) -> tuple[np.ndarray, np.ndarray]:
    """Tokens and their credit. A text has many feeders, and each reads only a few of its words."""
    if record.convs[taps.layer].reads_words:
        shape = (len(taps.text), 2 * taps.base.shape[1])
        return taps.sides.reshape(shape), taps.parts.reshape(shape)
    credit = word_credit(record, taps)
    return np.broadcast_to(np.arange(credit.shape[1]), credit.shape), credit
