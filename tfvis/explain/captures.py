"""Where taps landed, for `trace.captures()`. Whether the answer needs both words is in pairs.py."""

import numpy as np

from tfvis.explain.taps import NO_WORD, Taps, nearest_tokens
from tfvis.networks.record import Record

STRONG_SHARE = 0.2
LEAST_MOVE = 0.5  # positions


def skip_captures(record: Record, taps: Taps) -> np.ndarray:
    """A row a capture: the placement's index in `taps`, then the first token and the second.

    The filter fires, and has a tap within half a word of each token that gives a fifth or more of
    its positive score. One of those two taps is dynamic, and moved half a word or more.
    """
    conv = record.convs[taps.layer]
    if not conv.reads_words:
        return np.empty((0, 3), int)
    token = nearest_tokens(record, taps)
    strong = (taps.share >= STRONG_SHARE) & (taps.activation > 0)[:, None] & (token != NO_WORD)
    moved = (conv.kind[taps.filter] == "dynamic") & (abs(taps.offset) >= LEAST_MOVE)
    both_strong = strong[:, :, None] & strong[:, None]
    either_moved = moved[:, :, None] | moved[:, None]
    gap_between = token[:, None] - token[:, :, None] > 1
    placement, one, other = np.nonzero(both_strong & either_moved & gap_between)
    return np.unique(
        np.stack([placement, token[placement, one], token[placement, other]], 1), axis=0
    )
