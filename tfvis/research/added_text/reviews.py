"""Sentences of train reviews, for a teacher to label."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tfvis.files import cache_folder, write_file
from tfvis.research.datasets.readers import imdb_train_reviews, sst_trees
from tfvis.text.labelled import Labelled
from tfvis.text.tokens import TOKENIZERS

PRODUCT_DOMAINS = ("electronics", "kitchen")
# Fixed, so that a recipe always chooses the same sentences.
_split = TOKENIZERS[1].split
_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bDr\.)(?<!\b[A-Z]\.)(?<=[.!?])\s+|\n+")
_FILM_LENGTHS = range(5, 31)
# The Amazon files have a space on each side of every mark, and before every clitic.
_SPACED_SENTENCE_END = re.compile(r"(?<=[.!?]) (?![.!?])|(?<=[a-z]{2}\.)(?=[a-z]{2})")
_CLAUSE_END = re.compile(r" (?:[,;:()]|-+|but|because) ")
_STRAY_SPACE = re.compile(r" (?=[.,!?]|n't\b|'(?:s|re|ve|ll|d|m)\b)")
_PRODUCT_LENGTHS, _CLAUSE_LENGTHS = range(2, 31), range(3, 15)


def film_sentences(data_dir: Path | None) -> list[str]:
    """IMDB's, those worded most like SST's train split first, since a teacher is slow."""
    path = cache_folder("teacher") / "imdb-sentences.json"
    if not path.exists():
        write_file(path, json.dumps(_most_like_sst(data_dir)).encode(), overwrite=True)
    sentences: list[str] = json.loads(path.read_text())
    return sentences


def product_sentences(reviews: Iterable[Labelled]) -> list[Labelled]:
    """Amazon reviews' sentences and their short clauses, each with its whole review's label."""
    labels = {}
    for review, label in reviews:
        for sentence in _SPACED_SENTENCE_END.split(review):
            pieces = [c for c in _CLAUSE_END.split(sentence) if len(c.split()) in _CLAUSE_LENGTHS]
            if len(sentence.split()) in _PRODUCT_LENGTHS:
                pieces.append(sentence)
            for piece in pieces:
                labels[_STRAY_SPACE.sub("", piece.strip())] = label
    return [Labelled(text, label) for text, label in labels.items()]


def _most_like_sst(data_dir: Path | None) -> list[str]:
    pieces = (p for text in imdb_train_reviews(data_dir) for p in _SENTENCE_END.split(text))
    tokenized = ((piece.strip(), _split(piece)) for piece in pieces)
    tokens = {text: forms for text, forms in tokenized if len(forms) in _FILM_LENGTHS}
    imdb = Counter(form for forms in tokens.values() for form in forms)
    sst = Counter(form for tree in sst_trees("train", data_dir) for form in _split(tree[-1].text))
    scale = sst.total() / imdb.total()
    likeness = {
        form: math.log((sst[form] + 1) / (count * scale + 1)) for form, count in imdb.items()
    }
    return sorted(tokens, key=lambda s: -sum(likeness[f] for f in tokens[s]) / len(tokens[s]))
