"""Readers for the public datasets."""

import random
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tfvis.data.sources import find

SENTIMENT = ("negative", "positive")
SST_NEUTRAL = 2
_TREC_LABELS = {
    "ABBR": "abbreviation",
    "DESC": "description",
    "ENTY": "entity",
    "HUM": "person",
    "LOC": "location",
    "NUM": "number",
}
_TREC_DEV_SIZE = 545


class Labelled(NamedTuple):
    text: str
    label: int


@dataclass(frozen=True)
class Dataset:
    labels: tuple[str, ...]
    train: list[Labelled]
    dev: list[Labelled]
    test: list[Labelled]


def load_dataset(name: str, data_dir: Path | None = None) -> Dataset:
    return {"sst2": _sst2, "trec": _trec}[name](data_dir)


def sst_trees(split: str, data_dir: Path | None = None) -> list[list[Labelled]]:
    """Each sentence's phrases, graded 0 to 4. The whole sentence comes last."""
    return [list(_phrases(line)) for line in _lines(find(f"sst/{split}.txt", data_dir), "utf-8")]


def sst_train_phrases(data_dir: Path | None = None) -> list[Labelled]:
    """Every distinct phrase below the sentence level, graded 0 to 4."""
    grades = dict(phrase for tree in sst_trees("train", data_dir) for phrase in tree[:-1])
    return [Labelled(text, grade) for text, grade in grades.items()]


def polar(graded: list[Labelled]) -> list[Labelled]:
    """SST-2's view of graded text: neutral rows dropped, the others 0 or 1."""
    return [
        Labelled(text, int(grade > SST_NEUTRAL)) for text, grade in graded if grade != SST_NEUTRAL
    ]


def imdb_train_reviews(data_dir: Path | None = None) -> list[str]:
    reviews = {}
    with tarfile.open(find("imdb/aclImdb.tar.gz", data_dir)) as archive:
        for member in archive:
            if re.match(r"aclImdb/train/(pos|neg)/.+\.txt", member.name):
                file = archive.extractfile(member)
                assert file is not None
                reviews[member.name] = file.read().decode().replace("<br />", "\n")
    return [reviews[name] for name in sorted(reviews)]


def _sst2(data_dir: Path | None) -> Dataset:
    train, dev, test = (
        polar([tree[-1] for tree in sst_trees(split, data_dir)])
        for split in ("train", "dev", "test")
    )
    return Dataset(SENTIMENT, train, dev, test)


def _trec(data_dir: Path | None) -> Dataset:
    codes = list(_TREC_LABELS)
    train, test = (
        [
            Labelled(line.split(" ", 1)[1], codes.index(line.split(":", 1)[0]))
            for line in _lines(find(f"trec/{name}", data_dir), "latin-1")
        ]
        for name in ("train_5500.label", "TREC_10.label")
    )
    random.Random(0).shuffle(train)  # the paper's dev split is not published
    labels = tuple(_TREC_LABELS.values())
    return Dataset(labels, train[_TREC_DEV_SIZE:], train[:_TREC_DEV_SIZE], test)


def _lines(path: Path, encoding: str) -> list[str]:
    # Not splitlines(), which also breaks at U+0085 inside a text.
    return [line for line in path.read_text(encoding).split("\n") if line]


def _phrases(tree: str) -> Iterator[Labelled]:
    words: list[str] = []
    open_nodes: list[tuple[int, int]] = []
    for grade, word in re.findall(r"\((\d) |([^() ]+)|\)", tree):
        if grade:
            open_nodes.append((int(grade), len(words)))
        elif word:
            words.append(word)
        else:
            node_grade, start = open_nodes.pop()
            yield Labelled(" ".join(words[start:]), node_grade)
