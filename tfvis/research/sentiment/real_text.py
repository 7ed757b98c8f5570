"""The real text that the default model learns from, each text with a target for the three classes.

Some targets are people's labels. The others are model-labelled: the three-way teacher says how
neutral a sentence is, and several opinions are added up to give its side.
"""

import random
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from tfvis.research.added_text.forms import KEY_WORDS
from tfvis.research.added_text.reviews import PRODUCT_DOMAINS, film_sentences, product_sentences
from tfvis.research.added_text.teacher import teacher_log_odds
from tfvis.research.datasets import everyday
from tfvis.research.datasets.readers import load_dataset, sst_train_phrases, sst_trees
from tfvis.research.sentiment.people import peoples_labels
from tfvis.research.sentiment.teacher import teacher_logits
from tfvis.text.labelled import Labelled

_YELP_BY_SIDE = {everyday.NEGATIVE: 65_000, everyday.POSITIVE: 45_000}
_FILMS, _REQUESTS, _PLOTS = 160_000, 5_000, 2_500
_REVIEW_LOG_ODDS = 1.0  # what a whole review's label says about one of its sentences
_FILM_MODELS_SAY = 0.5  # their share in a product sentence's side
_SHARPER = 1.8  # the SST-2 models learned from softened targets
_FILM_NEUTRAL = 0.9  # a logit
_FACES, _FACE_REPEATS = range(ord("😀"), ord("🙄") + 1), 4
_TARGET_OF_GRADE = torch.tensor(
    [
        [0.97, 0.025, 0.005],
        [0.9, 0.09, 0.01],
        [0.1, 0.8, 0.1],
        [0.01, 0.09, 0.9],
        [0.005, 0.025, 0.97],
    ]
)


class Taught(NamedTuple):
    texts: list[str]
    targets: Tensor  # (texts, 3) of probabilities


def yelp_rows(data_dir: Path | None) -> list[Labelled]:
    """Unhappy reviews give more, since they hold most of the plain and the indirect sentences."""
    rows = list(dict.fromkeys(everyday.yelp_sentences(data_dir)))
    random.Random(0).shuffle(rows)
    return [
        row
        for side, count in _YELP_BY_SIDE.items()
        for row in [row for row in rows if row.label == side][:count]
    ]


def product_rows(data_dir: Path | None) -> list[Labelled]:
    reviews = (row for domain in PRODUCT_DOMAINS for row in load_dataset(domain, data_dir).train)
    return [Labelled(text, 2 * label) for text, label in product_sentences(reviews)]


def plain_texts(data_dir: Path | None) -> list[str]:
    """Text that mostly holds no opinion: requests to a bank, and summaries of plots."""
    plots = [row.text for row in load_dataset("subj", data_dir).train if row.label == 0]
    requests = random.Random(0).sample(everyday.bank_requests(data_dir), _REQUESTS)
    return requests + list(map(everyday.as_typed, plots[:_PLOTS]))


def real_text(data_dir: Path | None) -> dict[str, Taught]:
    """By the names that a recipe's `[data.real]` counts. Held-out text is not yet taken out."""
    people = peoples_labels(data_dir).train
    questions = [everyday.as_typed(row.text) for row in load_dataset("trec", data_dir).train]
    plain = plain_texts(data_dir) + everyday.goemotions_unlabelled(data_dir)
    return {
        "goemotions": _with_teacher(_balanced(people["goemotions"]), 0.6, data_dir),
        "dynasent": _with_teacher(people["dynasent"], 0.3, data_dir),
        "cebab": _graded([Labelled(text, 2 * label) for text, label in people["cebab"]]),
        "sst": _graded([tree[-1] for tree in sst_trees("train", data_dir)]),
        "sst_phrases": _graded(sst_train_phrases(data_dir)),
        "questions": Taught(questions, torch.tensor([[0.0, 1.0, 0.0]] * len(questions))),
        "plain": Taught(plain, teacher_logits(plain, data_dir).softmax(1)),
        "emoji": named_emoji(data_dir),
        "yelp": _from_reviews(yelp_rows(data_dir), 0.0, data_dir),
        "products": _from_reviews(product_rows(data_dir), _FILM_MODELS_SAY, data_dir),
        "films": _films(data_dir),
    }


def _balanced(rows: list[Labelled]) -> list[Labelled]:
    """The rarer classes' rows are repeated, until each class has as many as the commonest."""
    classes = [[row for row in rows if row.label == label] for label in range(3)]
    most = max(map(len, classes))
    return [row for own in classes for row in islice(cycle(own), most)]


def _with_teacher(rows: list[Labelled], share: float, data_dir: Path | None) -> Taught:
    """People often disagree about such text, so the teacher has a share in the target."""
    texts = [row.text for row in rows]
    given = one_hot(torch.tensor([row.label for row in rows]), 3).float()
    return Taught(texts, given.lerp(teacher_logits(texts, data_dir).softmax(1), share))


def _graded(rows: list[Labelled]) -> Taught:
    return Taught([row.text for row in rows], _TARGET_OF_GRADE[[row.label for row in rows]])


def _from_reviews(rows: list[Labelled], film_models_say: float, data_dir: Path | None) -> Taught:
    """The side adds up the teacher's, the whole review's and, if asked, the SST-2 models'."""
    texts = [row.text for row in rows]
    logits = teacher_logits(texts, data_dir)
    side = logits[:, 2] - logits[:, 0]
    if film_models_say:
        side = side.lerp(_SHARPER * teacher_log_odds("shipped", texts), film_models_say)
    side += _REVIEW_LOG_ODDS * torch.tensor([row.label - 1 for row in rows])
    neutral, positive = logits.softmax(1)[:, 1], side.sigmoid()
    targets = [(1 - neutral) * (1 - positive), neutral, (1 - neutral) * positive]
    return Taught(texts, torch.stack(targets, 1))


def _films(data_dir: Path | None) -> Taught:
    texts = film_sentences(data_dir)[:_FILMS]
    return Taught(texts, _by_film_models(texts))


def named_emoji(data_dir: Path | None) -> Taught:
    """By their names. The teacher takes even "angry face" for a plain fact, so it gets no faces."""
    listed = "".join(KEY_WORDS["emoji"])  # whose side the generated text gives
    names = {emoji: name for emoji, name in everyday.emoji_names().items() if emoji not in listed}
    faces = [emoji for emoji in names if ord(emoji) in _FACES] * _FACE_REPEATS
    others = [emoji for emoji in names if ord(emoji) not in _FACES]
    targets = [
        _by_film_models([names[emoji] for emoji in faces]),
        teacher_logits([names[emoji] for emoji in others], data_dir).softmax(1),
    ]
    return Taught(faces + others, torch.cat(targets))


def _by_film_models(texts: list[str]) -> Tensor:
    """The SST-2 models know films better than the teacher. Where they are unsure, it is neutral."""
    half = _SHARPER * teacher_log_odds("shipped", texts) / 2
    return torch.stack([-half, torch.full_like(half, _FILM_NEUTRAL), half], 1).softmax(1)
