"""Which patterns a model relies on in a file, and which rows depend on its offsets."""

import numpy as np
import pandas as pd

from tfvis.corpus.scored import Scored
from tfvis.model import Model
from tfvis.progress import Progress, in_chunks


def relied_patterns(model: Model, scored: Scored, progress: Progress | None = None) -> pd.DataFrame:
    """label, pattern, gapped, effect and rows, the greatest effect first.

    A pattern's effect is the sum of the reasons with its words that speak for the label.
    """
    reasons = model.reasons(scored.table["text"][scored.facts["scored"]], progress=progress)
    reasons = reasons.assign(
        label=reasons["towards"],
        pattern=reasons["pattern"].str.lower(),
        gapped=reasons["joint"].notna(),
        effect=reasons["effect"].abs(),
    )
    table = reasons.groupby(["label", "pattern", "gapped"], as_index=False).agg(
        effect=("effect", "sum"), rows=("row", lambda rows: sorted(set(rows)))
    )
    return table.sort_values("effect", ascending=False, ignore_index=True)


def offset_dependence(
    model: Model, scored: Scored, progress: Progress | None = None
) -> pd.DataFrame:
    """By scored row: label_offsets_off, and the probability that its label loses without them."""
    rows = scored.table[scored.facts["scored"]]
    without = np.empty((len(rows), len(model.labels)))
    for chunk in in_chunks(len(rows), progress):
        tokens = map(model.tokenizer.split, rows["text"].iloc[chunk])
        without[chunk] = model.chances(tokens, "none")
    own = without[np.arange(len(rows)), [model.labels.index(label) for label in rows["label"]]]
    columns = {
        "label_offsets_off": np.array(model.labels)[without.argmax(1)],
        "probability_lost": scored.facts["confidence"][rows.index] - own,
    }
    return pd.DataFrame(columns, index=rows.index)
