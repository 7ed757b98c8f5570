"""A teacher: a trained classifier whose answers a small network learns to copy."""

import hashlib
import json
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor
from tqdm import tqdm

from tfvis.files import cache_folder, write_atomically
from tfvis.networks.batches import all_logits
from tfvis.networks.checkpoint.read import load_checkpoint

# The teacher called "shipped". These learned from DistilBERT, and label many times faster.
SHIPPED_TEACHERS = ("sst2-tf-dcnn", "sst2-dcnn", "sst2-tf-mccnn")
_CACHE_CHUNK = 5_000
_BATCH = 64


def teacher_log_odds(teacher: str, sentences: list[str]) -> Tensor:
    """The teacher's log-odds that each sentence is positive. Cached, so a run resumes."""
    log_odds: list[float] = []
    for start in tqdm(range(0, len(sentences), _CACHE_CHUNK), "Teacher", leave=False):
        chunk = sentences[start : start + _CACHE_CHUNK]
        key = hashlib.sha256(json.dumps([teacher, chunk]).encode()).hexdigest()
        path = cache_folder("teacher") / f"{key}.json"
        if not path.exists():
            write_atomically(path, json.dumps(_load_teacher(teacher)(chunk)).encode())
        log_odds += json.loads(path.read_text())
    return torch.tensor(log_odds)


def positive_log_odds(logits: Tensor) -> Tensor:
    """From classes that run from worst to best. A middle one counts half to each side."""
    classes = logits.shape[1]
    positive_share = (torch.arange(classes) + 1 - classes / 2).clamp(0, 1)
    positive = (logits + positive_share.log()).logsumexp(1)
    negative = (logits + (1 - positive_share).log()).logsumexp(1)
    return positive - negative


@cache
def _load_teacher(name: str) -> Callable[[list[str]], list[float]]:
    return _shipped_teacher() if name == "shipped" else _hub_teacher(name)


def _shipped_teacher() -> Callable[[list[str]], list[float]]:
    models = [load_checkpoint(name, with_atlas=False) for name in SHIPPED_TEACHERS]

    def label(sentences: list[str]) -> list[float]:
        opinions = []
        for model in models:
            rows = [model.vocabulary.encode(model.tokenizer.split(text)) for text in sentences]
            opinions.append(positive_log_odds(all_logits(model.network, rows)))
        return [round(value, 3) for value in torch.stack(opinions).mean(0).tolist()]

    return label


def _hub_teacher(name: str) -> Callable[[list[str]], list[float]]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name).float().eval()

    @torch.inference_mode()
    def label(sentences: list[str]) -> list[float]:
        lengths = torch.tensor([len(ids) for ids in tokenizer(sentences)["input_ids"]])
        log_odds = torch.empty(len(sentences))
        for rows in lengths.argsort(stable=True).split(_BATCH):
            batch = tokenizer([sentences[row] for row in rows], padding=True, return_tensors="pt")
            log_odds[rows] = positive_log_odds(model(**batch).logits)
        return [round(value, 3) for value in log_odds.tolist()]

    return label
