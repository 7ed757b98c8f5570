"""Many texts' answers with their top reasons, and their filters' activations."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tfvis.corpus.predictions import Progress, in_chunks, prediction_table
from tfvis.corpus.readings import read_batches
from tfvis.explain.reading import softmax
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.nn.sampling import Offsets


def explained_table(
    model: Checkpoint,
    texts: Sequence[str],
    top: int = 3,
    offsets: Offsets = "all",
    progress: Progress | None = None,
) -> pd.DataFrame:
    """`prediction_table`'s columns, then reason_1, effect_1, reason_2 and so on.

    Reasons have words, and come largest first. A text with fewer has "" and NaN.
    """
    chances = np.empty((len(texts), len(model.labels)))
    patterns = np.full((len(texts), top), "", object)
    effects = np.full((len(texts), top), np.nan)
    for rows in in_chunks(len(texts), progress):
        for batch in read_batches(model, texts[rows], offsets=offsets, ledger=True):
            places = [rows.start + index for index in batch.indices]
            chances[places] = np.where(
                batch.record.lengths[:, None] > 0, softmax(batch.record.logits), np.nan
            )
            for row, typed, reasons in zip(places, batch.texts, batch.reasons, strict=True):
                for rank, reason in enumerate([each for each in reasons if each.tokens][:top]):
                    patterns[row, rank] = typed.spell(reason.tokens)
                    effects[row, rank] = reason.effect
    columns = {}
    for rank in range(top):
        columns[f"reason_{rank + 1}"] = pd.Series(patterns[:, rank], dtype="str")
        columns[f"effect_{rank + 1}"] = pd.Series(effects[:, rank])
    return prediction_table(model, texts, chances).assign(**columns)


def peak_activations(model: Checkpoint, texts: Sequence[str], layer: str) -> np.ndarray:
    """(texts, filters)"""
    peaks = np.empty((len(texts), model.network.convs[layer].filters))
    for rows in in_chunks(len(texts)):
        for batch in read_batches(model, texts[rows]):
            peaks[rows][batch.indices] = batch.record.convs[layer].activation.max(1)
    return peaks
