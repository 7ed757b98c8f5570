"""The usual first try at a text task: TF-IDF with logistic regression, on a model's own tokens."""

import re
import warnings
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tfvis.corpus.accuracy import interval

_MOST_WEIGHTS = 2_000_000  # words times classes; the solver keeps about thirty copies of them
_MOST_LEARNED = 20_000  # texts in a fold, which bounds the time that a very large file takes


class Baseline(NamedTuple):
    accuracy: float
    interval: tuple[float, float]
    learned: int  # texts, in one fold


def baseline_answers(
    texts: Sequence[list[str]], labels: Sequence[int], asked: Sequence[list[str]]
) -> np.ndarray:
    """Learns from `texts`, and gives a label for each of those that are `asked`."""
    from sklearn.exceptions import ConvergenceWarning  # takes a second
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    if (classes := len(set(labels))) < 2:
        return np.full(len(asked), labels[0] if labels else -1)
    words = TfidfVectorizer(analyzer=list, sublinear_tf=True, max_features=_MOST_WEIGHTS // classes)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        regression = LogisticRegression(C=10, max_iter=200).fit(words.fit_transform(texts), labels)
    return np.asarray(regression.predict(words.transform(asked)))


def cross_validated_baseline(texts: list[list[str]], labels: pd.Series) -> Baseline:
    truth, right = pd.factorize(labels)[0], np.zeros(len(texts), bool)
    folds = ranks(loose_key(" ".join(text)) for text in texts)
    folds %= 5 if len(texts) < 2 * _MOST_LEARNED else 2
    for fold in np.unique(folds):
        asked = np.flatnonzero(folds == fold)
        learned = np.random.default_rng(0).permutation(np.flatnonzero(folds != fold))
        learned = learned[:_MOST_LEARNED]
        taught, tried = ([texts[row] for row in part] for part in (learned, asked))
        right[asked] = baseline_answers(taught, truth[learned].tolist(), tried) == truth[asked]
    return Baseline(float(right.mean()), interval(right), len(learned))


def loose_key(text: str) -> str:
    """The same for texts that differ only in case, spaces and punctuation."""
    return " ".join(re.findall(r"\w+", text.casefold())) or text.strip()


def ranks(keys: Iterable[str]) -> np.ndarray:
    """A shuffle by the texts alone, so that no label chooses its judge. Equal keys rank alike."""
    return np.asarray(np.unique([zlib.crc32(key.encode()) for key in keys], return_inverse=True)[1])
