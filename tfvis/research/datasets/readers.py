"""Readers for the public datasets."""

import random
import re
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from tfvis.research.datasets.sources import find
from tfvis.text.labelled import SENTIMENT, Dataset, Labelled

DatasetName = Literal[
    "sst1", "sst2", "imdb", "subj", "trec", "books", "electronics", "dvds", "kitchen"
]
SST_NEUTRAL = 2
_GRADES = ("very negative", "negative", "neutral", "positive", "very positive")
_TREC_LABELS = {
    "ABBR": "abbreviation",
    "DESC": "description",
    "ENTY": "entity",
    "HUM": "person",
    "LOC": "location",
    "NUM": "number",
}
_TREC_DEV_SIZE, _SUBJ_PART_SIZE, _AMAZON_DEV_SIZE, _IMDB_DEV_SIZE = 545, 1_000, 200, 2_500


def load_dataset(name: str, data_dir: Path | None = None) -> Dataset:
    readers: dict[str, Callable[[Path | None], Dataset]] = {
        "sst1": _sst1,
        "sst2": _sst2,
        "imdb": _imdb,
        "subj": _subj,
        "trec": _trec,
        "books": partial(_amazon, "books"),
        "electronics": partial(_amazon, "electronics"),
        "dvds": partial(_amazon, "dvd"),
        "kitchen": partial(_amazon, "kitchen_housewares"),
    }
    return readers[name](data_dir)


def sst_trees(split: str, data_dir: Path | None = None) -> list[list[Labelled]]:
    """Each sentence's phrases, graded 0 to 4. The whole sentence comes last."""
    return [list(_phrases(line)) for line in lines(find(f"sst/{split}.txt", data_dir), "utf-8")]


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
    return [row.text for row in _imdb_reviews(data_dir)["train"]]


def _imdb_reviews(data_dir: Path | None) -> dict[str, list[Labelled]]:
    reviews = {}
    with tarfile.open(find("imdb/aclImdb.tar.gz", data_dir)) as archive:
        for member in archive:
            if re.match(r"aclImdb/(train|test)/(pos|neg)/.+\.txt", member.name):
                file = archive.extractfile(member)
                assert file is not None
                reviews[member.name] = file.read().decode().replace("<br />", "\n")
    return {
        split: [Labelled(reviews[n], int("/pos/" in n)) for n in sorted(reviews) if split in n]
        for split in ("train", "test")
    }


def _sst1(data_dir: Path | None) -> Dataset:
    train, dev, test = (
        [tree[-1] for tree in sst_trees(split, data_dir)] for split in ("train", "dev", "test")
    )
    return Dataset(_GRADES, train, dev, test)


def _sst2(data_dir: Path | None) -> Dataset:
    graded = _sst1(data_dir)
    return Dataset(SENTIMENT, polar(graded.train), polar(graded.dev), polar(graded.test))


def _imdb(data_dir: Path | None) -> Dataset:
    reviews = _imdb_reviews(data_dir)
    return Dataset(SENTIMENT, *_draw(reviews["train"], _IMDB_DEV_SIZE), reviews["test"])


def _subj(data_dir: Path | None) -> Dataset:
    rows = [
        Labelled(line, label)
        for label, name in enumerate(("plot", "quote"))
        for line in lines(find(f"subj/{name}.tok.gt9.5000", data_dir), "cp1252")
    ]
    rest, test = _draw(rows, _SUBJ_PART_SIZE)
    return Dataset(("objective", "subjective"), *_draw(rest, _SUBJ_PART_SIZE), test)


def _amazon(domain: str, data_dir: Path | None) -> Dataset:
    train, test = (
        [
            Labelled(line[2:], int(line[0]))
            for line in lines(find(f"amazon/{domain}.task.{split}", data_dir), "utf-8")
        ]
        for split in ("train", "test")
    )
    return Dataset(SENTIMENT, *_draw(train, _AMAZON_DEV_SIZE), test)


def _trec(data_dir: Path | None) -> Dataset:
    codes = list(_TREC_LABELS)
    train, test = (
        [
            Labelled(line.split(" ", 1)[1], codes.index(line.split(":", 1)[0]))
            for line in lines(find(f"trec/{name}", data_dir), "latin-1")
        ]
        for name in ("train_5500.label", "TREC_10.label")
    )
    return Dataset(tuple(_TREC_LABELS.values()), *_draw(train, _TREC_DEV_SIZE), test)


def _draw(rows: list[Labelled], count: int) -> tuple[list[Labelled], list[Labelled]]:
    """The rest, and `count` rows drawn with a fixed seed: the paper's draws are not published."""
    random.Random(0).shuffle(rows)
    return rows[count:], rows[:count]


def lines(path: Path, encoding: str) -> list[str]:
    # Not splitlines(), which also breaks at U+0085 inside a text. One DVD review has a bad byte.
    return [line for line in path.read_text(encoding, "replace").split("\n") if line]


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
