"""Which labels the rest of a file contradicts, by kernel ridge regression, cross-validated.

Two texts are alike if they share words and pairs of words, runs of letters, and the direction of
their mean word vector. Wrong labels sway this less than they do the baseline's logistic regression.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.special import softmax

from tfvis.corpus.baseline import loose_key, ranks
from tfvis.corpus.scored import given_rows, with_other_columns
from tfvis.errors import TfvisError
from tfvis.folders import VECTOR_DONOR
from tfvis.model import Progress, load
from tfvis.tables import Rows

_FEWEST_TEXTS = 3  # A label that fewer have may be misspelt.
_RARE, _WORST_FIT = 0.2, 0.02  # a share of the largest class; a quantile
_FOLDS, _PENALTY, _SHARPNESS = 50, 2.0, 4.0
# These bound the time and memory that a very large file takes.
_MOST_LEARNED, _MOST_TERMS, _MOST_CHARACTERS, _AT_ONCE = 7_000, 40_000, 2_000, 500
_TERMS_NAMED = 3
_ALONE = "Hardly any other text has this label, so it may be misspelt, or only rare."


def suspects(
    texts: Iterable[str], labels: Iterable[object], *, progress: Progress | None = None
) -> pd.DataFrame:
    """A row a text, the most doubtful label first: text, label, suggested, doubt, words and note.

    `suggested` is the label that the other rows speak for, and `words` are those that speak most
    for it. `doubt` runs from 0 to 1; it orders the rows, and is no probability. A row with no text
    or no label has no doubt, and comes last. A Series' index is kept.
    """
    labels = list(labels) if isinstance(labels, Iterator) else labels
    rows, index = given_rows(texts, labels)
    found = suspects_in(rows, progress)
    given = pd.Series(labels).reset_index(drop=True)
    names = rows.required_labels()
    as_given = given[names != ""].groupby(names).agg(lambda each: each.value_counts().index[0])
    suggested = found["suggested"].map(as_given).mask(found["suggested"] == found["label"], given)
    return found.assign(label=given, suggested=suggested).set_axis(index[found.index])


def suspects_in(rows: Rows, progress: Progress | None = None) -> pd.DataFrame:
    """`suspects` for a file, indexed by its rows. "" stands for no label."""
    labels, keys = rows.required_labels(), rows.texts.map(loose_key)
    has_text = (keys != "") & (rows.problems == "")
    usable = has_text & (labels != "")
    classes = sorted(set(labels[usable]))
    if len(classes) < 2:
        raise TfvisError("Looking for wrong labels needs texts with at least two different labels.")
    pairs = pd.DataFrame({"key": keys, "label": labels})[has_text]
    copy_of = pairs.groupby(["key", "label"], sort=False).ngroup().to_numpy()
    distinct = pairs.drop_duplicates()
    numbers = pd.Index(classes).get_indexer(pd.Index(distinct["label"]))
    tell = progress or (lambda done: None)
    judged = _judged(rows.texts[distinct.index], numbers, distinct["key"], tell)
    judged["suggested"] = pd.array(classes, "str").take(judged["suggested"].to_numpy())
    judged = judged.iloc[copy_of].set_axis(pairs.index)
    is_rare = usable & (labels.map(distinct["label"].value_counts()) < _FEWEST_TEXTS)
    table = pd.DataFrame({"text": rows.texts, "label": labels}).join(judged)
    table = table.fillna({"suggested": "", "words": ""}).assign(note=np.where(is_rare, _ALONE, ""))
    return table.sort_values("doubt", ascending=False, kind="stable")


def suspects_table(rows: Rows, found: pd.DataFrame) -> pd.DataFrame:
    """For a file: each row's number, its findings, and then all of the user's other columns."""
    table = found.assign(**{name: found[name].map(rows.spelled) for name in ("label", "suggested")})
    table.insert(0, "#", found.index + 1)
    return with_other_columns(table, rows)


def disputed(found: pd.DataFrame) -> pd.DataFrame:
    """The suspects for which another label is suggested."""
    return found[found["doubt"].notna() & (found["suggested"] != found["label"])]


def _judged(texts: pd.Series, labels: np.ndarray, keys: pd.Series, tell: Progress) -> pd.DataFrame:
    """suggested, doubt and words. Labels count from 0, and -1 is none. Copies share a key."""
    features = _Features(texts.str[:_MOST_CHARACTERS].tolist())
    tell(0.1)
    order = ranks(keys)  # a seeded order, in which copies stand together
    labelled = np.flatnonzero(labels >= 0)
    learned = labelled[order[labelled] <= np.sort(order[labelled])[:_MOST_LEARNED][-1]]
    classes = labels.max() + 1
    targets = np.eye(classes, dtype=np.float32)[labels[learned]] - np.float32(1 / classes)
    kernel = np.empty((len(learned),) * 2, np.float32)
    for start in range(0, len(learned), _AT_ONCE):
        kernel[start : start + _AT_ONCE] = features.likeness(learned[start:][:_AT_ONCE], learned)
        tell(0.1 + 0.2 * start / len(learned))
    kernel[np.diag_indices_from(kernel)] += _PENALTY
    inverse = linalg.inv(kernel.T, overwrite_a=True, check_finite=False)
    dual = inverse @ targets

    scores = np.empty((len(texts), classes), np.float32)
    for fold in range(_FOLDS):
        # What a fit without this fold would answer for it follows from the one inverse.
        own = np.flatnonzero(order[learned] % _FOLDS == fold)
        scores[learned[own]] = targets[own] - np.linalg.solve(inverse[np.ix_(own, own)], dual[own])
    others = np.setdiff1d(np.arange(len(texts)), learned)
    for start in range(0, len(others), _AT_ONCE):
        tell(0.6 + 0.4 * start / len(others))
        rows = others[start:][:_AT_ONCE]
        scores[rows] = features.likeness(rows, learned) @ dual

    suggested, doubt = _verdicts(scores, labels)
    weights, words = features.words[learned].T @ dual, [""] * len(texts)
    for row in labelled[suggested[labelled] != labels[labelled]]:
        words[row] = features.terms_for(row, weights[:, suggested[row]], weights[:, labels[row]])
    tell(1.0)
    return pd.DataFrame({"suggested": suggested, "doubt": doubt, "words": words})


def _verdicts(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each text's suggested label, and the doubt about its own."""
    chances, each = softmax(_SHARPNESS * scores, axis=1), np.arange(len(labels))
    own_chance = np.where(labels >= 0, chances[each, labels], np.nan)
    suggested = np.where(own_chance > 0.999 * chances.max(1), labels, chances.argmax(1))
    # A rare class is hard to learn, so a poor score for it says little. Its texts are doubted only
    # if they fit another class as well as that class's own texts do.
    sizes, agreed = np.bincount(labels[labels >= 0]), suggested == labels
    best = pd.Series(scores[each, suggested])
    bar = best[agreed].groupby(labels[agreed]).quantile(_WORST_FIT).reindex(suggested).to_numpy()
    is_rare = (
        (labels >= 0) & (sizes[labels] >= _FEWEST_TEXTS) & (sizes[labels] <= _RARE * sizes.max())
    )
    excused, doubt = is_rare & (agreed | ~(best.to_numpy() >= bar)), 1.0 - own_chance
    doubt[excused] *= np.nanmedian(doubt)
    return np.where(excused, labels, suggested), doubt


class _Features:
    def __init__(self, texts: list[str]) -> None:
        self.words, self._names = _tf_idf(texts, ngram_range=(1, 2), min_df=2)
        letters, _ = _tf_idf(texts, analyzer="char_wb", ngram_range=(4, 4), min_df=2)
        self._counted = sparse.hstack([self.words, letters], "csr")
        model, (single, names) = load(VECTOR_DONOR, with_atlas=False), _tf_idf(texts)
        table = model.network.get_parameter("pretrained.weight").detach().float().numpy()
        meanings = _unit(single @ table[model.vocabulary.encode(names.tolist())])
        self._meanings = _unit(meanings - meanings.mean(0)) * meanings.any(1, keepdims=True)

    def likeness(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The square makes a few close texts count for more than many distant ones."""
        shared = (self._counted[rows] @ self._counted[others].T).toarray()
        cosines = (shared + self._meanings[rows] @ self._meanings[others].T) / 3
        return np.asarray(cosines + 2 * cosines**2)

    def terms_for(self, row: int, weights: np.ndarray, rivals: np.ndarray) -> str:
        """The words and pairs that speak most for one class against another, no word twice."""
        own = slice(*self.words.indptr[row : row + 2])
        terms = self.words.indices[own]
        pull = self.words.data[own] * (weights[terms] - rivals[terms])
        named: list[str] = []
        for term in self._names[terms[np.argsort(-pull)[: (pull > 0).sum()]]]:
            if len(named) < _TERMS_NAMED and set(term.split()).isdisjoint(" ".join(named).split()):
                named.append(term)
        return ", ".join(named)


def _tf_idf(texts: list[str], **settings: Any) -> tuple[Any, np.ndarray]:
    """A sparse matrix with a row a text, and its columns' names."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # takes a second

    counter = TfidfVectorizer(
        sublinear_tf=True, max_features=_MOST_TERMS, dtype=np.float32, **settings
    )
    try:
        return counter.fit_transform(texts), counter.get_feature_names_out()
    except ValueError:  # It found no term.
        return sparse.csr_matrix((len(texts), 1), dtype=np.float32), np.array([""])


def _unit(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-6))
