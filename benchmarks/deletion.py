"""The deletion test: does the answer fall when the lead reason's words are taken out?"""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from tfvis.explain.account import lead_reason
from tfvis.explain.trace import Trace
from tfvis.model import Model, load
from tfvis.negation.sweep import sweep_sentences
from tfvis.networks.record import Edit
from tfvis.research.datasets import load_dataset

MODELS = ("sentiment-tf-mccnn", "sst2-tf-dcnn", "sst2-tf-mccnn")
_TEXTS = 400


def deletion_table(models: Sequence[str] = MODELS, count: int = _TEXTS) -> Iterator[str]:
    """Lines of Markdown."""
    yield (
        "| Model | Text | Words | Lead reason | Leave-one-out | Random words | Lead, as a share "
        "| “not … ADJECTIVE” leads |"
    )
    yield "|---|---|---|---|---|---|---|---|"
    sets = {"SST-2 dev": [row.text for row in load_dataset("sst2").dev], "Products": _products()}
    for model in map(load, models):
        both = _holds_both_words(model)
        for name, texts in sets.items():
            words, lead, best, chance = _falls(model, random.Random(0).sample(texts, count)).mean()
            yield (
                f"| {model.name} | {name} | {words:.1f} | {lead:.2f} | {best:.2f} | {chance:.2f} "
                f"| {lead / best:.0%} | {both:.0%} |"
            )


def _products() -> list[str]:
    reviews = [row for name in ("electronics", "kitchen") for row in load_dataset(name).dev]
    parts = (part for row in reviews for part in re.split(r"(?<=[.!?]) ", row.text))
    return [part for part in parts if 2 <= len(part.split()) <= 30]


def _falls(model: Model, texts: Sequence[str]) -> pd.DataFrame:
    """A row a text: the fall in log-odds without each choice of as many words."""
    rows, chance = [], random.Random(0)
    for text in texts:
        trace = model.trace(text)
        if (lead := lead_reason(trace.ledger)) is None:
            continue
        words, count = np.flatnonzero(trace.record.nameable[0]), len(lead.tokens)
        singly = _falls_without(trace, [[word] for word in words.tolist()])
        best = words[np.argsort(-singly)[:count]].tolist()
        at_random = chance.sample(words.tolist(), count)
        rows.append((count, *_falls_without(trace, [lead.tokens, best, at_random])))
    return pd.DataFrame(rows)


def _falls_without(trace: Trace, deletions: Sequence[Sequence[int]]) -> np.ndarray:
    shorter = trace.changed(deleted=[Edit(0, tuple(tokens)) for tokens in deletions])
    return np.asarray(trace.margin - shorter.record.logits @ trace.record.contrast[0])


def _holds_both_words(model: Model) -> float:
    """In "X is not [gap] ADJECTIVE .", how often the lead reason holds "not" and the adjective."""
    texts, held = sweep_sentences().query("negated")["text"].tolist(), 0
    reasons = model.reasons(texts)
    leads = reasons.loc[reasons.groupby("row")["effect"].idxmax()]
    for row, named in zip(leads["row"], leads["tokens"], strict=True):
        tokens = model.read(texts[row]).tokens
        held += {tokens.index("not"), len(tokens) - 2} <= set(named)
    return held / len(texts)
