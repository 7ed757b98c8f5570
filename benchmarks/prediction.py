"""`predict` on SST-2's test set, from raw text, beside DistilBERT; `explain` beside it."""

from collections.abc import Iterator
from functools import partial

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import tfvis
from benchmarks.compare import Figure, Work, measure, tensor_peak, timed
from tfvis.research.datasets.readers import load_dataset
from tfvis.training.recipe import read_recipe

_MODELS = ("sentiment-tf-mccnn", "sst2-tf-dcnn", "sst2-tf-mccnn")
_BATCH, _ROUNDS = 64, 2


def figures() -> Iterator[Figure]:
    texts = [row.text for row in load_dataset("sst2").test]
    teacher = read_recipe("sst2-tf-dcnn").data.teacher
    tokenizer = AutoTokenizer.from_pretrained(teacher)
    transformer = AutoModelForSequenceClassification.from_pretrained(teacher).float().eval()

    @torch.inference_mode()
    def distilbert() -> None:
        ordered = sorted(texts, key=len)  # so that it too wastes little on padding
        for start in range(0, len(ordered), _BATCH):
            batch = tokenizer(ordered[start : start + _BATCH], padding=True, return_tensors="pt")
            transformer(**batch).logits.softmax(1)

    ours = {name: partial(tfvis.load(name).predict, texts) for name in _MODELS}
    works: list[Work] = [*ours.values(), distilbert]
    peaks = [tensor_peak(work) for work in works]
    times = list(zip(*([timed(work) for work in works] for _ in range(_ROUNDS)), strict=True))
    for i, name in enumerate(ours):
        measured = (times[i], times[-1]), (peaks[i], peaks[-1])
        yield Figure(f"`predict`, {name}", "DistilBERT", *measured, faster_by=30)
    for name in _MODELS:
        explaining = measure(partial(tfvis.load(name).explain, texts), ours[name], rounds=4)
        yield Figure(f"`explain`, {name}", "`predict`", *explaining, at_most=3)
