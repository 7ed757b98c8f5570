"""`predict` from raw text, beside DistilBERT; `explain` beside `predict`.

Each round has sentences of its own and a newly loaded model, so no cache has met the text.
"""

import random
from collections.abc import Iterator
from functools import partial

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import tfvis
from benchmarks.compare import Figure, tensor_peak, timed
from tfvis.research.datasets import load_dataset

# Each with its targets: how many times faster than DistilBERT, and `explain` against `predict`.
_MODELS = {"sentiment-tf-mccnn": (100, 2), "sst2-tf-dcnn": (30, 3), "sst2-tf-mccnn": (30, 3)}
_DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_BATCH, _ROUNDS, _TEXTS, _WARM_UP = 64, 3, 1_000, 200


def figures() -> Iterator[Figure]:
    dataset = load_dataset("sst1")
    texts = [row.text for row in dataset.dev + dataset.test]
    random.Random(0).shuffle(texts)
    rounds = [texts[start : start + _TEXTS] for start in range(0, _ROUNDS * _TEXTS, _TEXTS)]
    warm_up = texts[-_WARM_UP:]
    tokenizer = AutoTokenizer.from_pretrained(_DISTILBERT)
    transformer = AutoModelForSequenceClassification.from_pretrained(_DISTILBERT).float().eval()

    @torch.inference_mode()
    def distilbert(texts: list[str]) -> None:
        ordered = sorted(texts, key=len)  # so that it too wastes little on padding
        for start in range(0, len(ordered), _BATCH):
            batch = tokenizer(ordered[start : start + _BATCH], padding=True, return_tensors="pt")
            transformer(**batch).logits.softmax(1)

    def ours(name: str, call: str, texts: list[str]) -> float:
        method = getattr(tfvis.load(name), call)
        method(warm_up)
        return timed(partial(method, texts))

    their_peak = tensor_peak(partial(distilbert, warm_up))
    theirs: list[float] = []
    times = {(name, call): list[float]() for name in _MODELS for call in ("predict", "explain")}
    for own in rounds:
        for (name, call), seconds in times.items():
            seconds.append(ours(name, call, own))
        theirs.append(timed(partial(distilbert, own)))
    for name, (faster_by, at_most) in _MODELS.items():
        model, predicting = tfvis.load(name), times[name, "predict"]
        peak, explain_peak = (
            tensor_peak(partial(call, rounds[0])) for call in (model.predict, model.explain)
        )
        measured = (predicting, theirs), (peak, their_peak)
        yield Figure(f"`predict`, {name}", "DistilBERT", *measured, faster_by=faster_by)
        measured = (times[name, "explain"], predicting), (explain_peak, peak)
        yield Figure(f"`explain`, {name}", "`predict`", *measured, at_most=at_most)
