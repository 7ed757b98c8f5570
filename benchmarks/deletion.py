"""The deletion test: does the answer fall when the lead reason's words are taken out?"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tfvis import load
from tfvis.explain.account import lead_reason
from tfvis.explain.trace import Trace
from tfvis.folders import DEFAULT_MODEL
from tfvis.networks.record import Edit
from tfvis.research.datasets import load_dataset

_TEXTS = 300


def rows() -> Iterator[str]:
    yield "| Model | Words | Lead reason | Best single words | Random words |"
    yield "|---|---|---|---|---|"
    texts = random.Random(0).sample([example.text for example in load_dataset("sst2").dev], _TEXTS)
    for model in map(load, (DEFAULT_MODEL, "sst2-tf-dcnn", "sst2-tf-mccnn")):
        chance = random.Random(0)
        falls = [found for text in texts if (found := _falls(model.trace(text), chance))]
        words, lead, best, at_random = np.mean(falls, 0)
        yield f"| {model.name} | {words:.1f} | {lead:.2f} | {best:.2f} | {at_random:.2f} |"


def _falls(trace: Trace, chance: random.Random) -> list[float] | None:
    """How many words the lead reason has, and the fall without each choice of as many."""
    if (lead := lead_reason(trace.ledger)) is None:
        return None
    words, count = np.flatnonzero(trace.record.nameable[0]).tolist(), len(lead.tokens)
    singly = trace.word_effects().loc[words].nlargest(count, "effect")["token"].tolist()
    choices = lead.tokens, singly, chance.sample(words, count)
    return [count, *_falls_without(trace, choices)]


def _falls_without(trace: Trace, deletions: Sequence[Sequence[int]]) -> np.ndarray:
    margins = np.empty(len(deletions))
    edits = [Edit(0, tuple(tokens)) for tokens in deletions]
    for record in trace.rerun(replace(trace.change, deleted=edits)):
        margins[record.rows] = record.logits @ trace.record.contrast[0]
    return trace.margin - margins
