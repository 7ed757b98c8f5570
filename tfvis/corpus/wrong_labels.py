"""Which labels the rest of a file contradicts.

Each row is judged by a ridge regression on TF-IDF that never saw it, nor a copy of it. Wrong labels
among its own rows sway ridge regression less than they do the baseline's logistic regression.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import softmax

from tfvis.corpus.folds import copy_keys, folds_of
from tfvis.corpus.given import own_texts
from tfvis.errors import TfvisError
from tfvis.progress import Progress, in_chunks
from tfvis.tables import OwnTexts

_FOLDS = 10
_PENALTY, _SHARPNESS = 1.5, 4.0
# These bound the time and memory that a very large file takes.
_MOST_FEATURES, _MOST_CHARACTERS, _MOST_WORK = 40_000, 2_000, 250_000_000
_WORDS_NAMED = 3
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
    own, index = own_texts(texts, labels)
    found = suspects_in(own, progress)
    given = pd.Series(labels).reset_index(drop=True)  # type: ignore[call-overload]
    names = own.required_labels()
    as_given = given[names != ""].groupby(names).agg(lambda each: each.value_counts().index[0])
    suggested = found["suggested"].map(as_given).mask(found["suggested"] == found["label"], given)
    return found.assign(label=given, suggested=suggested).set_axis(index[found.index])


def suspects_in(own: OwnTexts, progress: Progress | None = None) -> pd.DataFrame:
    """`suspects` for a file, indexed by its rows. "" stands for no label."""
    labels, keys = own.required_labels(), copy_keys(own.texts)
    has_text = (keys != "") & (own.problems == "")
    usable = has_text & (labels != "")
    classes = sorted(set(labels[usable]))
    if len(classes) < 2:
        raise TfvisError("Looking for wrong labels needs texts with at least two different labels.")
    rows = pd.DataFrame({"key": keys, "label": labels})[has_text]
    copy_of = rows.groupby(["key", "label"], sort=False).ngroup().to_numpy()
    distinct = rows.drop_duplicates()
    judged = _judge(
        own.texts[distinct.index].str[:_MOST_CHARACTERS].tolist(),
        pd.Index(classes).get_indexer(pd.Index(distinct["label"])),
        folds_of(distinct["key"], _FOLDS),
        progress,
    )
    judged["suggested"] = pd.array(classes, "str").take(judged["suggested"].to_numpy())
    judged = judged.iloc[copy_of].set_axis(rows.index)
    is_rare = usable & (labels.map(distinct["label"].value_counts()) < 3)
    table = pd.DataFrame({"text": own.texts, "label": labels}).join(judged)
    table = table.fillna({"suggested": "", "words": ""}).assign(note=np.where(is_rare, _ALONE, ""))
    return table.sort_values("doubt", ascending=False, kind="stable")


def suspects_table(own: OwnTexts, found: pd.DataFrame) -> pd.DataFrame:
    """For a file: each row's number, its findings, and then all of the user's other columns."""
    spelled = {name: found[name].replace(dict(own.spellings)) for name in ("label", "suggested")}
    table = found.assign(**spelled)
    table.insert(0, "#", found.index + 1)
    others = own.table.rows.drop(columns=own.chosen.text[0] if len(own.chosen.text) == 1 else [])
    return table.join(others.rename(columns=lambda name: f"file_{name}" if name in table else name))


def disputed(found: pd.DataFrame) -> pd.DataFrame:
    """The suspects for which another label is suggested."""
    return found[found["doubt"].notna() & (found["suggested"] != found["label"])]


def _judge(
    texts: Sequence[str], labels: np.ndarray, folds: np.ndarray, progress: Progress | None
) -> pd.DataFrame:
    """suggested, doubt and words. Labels count from 0, and -1 is none."""
    words, names = _tf_idf(texts, ngram_range=(1, 2))
    letters, _ = _tf_idf(texts, analyzer="char_wb", ngram_range=(4, 4))
    features = sparse.hstack([words, letters], "csr") * np.float32(np.sqrt(0.5))
    classes = np.eye(labels.max() + 1, dtype=np.float32)
    most_rows = _MOST_WORK * len(texts) // max(1, features.nnz * len(classes))
    suggested, doubt, named = np.zeros_like(labels), np.empty(len(texts)), [""] * len(texts)
    for fold in range(_FOLDS):
        learned = np.flatnonzero((folds != fold) & (labels >= 0))
        learned = np.random.default_rng(fold).permutation(learned)[:most_rows]
        shares = classes[labels[learned]].sum(0) / max(1, len(learned))
        weights = _ridge(features[learned], classes[labels[learned]] - shares)
        asked = np.flatnonzero(folds == fold)
        for rows in (asked[chunk] for chunk in in_chunks(len(asked))):
            chances = softmax(_SHARPNESS * (features[rows] @ weights + shares), axis=1)
            suggested[rows] = chances.argmax(1)
            doubt[rows] = 1 - chances[np.arange(len(rows)), labels[rows]]
        for row in asked[(suggested[asked] != labels[asked]) & (labels[asked] >= 0)]:
            own = slice(*words.indptr[row : row + 2])
            terms = words.indices[own]
            pull = words.data[own] * (weights[terms, suggested[row]] - weights[terms, labels[row]])
            best = [each for each in np.argsort(-pull)[:_WORDS_NAMED] if pull[each] > 0]
            named[row] = ", ".join(names[terms[best]])
        if progress:
            progress((fold + 1) / _FOLDS)
    doubt[labels < 0] = np.nan
    return pd.DataFrame({"suggested": suggested, "doubt": doubt, "words": named})


def _tf_idf(texts: Sequence[str], **settings: Any) -> tuple[Any, np.ndarray]:
    """A sparse matrix with a row a text, and its columns' names."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # takes a second

    counter = TfidfVectorizer(
        sublinear_tf=True, min_df=2, max_features=_MOST_FEATURES, dtype=np.float32, **settings
    )
    try:
        return counter.fit_transform(texts), counter.get_feature_names_out()
    except ValueError:  # No term stands in two texts.
        return sparse.csr_matrix((len(texts), 1), dtype=np.float32), np.array([""])


def _ridge(features: Any, targets: np.ndarray) -> np.ndarray:
    """(features, classes). scikit-learn solves for one class at a time, several times slower."""

    def times_kernel(flat: np.ndarray) -> np.ndarray:
        dual = flat.reshape(targets.shape)
        return np.ravel(features @ (features.T @ dual) + _PENALTY * dual)

    kernel = LinearOperator((targets.size,) * 2, times_kernel, dtype=np.float32)
    dual, _ = cg(kernel, targets.ravel(), rtol=0.005, maxiter=40)
    return np.asarray(features.T @ dual.reshape(targets.shape))
