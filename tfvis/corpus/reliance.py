"""Which patterns a model relies on in a file, and which rows depend on its offsets."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tfvis.corpus.predictions import Progress, in_chunks, probabilities
from tfvis.corpus.readings import read_batches
from tfvis.corpus.scored import Scored
from tfvis.explain.ledger import Firing, Reason
from tfvis.explain.typed import is_gapped
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.record import contest


@dataclass
class _Tally:
    effect: float = 0.0
    firings: dict[int, Firing] = field(default_factory=dict)  # by row, the strongest

    def add(self, row: int, reason: Reason) -> None:
        self.effect += abs(reason.effect)
        self.firings.setdefault(row, reason.strongest_first()[0])


def relied_patterns(
    model: Checkpoint, scored: Scored, progress: Progress | None = None
) -> pd.DataFrame:
    """label, pattern, gapped, effect, filters, rows and firings, the greatest effect first.

    A pattern's effect is the sum of the reasons with its words that speak for the label, in every
    row. `firings` has the strongest `Firing` behind it in each of its rows.
    """
    tallies: dict[tuple[int, str, bool], _Tally] = defaultdict(_Tally)
    texts = scored.table["text"][scored.facts["scored"]]
    for chunk in in_chunks(len(texts), progress):
        rows = texts.index[chunk].tolist()
        for batch in read_batches(model, texts.iloc[chunk].tolist(), ledger=True):
            labels, rivals = (each.tolist() for each in contest(batch.record.logits))
            for number, (index, typed) in enumerate(zip(batch.indices, batch.texts, strict=True)):
                for reason in batch.reasons[number]:
                    if reason.tokens:
                        label = labels[number] if reason.effect > 0 else rivals[number]
                        pattern = typed.spell(reason.tokens).lower()
                        gapped = is_gapped(typed.with_verbs(reason.tokens))
                        tallies[label, pattern, gapped].add(rows[index], reason)
    found = []
    for (label, pattern, gapped), tally in tallies.items():
        rows = sorted(tally.firings)
        firings = [tally.firings[row] for row in rows]
        by_effect = sorted(firings, key=lambda firing: -abs(firing.effect))
        filters = list(dict.fromkeys(firing.filter for firing in by_effect))
        found.append((model.labels[label], pattern, gapped, tally.effect, filters, rows, firings))
    columns = ["label", "pattern", "gapped", "effect", "filters", "rows", "firings"]
    table = pd.DataFrame(found, columns=columns)
    return table.sort_values("effect", ascending=False, ignore_index=True)


def offset_dependence(
    model: Checkpoint, scored: Scored, progress: Progress | None = None
) -> pd.DataFrame:
    """By scored row: label_offsets_off, and the probability that its label loses without them."""
    rows = scored.table[scored.facts["scored"]]
    without = np.empty((len(rows), len(model.labels)))
    for chunk in in_chunks(len(rows), progress):
        tokens = map(model.tokenizer.split, rows["text"].iloc[chunk])
        without[chunk] = probabilities(model, tokens, "none")
    own = without[np.arange(len(rows)), [model.labels.index(label) for label in rows["label"]]]
    columns = {
        "label_offsets_off": np.array(model.labels)[without.argmax(1)],
        "probability_lost": scored.facts["confidence"][rows.index] - own,
    }
    return pd.DataFrame(columns, index=rows.index)
