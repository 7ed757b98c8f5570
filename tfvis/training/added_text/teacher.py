"""IMDB train sentences, model-labelled by a teacher."""

import hashlib
import json
import math
import re
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch
from tqdm import tqdm

from tfvis.datasets.readers import imdb_train_reviews, sst_trees
from tfvis.files import cache_folder, write_atomically
from tfvis.text.tokens import LATEST_TOKENIZER

_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bDr\.)(?<!\b[A-Z]\.)(?<=[.!?])\s+|\n+")
_TOKEN_RANGE = range(5, 31)
_CACHE_CHUNK = 5_000
_BATCH = 64


def labelled_sentences(
    teacher: str, count: int, data_dir: Path | None = None
) -> list[tuple[str, float]]:
    """Sentences with the teacher's log-odds of being positive. Cached, so a run resumes."""
    sentences = _sentences_most_like_sst(data_dir)[:count]
    log_odds: list[float] = []
    for start in tqdm(range(0, len(sentences), _CACHE_CHUNK), "Teacher", leave=False):
        chunk = sentences[start : start + _CACHE_CHUNK]
        key = hashlib.sha256(json.dumps([teacher, chunk]).encode()).hexdigest()
        path = cache_folder("teacher") / f"{key}.json"
        if not path.exists():
            write_atomically(path, json.dumps(_load_teacher(teacher)(chunk)).encode())
        log_odds += json.loads(path.read_text())
    return list(zip(sentences, log_odds, strict=True))


def _sentences_most_like_sst(data_dir: Path | None) -> list[str]:
    """The teacher is slow, so spend it first on the wording of SST's train split."""
    path = cache_folder("teacher") / "imdb-sentences.json"
    if not path.exists():
        pieces = (p for text in imdb_train_reviews(data_dir) for p in _SENTENCE_END.split(text))
        tokenized = ((piece.strip(), LATEST_TOKENIZER.split(piece)) for piece in pieces)
        tokens = {text: forms for text, forms in tokenized if len(forms) in _TOKEN_RANGE}
        imdb = Counter(form for forms in tokens.values() for form in forms)
        sst = Counter(
            f
            for tree in sst_trees("train", data_dir)
            for f in LATEST_TOKENIZER.split(tree[-1].text)
        )
        scale = sst.total() / imdb.total()
        likeness = {
            form: math.log((sst[form] + 1) / (count * scale + 1)) for form, count in imdb.items()
        }
        ranked = sorted(tokens, key=lambda s: -sum(likeness[f] for f in tokens[s]) / len(tokens[s]))
        write_atomically(path, json.dumps(ranked).encode())
    sentences: list[str] = json.loads(path.read_text())
    return sentences


@cache
def _load_teacher(name: str) -> Callable[[list[str]], list[float]]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name).eval()
    with warnings.catch_warnings(action="ignore"):  # int8 is half again as fast on a CPU
        quantization = torch.ao.quantization
        model = quantization.quantize_dynamic(
            model, {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
        )

    @torch.inference_mode()
    def label(sentences: list[str]) -> list[float]:
        lengths = torch.tensor([len(ids) for ids in tokenizer(sentences)["input_ids"]])
        log_odds = torch.empty(len(sentences))
        for rows in lengths.argsort(stable=True).split(_BATCH):
            batch = tokenizer([sentences[row] for row in rows], padding=True, return_tensors="pt")
            logits = model(**batch).logits
            log_odds[rows] = logits[:, 1] - logits[:, 0]
        return [round(value, 3) for value in log_odds.tolist()]

    return label
