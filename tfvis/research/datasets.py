"""The public datasets: the paper's nine, and everyday writing. sources.csv lists their files."""

import csv
import hashlib
import json
import os
import random
import re
import tarfile
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from tfvis.errors import TfvisError
from tfvis.files import cache_folder, write_file
from tfvis.networks.config import Settings
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT, Dataset, Labelled

DatasetName = Literal[
    "sst1", "sst2", "imdb", "subj", "trec", "books", "electronics", "dvds", "kitchen", "everyday"
]
NEGATIVE, NEUTRAL, POSITIVE = range(3)
SOURCES = Path(__file__).with_name("sources.csv")
AMAZON = {"books": "books", "electronics": "electronics"}
AMAZON |= {"dvds": "dvd", "kitchen": "kitchen_housewares"}
_GRADES = ("very negative", "negative", "neutral", "positive", "very positive")
_TREC_CODES = ("ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM")
_TREC_LABELS = ("abbreviation", "description", "entity", "person", "location", "number")
_EMOTIONS = {
    NEGATIVE: "anger annoyance disappointment disapproval disgust embarrassment fear grief "
    "nervousness remorse sadness",
    NEUTRAL: "neutral",
    POSITIVE: "admiration amusement approval caring excitement gratitude joy love optimism "
    "pride relief",
}
Rows = list[Labelled]


class DataSettings(Settings):
    """A recipe's [data] table. Counts are texts an epoch."""

    dataset: DatasetName
    own_vocabulary: bool = False  # only the train split's words get vectors
    repeats: PositiveInt = 1  # how often an epoch reads the train split
    phrases: NonNegativeInt = 0  # of SST's
    teacher_sentences: NonNegativeInt = 0
    teacher_edits: NonNegativeInt = 0
    rules: NonNegativeInt = 0
    # With a teacher: the weight of a loss on effects that cancel out, and a second run's changes.
    cancel_weight: NonNegativeFloat = 0.0
    finishing: dict[str, int | float] | None = None

    @property
    def has_teacher(self) -> bool:
        return bool(self.teacher_sentences or self.teacher_edits or self.rules)


def load_dataset(name: str, data_dir: Path | None = None) -> Dataset:
    """The paper's own draws of dev and test rows are not published, so ours have a fixed seed."""
    if name in ("sst1", "sst2"):
        splits = [sst_sentences(split, data_dir) for split in ("train", "dev", "test")]
        if name == "sst1":
            return Dataset(_GRADES, *splits)
        return Dataset(SENTIMENT, *(two_way(three_way(rows)) for rows in splits))
    if name == "imdb":
        train, test = _imdb(data_dir)
        return Dataset(SENTIMENT, *_draw(train, 2_500), test)
    if name == "subj":
        plots, quotes = (subj(part, data_dir) for part in ("plot", "quote"))
        rows = [Labelled(text, 0) for text in plots] + [Labelled(text, 1) for text in quotes]
        rest, test = _draw(rows, 1_000)
        return Dataset(("objective", "subjective"), *_draw(rest, 1_000), test)
    if name == "trec":
        train, test = (_trec(file, data_dir) for file in ("train_5500", "TREC_10"))
        return Dataset(_TREC_LABELS, *_draw(train, 545), test)
    if name == "everyday":
        train, dev = (
            [row for rows in everyday_rows(split, data_dir).values() for row in rows]
            for split in ("train", "dev")
        )
        return Dataset(THREE_WAY_SENTIMENT, train, dev, three_way(sst_sentences("test", data_dir)))
    train, test = (
        [Labelled(line[2:], int(line[0])) for line in lines(file, data_dir)]
        for file in (f"amazon/{AMAZON[name]}.task.train", f"amazon/{AMAZON[name]}.task.test")
    )
    return Dataset(SENTIMENT, *_draw(train, 200), test)


def everyday_rows(split: Literal["train", "dev"], data_dir: Path | None = None) -> dict[str, Rows]:
    """What people labelled as negative, neutral or positive, by source."""
    hard = [
        Labelled(row["sentence"], THREE_WAY_SENTIMENT.index(row["label"]))
        for row in csv_rows("dynasent/val_all.csv", data_dir)
        if row["source"] != "sst_local"  # SST's dev sentences again
    ]
    comments = reddit_comments(split, data_dir)
    return {
        "DynaSent": [row for at, row in enumerate(hard) if (at % 4 == 0) == (split == "dev")],
        "GoEmotions": [Labelled(text, side) for text, side in comments if side is not None],
        "SST": three_way(sst_sentences(split, data_dir)),
    }


def held_out(data_dir: Path | None) -> set[str]:
    """The `letters` of every row that a model with a teacher is scored on."""
    scored = load_dataset("everyday", data_dir)
    return {letters(row.text) for row in scored.dev + scored.test + phone_reviews(data_dir)}


def sst_trees(split: str, data_dir: Path | None = None) -> list[Rows]:
    """Each sentence's phrases, graded 0 to 4. The whole sentence comes last."""
    trees = []
    for line in lines(f"sst/{split}.txt", data_dir):
        words: list[str] = []
        open_nodes, phrases = [], []
        for grade, word in re.findall(r"\((\d) |([^() ]+)|\)", line):
            if grade:
                open_nodes.append((int(grade), len(words)))
            elif word:
                words.append(word)
            else:
                node_grade, start = open_nodes.pop()
                phrases.append(Labelled(" ".join(words[start:]), node_grade))
        trees.append(phrases)
    return trees


def sst_sentences(split: str, data_dir: Path | None = None) -> Rows:
    return [tree[-1] for tree in sst_trees(split, data_dir)]


def sst_phrases(data_dir: Path | None = None) -> Rows:
    """The train split's distinct phrases, graded 0 to 4, but for any that is a held-out text."""
    grades = dict(phrase for tree in sst_trees("train", data_dir) for phrase in tree[:-1])
    scored = {letters(text) for s in ("dev", "test") for text, _ in sst_sentences(s, data_dir)}
    return [Labelled(text, n) for text, n in grades.items() if letters(text) not in scored]


def three_way(graded: Rows) -> Rows:
    sides = (NEGATIVE, NEGATIVE, NEUTRAL, POSITIVE, POSITIVE)
    return [Labelled(text, sides[grade]) for text, grade in graded]


def two_way(sided: Rows) -> Rows:
    return [Labelled(text, int(side == POSITIVE)) for text, side in sided if side != NEUTRAL]


def reddit_comments(split: str, data_dir: Path | None = None) -> list[tuple[str, int | None]]:
    """GoEmotions. A comment has a side if all of its emotions are on that side."""
    sides = {name: side for side, names in _EMOTIONS.items() for name in names.split()}
    emotions, comments = lines("goemotions/labels.txt", data_dir), []
    for line in lines(f"goemotions/{split}.tsv", data_dir):
        text, numbers, _ = line.split("\t")
        felt = {sides.get(emotions[int(number)]) for number in numbers.split(",")}
        comments.append((text, felt.pop() if len(felt) == 1 else None))
    return comments


def meal_reviews(data_dir: Path | None = None) -> list[tuple[str, int | None]]:
    """CEBaB. A review of three stars has no side: it is mixed more often than neutral."""
    file = zipfile.Path(find("cebab/CEBaB-v1.1.zip", data_dir), "CEBaB-v1.1/train_inclusive.json")
    sides = {"1": NEGATIVE, "2": NEGATIVE, "4": POSITIVE, "5": POSITIVE}
    reviews = json.loads(file.read_bytes())
    return [(each["description"], sides.get(each["review_majority"])) for each in reviews]


def phone_reviews(data_dir: Path | None = None) -> Rows:
    """Clear opinions, negative (0) or positive (1). They are only ever tested on."""
    file = "uci_sentences/amazon_cells_labelled.txt"
    return [Labelled(line[:-2], int(line[-1])) for line in lines(file, data_dir)]


def subj(part: str, data_dir: Path | None) -> list[str]:
    return lines(f"subj/{part}.tok.gt9.5000", data_dir, "cp1252")


def letters(text: str) -> str:
    """The same for two copies of a sentence, however they were cut into tokens."""
    return re.sub("-[lr]rb-|[^a-z]", "", text.lower())


def lines(name: str, data_dir: Path | None, encoding: str = "utf-8") -> list[str]:
    # Not splitlines(), which also breaks at U+0085 inside a text. One DVD review has a bad byte.
    text = find(name, data_dir).read_text(encoding, "replace")
    return [line for line in text.split("\n") if line]


def csv_rows(name: str, data_dir: Path | None) -> list[dict[str, str]]:
    with find(name, data_dir).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def data_folder(data_dir: Path | None) -> Path:
    return Path(data_dir or os.environ.get("TFVIS_DATA") or cache_folder("data"))


def find(name: str, data_dir: Path | None = None) -> Path:
    """A dataset's file: in the user's folder if one is named, else by a checksummed download."""
    path = data_folder(data_dir) / name
    if path.is_file():
        return path
    sources = {row[0]: row[1:] for row in csv.reader(SOURCES.read_text().splitlines())}
    url, member, sha256 = sources[name]
    advice = f"Put {f'{member} from ' if member else ''}{url} at {path}."
    if data_dir or os.environ.get("TFVIS_DATA"):
        raise TfvisError(f"{name} is missing. {advice}")
    import pooch

    try:
        with tempfile.TemporaryDirectory() as scratch:
            fetched = pooch.retrieve(url, None, path=scratch, progressbar=True)
            content = (zipfile.Path(fetched, member) if member else Path(fetched)).read_bytes()
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise TfvisError(f"The download failed ({type(error).__name__}). {advice}") from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise TfvisError(f"The server sent something other than the expected file. {advice}")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, content, overwrite=True)
    return path


def _imdb(data_dir: Path | None) -> list[Rows]:
    reviews = {}
    with tarfile.open(find("imdb/aclImdb.tar.gz", data_dir)) as archive:
        for member in archive:
            wanted = re.match(r"aclImdb/(train|test)/(pos|neg)/.+\.txt", member.name)
            if wanted and (file := archive.extractfile(member)):
                reviews[member.name] = file.read().decode().replace("<br />", "\n")
    return [
        [Labelled(reviews[name], int("/pos/" in name)) for name in sorted(reviews) if split in name]
        for split in ("train", "test")
    ]


def _trec(file: str, data_dir: Path | None) -> Rows:
    return [
        Labelled(line.split(" ", 1)[1], _TREC_CODES.index(line.split(":", 1)[0]))
        for line in lines(f"trec/{file}.label", data_dir, "latin-1")
    ]


def _draw(rows: Rows, count: int) -> tuple[Rows, Rows]:
    """The rest, and `count` rows."""
    random.Random(0).shuffle(rows)
    return rows[count:], rows[:count]
