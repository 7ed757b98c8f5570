"""What words do to an answer, measured by taking them out and running the network again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tfvis.explain.reading import Reading, softmax


def falls_without(reading: Reading, deletions: Sequence[Sequence[int]]) -> np.ndarray:
    """How far the margin falls when each set of tokens is deleted."""
    return _falls(reading, reading.rerun(replace(reading.change, deletions=deletions)).logits)


def word_effects(reading: Reading, tokens: Sequence[int]) -> pd.DataFrame:
    """For each token: the margin that is lost without it, and the label's probability then."""
    logits = reading.rerun(replace(reading.change, deletions=[[i] for i in tokens])).logits
    return pd.DataFrame(
        {
            "token": tokens,
            "word": [reading.typed.words[index] for index in tokens],
            "effect": _falls(reading, logits),
            "probability_without": softmax(logits)[:, reading.sides[0]],
        }
    )


def _falls(reading: Reading, logits: np.ndarray) -> np.ndarray:
    label, rival = reading.sides
    return np.asarray(reading.margin - (logits[:, label] - logits[:, rival]))
