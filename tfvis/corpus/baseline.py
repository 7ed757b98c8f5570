"""The usual first try at a text task: TF-IDF with logistic regression, from scikit-learn."""

import warnings
from collections.abc import Sequence

import numpy as np

_MAX_WEIGHTS = 2_000_000  # words times classes; the solver keeps about thirty copies of them


def baseline_chances(
    texts: Sequence[str], labels: Sequence[int], asked: Sequence[str], classes: int
) -> np.ndarray:
    """Learns from `texts`, and gives (asked, classes) of probabilities.

    Labels count from 0. A class that no text has gets a probability of 0.
    """
    # Imported here, since it takes a second and only training and suspects need it.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    words = TfidfVectorizer(sublinear_tf=True, max_features=_MAX_WEIGHTS // classes)
    if len(set(labels)) < 2 or not any(map(words.build_analyzer(), texts)) or not len(asked):
        shares = np.bincount(np.asarray(labels, int), minlength=classes) / max(1, len(labels))
        return np.tile(shares, (len(asked), 1))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        regression = LogisticRegression(C=10, max_iter=200).fit(words.fit_transform(texts), labels)
    chances = np.zeros((len(asked), classes))
    chances[:, regression.classes_] = regression.predict_proba(words.transform(asked))
    return chances
