"""A user's labelled texts as a dataset to train on."""

import random
from collections import defaultdict

from tfvis.errors import TfvisError
from tfvis.networks.checkpoint.contents import text_hash
from tfvis.tables.own import OwnTexts, tokens_or_problem
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import LATEST_TOKENIZER

MAX_CLASSES = 500
_MIN_TEXTS_A_CLASS = 3  # one each for train, dev and test
_HELD_OUT_SHARE = 0.15  # for dev, and again for test


def split_for_training(own: OwnTexts, seed: int) -> Dataset:
    """70/15/15 within each class. Copies of a text stay together, so none leaks into test."""
    if own.labels is None:
        raise TfvisError("Training needs labels, and found none. Choose them with --label-column.")
    copies: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for text, label, problem in zip(own.texts, own.labels, own.problems, strict=True):
        tokens, _ = tokens_or_problem(text, problem, LATEST_TOKENIZER)
        if tokens and label:
            copies[text_hash(tokens)].append((text, label))
    names = tuple(sorted({label for rows in copies.values() for _, label in rows}))
    if not 2 <= len(names) <= MAX_CLASSES:
        raise TfvisError(f"Training needs 2 to {MAX_CLASSES} labels; the file has {len(names):,}.")
    number = {name: index for index, name in enumerate(names)}
    by_class: dict[str, list[list[Labelled]]] = {name: [] for name in names}
    for rows in copies.values():
        by_class[rows[0][1]].append([Labelled(text, number[label]) for text, label in rows])

    dataset, chance = Dataset(names, [], [], []), random.Random(seed)
    for name, groups in by_class.items():
        if len(groups) < _MIN_TEXTS_A_CLASS:
            raise TfvisError(
                f"The label {name!r} has {len(groups)} distinct text(s); each needs "
                f"{_MIN_TEXTS_A_CLASS} or more. Merge it with another or leave it out, with --map. "
                "If it is part of the header, say where the texts begin with --first-row."
            )
        chance.shuffle(groups)
        held = max(1, round(_HELD_OUT_SHARE * len(groups)))
        for index, group in enumerate(groups):
            (dataset.test, dataset.dev, dataset.train)[min(2, index // held)].extend(group)
    return dataset
