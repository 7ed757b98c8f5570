"""Readers for everyday writing. Their labels are negative (0), neutral (1) and positive (2)."""

import csv
import json
import random
import re
import sys
import unicodedata
import zipfile
from pathlib import Path

import regex

from tfvis.research.datasets.readers import lines, load_dataset
from tfvis.research.datasets.sources import find
from tfvis.text.labelled import THREE_WAY_SENTIMENT, Dataset, Labelled
from tfvis.text.tokens import TOKENIZERS

NEGATIVE, NEUTRAL, POSITIVE = range(3)
SIDE_OF_GRADE = (NEGATIVE, NEGATIVE, NEUTRAL, POSITIVE, POSITIVE)
_EMOTIONS = {
    NEGATIVE: "anger annoyance disappointment disapproval disgust embarrassment fear grief "
    "nervousness remorse sadness",
    NEUTRAL: "neutral",
    POSITIVE: "admiration amusement approval caring excitement gratitude joy love optimism "
    "pride relief",
}
_SIDE_OF_EMOTION = {name: side for side, names in _EMOTIONS.items() for name in names.split()}
_SIDE_OF_RATING = {"1": NEGATIVE, "2": NEGATIVE, "4": POSITIVE, "5": POSITIVE}
_EMOJI = regex.compile(r"(?=\p{Emoji})\p{Extended_Pictographic}")
_STRAY_SPACE = re.compile(r" (?=[.,!?;:)%]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ")


def goemotions(data_dir: Path | None = None) -> Dataset:
    """Reddit comments whose emotions are all on one side. The published dev split is our test."""
    train = goemotions_rows("train", data_dir)
    return _with_dev(train, goemotions_rows("dev", data_dir), every=20)


def goemotions_rows(split: str, data_dir: Path | None = None) -> list[Labelled]:
    return [Labelled(text, side) for text, side in _comments(split, data_dir) if side is not None]


def goemotions_unlabelled(data_dir: Path | None = None) -> list[str]:
    """The train comments with no one side: most are curious, confused or surprised."""
    return [text for text, side in _comments("train", data_dir) if side is None]


def dynasent(data_dir: Path | None = None) -> Dataset:
    """Sentences that were picked or written to be hard. Every fourth is for testing."""
    with find("dynasent/val_all.csv", data_dir).open(encoding="utf-8", newline="") as file:
        rows = [
            Labelled(row["sentence"], THREE_WAY_SENTIMENT.index(row["label"]))
            for row in csv.DictReader(file)
            if row["source"] != "sst_local"
        ]
    return _with_dev([row for at, row in enumerate(rows) if at % 4], rows[::4], every=8)


def sst3(data_dir: Path | None = None) -> Dataset:
    """SST, with the two worst grades as one class, and the two best as another."""
    graded = load_dataset("sst1", data_dir)
    train, dev, test = (
        [Labelled(text, SIDE_OF_GRADE[grade]) for text, grade in rows]
        for rows in (graded.train, graded.dev, graded.test)
    )
    return Dataset(THREE_WAY_SENTIMENT, train, dev, test)


def cebab(split: str, data_dir: Path | None = None) -> list[Labelled]:
    """Restaurant reviews. Those rated 3 are left out: they are mixed more often than neutral."""
    archive = find("cebab/CEBaB-v1.1.zip", data_dir)
    reviews = json.loads(zipfile.Path(archive, f"CEBaB-v1.1/{split}.json").read_bytes())
    return [
        Labelled(review["description"], _SIDE_OF_RATING[review["review_majority"]])
        for review in reviews
        if review["review_majority"] in _SIDE_OF_RATING
    ]


def phone_sentences(data_dir: Path | None = None) -> list[Labelled]:
    """Clear opinions from Amazon's reviews of phones. They are only ever tested on."""
    path = find("uci_sentences/amazon_cells_labelled.txt", data_dir)
    rows = (line.rsplit("\t", 1) for line in lines(path, "utf-8"))
    return [Labelled(text, POSITIVE if int(label) else NEGATIVE) for text, label in rows]


def yelp_sentences(data_dir: Path | None = None) -> list[Labelled]:
    """Each has its whole review's side, which is often not its own."""
    numbers = random.Random(0)
    return [
        Labelled(as_typed(line).replace("_num_", str(numbers.choice([2, 3, 5, 10, 20, 45]))), side)
        for split in ("dev", "test")
        for ending, side in enumerate((NEGATIVE, POSITIVE))
        for line in lines(find(f"yelp/sentiment.{split}.{ending}", data_dir), "utf-8")
    ]


def bank_requests(data_dir: Path | None = None) -> list[str]:
    """Questions and complaints to a bank, from Banking77."""
    with find("banking77/train.csv", data_dir).open(encoding="utf-8", newline="") as file:
        return [row["text"].strip() for row in csv.DictReader(file)]


def emoji_names() -> dict[str, str]:
    """Unicode's name for each emoji of one code point."""
    found = _EMOJI.findall("".join(map(chr, range(sys.maxunicode))))
    names = {emoji: unicodedata.name(emoji, "").lower() for emoji in found}
    return {
        emoji: name
        for emoji, name in names.items()
        if name and TOKENIZERS[1].split(emoji) == [emoji]
    }


def as_typed(tokenized: str) -> str:
    """Takes out the spaces that a dataset's tokenizer put before marks and clitics."""
    return _STRAY_SPACE.sub("", tokenized.strip())


def _comments(split: str, data_dir: Path | None) -> list[tuple[str, int | None]]:
    emotions = lines(find("goemotions/labels.txt", data_dir), "utf-8")
    comments = []
    for line in lines(find(f"goemotions/{split}.tsv", data_dir), "utf-8"):
        text, numbers, _ = line.split("\t")
        sides = {_SIDE_OF_EMOTION.get(emotions[int(number)]) for number in numbers.split(",")}
        comments.append((text, sides.pop() if len(sides) == 1 else None))
    return comments


def _with_dev(rows: list[Labelled], test: list[Labelled], every: int) -> Dataset:
    train = [row for at, row in enumerate(rows) if at % every]
    return Dataset(THREE_WAY_SENTIMENT, train, rows[::every], test)
