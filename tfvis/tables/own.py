"""A user's table as texts and labels, with an account of how it was read."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from tfvis.datasets.readers import Dataset, Labelled
from tfvis.errors import TfvisError
from tfvis.tables.columns import Columns
from tfvis.tables.labels import clean_labels, spelling
from tfvis.tables.table import Note, Table, listed
from tfvis.text.tokens import LATEST_TOKENIZER, Tokenizer

MAX_CLASSES = 500
_MIN_TEXTS_A_CLASS = 3  # one each for train, dev and test
_HELD_OUT_SHARE = 0.15  # for dev, and again for test


@dataclass(frozen=True)
class OwnTexts:
    """Series aligned with the table's rows."""

    texts: pd.Series
    labels: pd.Series | None  # "" where a row has none
    problems: pd.Series
    table: Table
    chosen: Columns
    notes: tuple[Note, ...]

    @classmethod
    def of(cls, table: Table, chosen: Columns, keep_minus_one: bool = False) -> "OwnTexts":
        label = f"labels in {chosen.label!r}" if chosen.label else "no labels"
        notes = [*table.notes, Note(f"text in {listed([*chosen.text])}", "--text-column")]
        notes += [Note(label, "--label-column"), *chosen.notes]
        labels = None
        if chosen.label:
            cells = table.rows[chosen.label].where(table.problems == "", "")
            labels = clean_labels(cells, keep_minus_one)
            for name, count in cells[labels == ""].map(spelling).value_counts().items():
                words = f"{count:,} row(s) left without a label, since {name!r} means none"
                if name:
                    notes.append(Note(words, "--keep-minus-one" if name == "-1" else ""))
        if len(broken := table.problems[table.problems != ""]):
            notes.append(Note(f"{len(broken):,} row(s) unusable, the first since {broken.iloc[0]}"))
        return cls(joined(table, chosen.text), labels, table.problems, table, chosen, tuple(notes))

    @classmethod
    def from_lists(cls, texts: Sequence[str], labels: Sequence[str]) -> "OwnTexts":
        rows = pd.DataFrame({"text": list(texts), "label": list(labels)}, dtype=str)
        table = Table(rows, pd.Series("", rows.index, str))
        return cls.of(table, Columns(("text",), "label"))

    def summary(self, with_flags: bool = True) -> str:
        facts = [
            f"{words} [{flag}]" if flag and with_flags else words for words, flag in self.notes
        ]
        return f"Read {len(self.texts):,} row(s): {'; '.join(facts)}."


def joined(table: Table, columns: Sequence[str]) -> pd.Series:
    rows = zip(*(table.rows[name].tolist() for name in columns), strict=True)
    return pd.Series([" ".join(filter(None, cells)) for cells in rows], dtype=str)


def tokens_or_problem(text: str, problem: str, tokenizer: Tokenizer) -> tuple[list[str], str]:
    if problem:
        return [], problem
    try:
        tokens = tokenizer.split(text)
    except TfvisError as error:
        return [], str(error)
    return tokens, "" if tokens else "The text is empty."


def text_hash(tokens: Sequence[str]) -> int:
    """Lets a model recognise the rows that it was trained on, without keeping them."""
    digest = hashlib.blake2b(" ".join(tokens).encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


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
