"""`predict` on SST-2's test set, from raw text, beside the teacher in float32."""

from collections.abc import Iterator
from functools import partial

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import tfvis
from benchmarks.compare import Figure, measure
from tfvis.data.datasets import load_dataset
from tfvis.training.recipe import read_recipe

_BATCH = 64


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

    for name in ("sst2-tf-dcnn", "sst2-tf-mccnn"):
        measured = measure(partial(tfvis.load(name).predict, texts), distilbert, rounds=3)
        yield Figure(f"`predict`, {name}", "DistilBERT", *measured, faster_by=30)
