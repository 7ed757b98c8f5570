"""Which patterns a model relies on in a file, and which rows depend on its offsets."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tfvis.checkpoint.contents import Checkpoint
from tfvis.explain.captures import in_order, is_gapped, spell, words_read
from tfvis.explain.effects import reliances
from tfvis.explain.taps import read_taps
from tfvis.scoring.predictions import CHUNK, probabilities
from tfvis.scoring.scored import Report, Scored

_FILTERS_A_TEXT = 5


@dataclass
class _Tally:
    effect: float = 0.0
    filters: Counter[int] = field(default_factory=Counter)
    rows: set[int] = field(default_factory=set)


def relied_patterns(
    model: Checkpoint, scored: Scored, report: Report | None = None
) -> pd.DataFrame:
    """label, pattern, gapped, effect, filters and rows, greatest effect first.

    In each text, the conv1 filters that add most to the predicted label credit that log-odds to
    the words that they read at their peak.
    """
    tallies: dict[tuple[int, str, bool], _Tally] = defaultdict(_Tally)
    texts = scored.table["text"][scored.facts["scored"]]
    for start in range(0, len(texts), CHUNK):
        chunk = texts.iloc[start : start + CHUNK]
        tokens, rows = [model.tokenizer.split(text) for text in chunk], chunk.index.tolist()
        for batch, reliance in reliances(model, tokens):
            labels = reliance.result.logits.argmax(1)
            effects = reliance.on(labels)["conv1"]
            words = words_read(read_taps(reliance.result, "conv1", reliance.lengths))
            for text, (index, label) in enumerate(zip(batch, labels.tolist(), strict=True)):
                for top in np.argsort(-effects[text])[:_FILTERS_A_TEXT].tolist():
                    if effects[text, top] > 0 and (read := in_order(words[text, top])):
                        tally = tallies[label, spell(read, tokens[index]), is_gapped(read)]
                        tally.effect += float(effects[text, top])
                        tally.filters[top] += 1
                        tally.rows.add(rows[index])
        if report:
            report((start + len(chunk)) / len(texts))
    found = [
        (
            model.labels[label],
            pattern,
            gapped,
            tally.effect,
            [index for index, _ in tally.filters.most_common()],
            sorted(tally.rows),
        )
        for (label, pattern, gapped), tally in tallies.items()
    ]
    table = pd.DataFrame(found, columns=["label", "pattern", "gapped", "effect", "filters", "rows"])
    return table.sort_values("effect", ascending=False, ignore_index=True)


def offset_dependence(
    model: Checkpoint, scored: Scored, report: Report | None = None
) -> pd.DataFrame:
    """By scored row: label_offsets_off, and the probability that its label loses without them."""
    rows = scored.table[scored.facts["scored"]]
    parts = [np.empty((0, len(model.labels)))]
    for start in range(0, len(rows), CHUNK):
        texts = rows["text"].iloc[start : start + CHUNK]
        parts.append(probabilities(model, map(model.tokenizer.split, texts), "none"))
        if report:
            report((start + len(texts)) / len(rows))
    without = np.concatenate(parts)
    own = without[np.arange(len(rows)), [model.labels.index(label) for label in rows["label"]]]
    columns = {
        "label_offsets_off": np.array(model.labels)[without.argmax(1)],
        "probability_lost": scored.facts["confidence"][rows.index] - own,
    }
    return pd.DataFrame(columns, index=rows.index)
