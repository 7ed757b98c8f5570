"""The text that the teacher reads: real sentences, and random edits of them."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import pandas as pd

from tfvis.research import datasets
from tfvis.research.datasets import letters, load_dataset

T = TypeVar("T")
# By source: how many edits are drawn for each sentence.
EDITS = {"films": 2, "yelp": 4, "products": 8, "reddit": 10, "sst": 16, "phrases": 1}
EDITS |= {"meals": 10, "dynasent": 16, "plain": 3}
_VERB = re.compile(r"(?i)\b(?:is|was|are|were|am|do|does|did|would|will|could|should|has|have)\b")
_GRADED = re.compile(
    r"\b(?:very|so|too|quite|really|pretty|rather|extremely|incredibly|somewhat) ([a-z]{3,})"
    r"(?=[.,!]| and| but)"
)
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "\\/": "/", "\\*": "*", "``": '"', "''": '"'}
_ESCAPES |= {"_num_": "3", "[NAME]": "Sam", "[RELIGION]": "religion"}


def real_sentences(data_dir: Path | None) -> dict[str, list[str]]:
    """By source. None is a dev or test sentence of ours."""

    def sentences(reviews: Iterable[str]) -> list[str]:
        parts = (part for review in reviews for part in re.split(r"(?<=[.!?])\s+|\n", review))
        return [part for part in parts if 3 <= len(part.split()) <= 32]

    def train_texts(*names: str) -> list[str]:
        return [row.text for name in names for row in load_dataset(name, data_dir).train]

    yelp = [f"yelp/sentiment.{split}.{side}" for split in ("dev", "test") for side in (0, 1)]
    bank = [row["text"] for row in datasets.csv_rows("banking77/train.csv", data_dir)]
    found = {
        "films": sentences(train_texts("imdb")),
        "yelp": [line for file in yelp for line in datasets.lines(file, data_dir)],
        "products": sentences(train_texts(*datasets.AMAZON)),
        "reddit": [text for text, _ in datasets.reddit_comments("train", data_dir)],
        "sst": train_texts("sst1"),
        "phrases": [row.text for row in datasets.sst_phrases(data_dir)],
        "meals": sentences(text for text, _ in datasets.meal_reviews(data_dir)),
        "dynasent": [row.text for row in datasets.everyday_rows("train", data_dir)["DynaSent"]],
        "plain": bank + datasets.subj("plot", data_dir) + train_texts("trec"),
    }
    held_out = datasets.held_out(data_dir)
    return {
        source: list(dict.fromkeys(as_typed(t) for t in texts if letters(t) not in held_out))
        for source, texts in found.items()
    }


def with_edits(real: dict[str, list[str]], words: Iterable[str]) -> pd.DataFrame:
    """Columns: source, edit, text. A sentence itself has the edit "real"."""
    editor, rows = Editor([text.lower() for texts in real.values() for text in texts], words), []
    for source, texts in real.items():
        for text in texts:
            edits = dict(editor.edited(text) for _ in range(EDITS[source])) | {text: "real"}
            rows += [(source, edit, new) for new, edit in edits.items() if new]
    return pd.DataFrame(rows, columns=["source", "edit", "text"])


class Editor:
    """An edit need not keep a text's label, or its grammar: the teacher reads the result."""

    def __init__(self, texts: list[str], words: Iterable[str]) -> None:
        self.chance, self.words = random.Random(0), list(words)
        self.adjectives = graded_adjectives(texts)
        self.is_adjective = set(self.adjectives)

    def edited(self, text: str) -> tuple[str, str]:
        """The new text, and the kind of edit."""
        edits = {self.crop: 3, self.drop: 1, self.deny: 3, self.swap: 1.5, self.rare: 1.5}
        edit = pick(edits, self.chance)
        return as_typed(" ".join(edit(re.findall(r"[\w'’-]+|\S", text) or [""]))), edit.__name__

    def crop(self, words: list[str]) -> list[str]:
        length = self.chance.randint(1, max(1, min(12, len(words) - 1)))
        return words[self.chance.randint(0, len(words) - length) :][:length]

    def drop(self, words: list[str]) -> list[str]:
        return [word for word in words if self.chance.random() > 0.15]

    def deny(self, words: list[str]) -> list[str]:
        """Takes a negator out or, if there is none, puts one in."""
        text = " ".join(self.swap(words) if self.chance.random() < 0.35 else words)
        plain, found = re.subn(r"(?i)\b(?:not|never|no)\b|(?<!ca|wo)n't\b", "", text, count=1)
        negator = pick({" not": 9, "n't": 3, " never": 2, " hardly": 1}, self.chance)
        return (plain if found else _VERB.sub(rf"\g<0>{negator}", text, count=1)).split()

    def swap(self, words: list[str]) -> list[str]:
        old = self.chance.choice([word for word in words if word in self.is_adjective] or [""])
        return [self.chance.choice(self.adjectives) if word == old else word for word in words]

    def rare(self, words: list[str]) -> list[str]:
        """So that the teacher is asked about every word and emoji of the vocabulary."""
        words = self.crop(words)
        old = max(words, key=lambda word: len(word) + 4 * self.chance.random())
        return [self.chance.choice(self.words) if word == old else word for word in words]


def graded_adjectives(texts: Iterable[str]) -> list[str]:
    """The words that follow "very" and its like. A common one is listed a few times."""
    return flattened(Counter(word for text in texts for word in _GRADED.findall(text)))


def flattened(counts: Counter[str]) -> list[str]:
    """To draw from: what occurs twice or more, with the rare made likelier."""
    return [each for each, n in sorted(counts.items()) if n > 1 for _ in range(round(n**0.4))]


def as_typed(text: str) -> str:
    """Undoes the datasets' escapes, and the spaces that their tokenizers put before marks."""
    for escape, plain in _ESCAPES.items():
        text = text.replace(escape, plain)
    return re.sub(r" (n't|'s|'re|'ve|'ll|'d|'m|[.,!?;:)])(?= |$)", r"\1", " ".join(text.split()))


def pick(weights: dict[T, float], chance: random.Random) -> T:
    return chance.choices(list(weights), list(weights.values()))[0]
