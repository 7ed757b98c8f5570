"""How a file's labels match a trained model's, and whether the default model is a good start."""

import random
from collections.abc import Sequence

import numpy as np

from tfvis.model import Model
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL
from tfvis.tables.label_mapping import guess_mapping, labels_of, numbers_of
from tfvis.tables.own import OwnTexts, tokens_or_problem
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT
from tfvis.training.origin import Pairing

_TEXTS_TRIED = 1_000  # shared among the labels
_CLEAR_LEANING = 0.1  # in probability
_SMALL_FILE, _LONGEST_SCALE = 10_000, 11  # distinct texts; ratings
# The default model must tell the two ends apart this well. "Positive" is evidence of its own.
_RIGHT_IF_NAMED, _RIGHT_OTHERWISE = 0.6, 0.75


def suggested_start(own: OwnTexts) -> str | None:
    """The default model, for a small file of opinions that it can already read.

    Labels alone cannot tell: 1 may mean spam, and "positive" may stand beside German.
    """
    labels = labels_of(own)
    meanings = guess_mapping(labels, THREE_WAY_SENTIMENT, by_number=False).values()
    named = set(SENTIMENT) <= set(meanings) or {"bad", "good"} <= set(labels)
    is_scale = len(labels) == 2 or 2 < len(labels) == len(numbers_of(labels)) <= _LONGEST_SCALE
    has_middle = "neutral" in meanings or all(name.startswith("label_") for name in labels)
    if (
        not (named or is_scale or (len(labels) == 3 and has_middle))
        or own.texts.nunique() > _SMALL_FILE
    ):
        return None
    default = Model.of(load_checkpoint(DEFAULT_MODEL, with_atlas=False))
    praised = [
        (each[:, -1] > each[:, 0]).mean() for each in _answers(default, own, labels) if len(each)
    ]
    right = (1 + max(praised, default=0) - min(praised, default=0)) / 2
    return DEFAULT_MODEL if right >= (_RIGHT_IF_NAMED if named else _RIGHT_OTHERWISE) else None


def pair_labels(start: Model, own: OwnTexts, labels: Sequence[str]) -> Pairing:
    """By name if the model has them all. Otherwise by its answers, so 0 may mean either class.

    A label is paired with the answer that its rows get clearly more than other labels' rows do.
    """
    by_name = guess_mapping(labels, start.labels, by_number=False)
    if len(by_name) == len(labels):
        return tuple(start.labels.index(by_name[label]) for label in labels)
    typical = np.stack([each.sum(0) / max(1, len(each)) for each in _answers(start, own, labels)])
    if start.network.config.neutral:
        # On one scale, the order of the labels says more than each one's commonest answer.
        sides = typical[:, 2] - typical[:, 0]
        if len(labels) <= 3 and np.diff(np.sort(sides)).min() >= _CLEAR_LEANING < np.ptp(sides) / 4:
            places = (0, 2) if len(labels) == 2 else (0, 1, 2)
            return tuple(places[rank] for rank in sides.argsort().argsort())
    leanings = typical - typical.mean(0)
    return tuple(int(row.argmax()) if row.max() >= _CLEAR_LEANING else None for row in leanings)


def _answers(model: Model, own: OwnTexts, labels: Sequence[str]) -> list[np.ndarray]:
    """For each label, the model's probabilities on a sample of its texts."""
    chance, answers = random.Random(0), []
    for label in labels:
        texts = own.texts[own.required_labels() == label].unique().tolist()
        tried = chance.sample(texts, min(len(texts), _TEXTS_TRIED // len(labels)))
        words = (tokens_or_problem(text, "", model.tokenizer)[0] for text in tried)
        answers.append(model.chances(filter(None, words)))
    return answers
