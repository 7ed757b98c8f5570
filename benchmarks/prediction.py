"""`predict` from raw text beside DistilBERT, `explain` beside `predict`, and how both scale."""

import random
from collections.abc import Iterator
from functools import partial

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.compare import Work, in_turn, measure, row, sentence, tensor_peak, timed
from tfvis import load
from tfvis.corpus import Exploration
from tfvis.folders import DEFAULT_MODEL
from tfvis.research.datasets import load_dataset
from tfvis.tables import Rows, read_table

_DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_BATCH, _ROUNDS, _TEXTS, _WARM_UP = 64, 3, 1_000, 200


def rows() -> Iterator[str]:
    yield from _speed()
    chance, model = random.Random(0), load(DEFAULT_MODEL)
    long, short = (partial(model.explain, sentence(chance, words)) for words in (10_000, 1_000))
    yield row("`explain`, 10,000 words", "1,000 words", *measure(long, short, 5), at_most=12)
    large, small = (_scoring(chance, count) for count in (20_000, 2_000))
    times = in_turn(partial(timed, large), partial(timed, small), rounds=1)
    yield row("A file of 20,000 rows, explained", "2,000 rows", times, at_most=12)


def _speed() -> Iterator[str]:
    """Each round has sentences of its own and a newly loaded model, so no cache has met them."""
    dataset = load_dataset("sst1")
    texts = [example.text for example in dataset.dev + dataset.test]
    random.Random(0).shuffle(texts)
    rounds = [texts[start : start + _TEXTS] for start in range(0, _ROUNDS * _TEXTS, _TEXTS)]

    def seconds(name: str, call: str, own: list[str]) -> float:
        method = getattr(load(name), call)
        method(texts[-_WARM_UP:])
        return timed(partial(method, own))

    calls = (DEFAULT_MODEL, "predict"), (DEFAULT_MODEL, "explain"), ("sst2-tf-dcnn", "predict")
    by_round = [[seconds(*call, own) for call in calls] for own in rounds]
    predicting, explaining, deep = zip(*by_round, strict=True)
    peaks = [tensor_peak(partial(getattr(load(name), call), rounds[0])) for name, call in calls]
    theirs = [_distilbert_seconds(rounds[0], texts[-_BATCH:])]
    work = "`predict`, 1,000 sentences"
    yield row(work, "DistilBERT", (predicting, theirs), peaks[0], faster_by=100)
    yield row("The same, with sst2-tf-dcnn", "DistilBERT", (deep, theirs), peaks[2], faster_by=30)
    work = "`explain`, 1,000 sentences"
    yield row(work, "`predict`", (explaining, predicting), peaks[1], at_most=2.5)


@torch.inference_mode()
def _distilbert_seconds(texts: list[str], warm_up: list[str]) -> float:
    tokenizer = AutoTokenizer.from_pretrained(_DISTILBERT)
    transformer = AutoModelForSequenceClassification.from_pretrained(_DISTILBERT).float().eval()

    def predict(texts: list[str]) -> None:
        ordered = sorted(texts, key=len)  # so that it too wastes little on padding
        for start in range(0, len(ordered), _BATCH):
            batch = tokenizer(ordered[start : start + _BATCH], padding=True, return_tensors="pt")
            transformer(**batch).logits.softmax(1)

    predict(warm_up)
    return timed(partial(predict, texts))


def _scoring(chance: random.Random, count: int) -> Work:
    """Reads a CSV file, explains its rows and writes them."""
    lines = "".join(f"{number},{sentence(chance, 20)}\n" for number in range(count))
    content, model = f"id,text\n{lines}".encode(), load(DEFAULT_MODEL)

    def run() -> None:
        Exploration.of(model, Rows.of(read_table(content, "reviews.csv"))).to_bytes("csv")

    return run
