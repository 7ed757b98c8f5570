"""Cross-validation: each text is answered by a model that saw neither it nor a copy of it."""

import re
import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd

from tfvis.corpus.accuracy import interval
from tfvis.corpus.baseline import baseline_chances

_MOST_LEARNED = 20_000  # texts in a fold, which bounds the time that a very large file takes


class Baseline(NamedTuple):
    accuracy: float
    interval: tuple[float, float]
    learned: int  # texts, in one fold


def copy_keys(texts: pd.Series) -> pd.Series:
    """The same for texts that differ only in case, spaces and punctuation."""
    return texts.map(lambda text: " ".join(re.findall(r"\w+", text.casefold())) or text.strip())


def folds_of(keys: pd.Series, folds: int) -> np.ndarray:
    """Equal parts, chosen by the texts alone, so that no label has a say in its own judge."""
    hashes = [zlib.crc32(key.encode()) for key in keys]
    return np.asarray(np.unique(hashes, return_inverse=True)[1] % folds)


def cross_validated_baseline(texts: pd.Series, labels: pd.Series) -> Baseline:
    truth, classes = pd.factorize(labels)
    folds, right = folds_of(copy_keys(texts), 5 if len(texts) < 2 * _MOST_LEARNED else 2), 0
    for fold in np.unique(folds):
        learned = np.random.default_rng(0).permutation(np.flatnonzero(folds != fold))
        learned, asked = learned[:_MOST_LEARNED], folds == fold
        chances = baseline_chances(
            texts.iloc[learned].tolist(), truth[learned].tolist(), [*texts[asked]], len(classes)
        )
        right += int((chances.argmax(1) == truth[asked]).sum())
    return Baseline(right / len(texts), interval(right, len(texts)), len(learned))
