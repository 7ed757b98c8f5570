"""How many skip captures a model makes in real sentences, and in the same words shuffled."""

import random
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from tfvis.model import Model
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.datasets.samples import SAMPLES
from tfvis.text.negators import NEGATORS

_TEXTS = 1_000
_PATTERNS = 3


def real_captures(model: Model, data_dir: Path | None) -> dict[str, Any]:
    """On questions for a model of questions, and otherwise on film reviews and Reddit comments."""
    chance = random.Random(0)
    if model.recipe["data"]["dataset"] == "trec":
        trec = load_dataset("trec", data_dir)
        sources = [[row.text for row in trec.dev + trec.test]]
    else:
        sources = [list(sample.load(data_dir=data_dir)["text"]) for sample in SAMPLES.values()]
    texts = [text for own in sources for text in chance.sample(own, _TEXTS // len(sources))]
    shuffled = [" ".join(chance.sample(words, len(words))) for words in map(str.split, texts)]
    pairs = _captured_pairs(model, texts)
    return {
        "texts": len(texts),
        "captures": len(pairs),
        "shuffled": len(_captured_pairs(model, shuffled)),
        "with_negator": sum(not NEGATORS.isdisjoint(pair) for pair in pairs),
        "patterns": commonest_patterns(pairs),
    }


def commonest_patterns(pairs: list[tuple[str, str]]) -> dict[str, int]:
    """A pair seldom comes twice, so each counts under its commoner half: "not …" or "… but"."""
    halves = [(f"{first} …", f"… {second}") for first, second in pairs]
    counts = Counter(chain(*halves))
    return dict(
        Counter(max(both, key=counts.__getitem__) for both in halves).most_common(_PATTERNS)
    )


def _captured_pairs(model: Model, texts: list[str]) -> list[tuple[str, str]]:
    captures = model.reasons(texts).query("skip")
    words = [model.tokenizer.split(texts[row]) for row in captures["row"]]
    return [
        (own[min(tokens)], own[max(tokens)])
        for own, tokens in zip(words, captures["tokens"], strict=True)
    ]
