"""A two-way teacher: a trained classifier whose answers a small network learns to copy."""

import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cache

import torch
from torch import Tensor
from tqdm import tqdm

from tfvis.cards.shipped import SHIPPED_TEACHERS
from tfvis.errors import TfvisError
from tfvis.files import cache_folder, write_file
from tfvis.networks.batches import all_logits
from tfvis.networks.checkpoint.read import load_checkpoint

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_CACHE_CHUNK = 5_000
_BATCH = 64
_POSITIVE_SHARE = {
    **dict.fromkeys(["very negative", "negative", "1 star", "2 stars"], 0.0),
    **dict.fromkeys(["neutral", "3 stars"], 0.5),
    **dict.fromkeys(["positive", "very positive", "4 stars", "5 stars"], 1.0),
}


def teacher_log_odds(teacher: str, sentences: list[str]) -> Tensor:
    """The teacher's log-odds that each sentence is positive. Cached, so a run resumes."""
    log_odds: list[float] = []
    for start in tqdm(range(0, len(sentences), _CACHE_CHUNK), "Teacher", leave=False):
        chunk = sentences[start : start + _CACHE_CHUNK]
        key = hashlib.sha256(json.dumps([teacher, chunk]).encode()).hexdigest()
        path = cache_folder("teacher") / f"{key}.json"
        if not path.exists():
            write_file(path, json.dumps(_load_teacher(teacher)(chunk)).encode(), overwrite=True)
        log_odds += json.loads(path.read_text())
    return torch.tensor(log_odds)


def positive_log_odds(logits: Tensor, id2label: Mapping[int, str]) -> Tensor:
    """Goes by the names that the classifier gives its outputs. Neutral counts half to each side."""
    names = [id2label[number].lower() for number in range(len(id2label))]
    if not set(names) <= set(_POSITIVE_SHARE):
        raise TfvisError(
            f"This teacher's labels are {', '.join(names)}, which do not say which side is good. "
            "Choose one whose labels are negative and positive, or 1 star to 5 stars."
        )
    share = torch.tensor([_POSITIVE_SHARE[name] for name in names])
    return (logits + share.log()).logsumexp(1) - (logits + (1 - share).log()).logsumexp(1)


@cache
def _load_teacher(name: str) -> Callable[[list[str]], list[float]]:
    return _shipped_teacher() if name == "shipped" else _hub_teacher(name)


def _shipped_teacher() -> Callable[[list[str]], list[float]]:
    models = [load_checkpoint(name, with_atlas=False) for name in SHIPPED_TEACHERS]

    def label(sentences: list[str]) -> list[float]:
        opinions = []
        for model in models:
            rows = [model.vocabulary.encode(model.tokenizer.split(text)) for text in sentences]
            opinions.append(all_logits(model.network, rows).diff()[:, 0])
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
            log_odds[rows] = positive_log_odds(model(**batch).logits, model.config.id2label)
        return [round(value, 3) for value in log_odds.tolist()]

    return label
