"""Class probabilities for many texts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import torch

from tfvis.networks.batches import all_logits
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.record import Intervention
from tfvis.nn.sampling import Offsets
from tfvis.text.labelled import Labelled

CHUNK = 4_096  # texts tokenized at a time, so that memory grows only by the table
Progress = Callable[[float], object]  # is told the share of the work that is done


def in_chunks(count: int, progress: Progress | None = None) -> Iterator[slice]:
    """Slices that cover `count` rows. Progress is reported as each one is finished with."""
    for start in range(0, count, CHUNK):
        yield slice(start, start + CHUNK)
        if progress:
            progress(min(1.0, (start + CHUNK) / count))


def probabilities(
    model: Checkpoint, tokens: Iterable[Sequence[str]], offsets: Offsets = "all"
) -> np.ndarray:
    """(texts, classes)"""
    remaining, parts = iter(tokens), [torch.empty(0, len(model.labels))]
    while rows := [model.vocabulary.encode(text) for text in islice(remaining, CHUNK)]:
        parts.append(all_logits(model.network, rows, Intervention(offsets)))
    return torch.cat(parts).double().softmax(1).numpy()


def prediction_table(model: Checkpoint, texts: Sequence[str], chances: np.ndarray) -> pd.DataFrame:
    """A row whose chances are NaN has no label."""
    labels = pd.array(model.labels, "str").take(chances.argmax(1))
    labels[np.isnan(chances[:, 0])] = ""
    columns = {f"p_{label}": chances[:, index] for index, label in enumerate(model.labels)}
    return pd.DataFrame({"text": pd.array(texts, "str"), "label": labels} | columns)


def predict_texts(model: Checkpoint, texts: Sequence[str], offsets: Offsets) -> pd.DataFrame:
    chances = np.empty((len(texts), len(model.labels)))
    for rows in in_chunks(len(texts)):
        tokens = [model.tokenizer.split(text) for text in texts[rows]]
        chances[rows] = probabilities(model, tokens, offsets)
        chances[rows][[not text for text in tokens]] = np.nan
    return prediction_table(model, texts, chances)


def correct(model: Checkpoint, rows: Sequence[Labelled], offsets: Offsets = "all") -> np.ndarray:
    tokens = (model.tokenizer.split(row.text) for row in rows)
    chosen = probabilities(model, tokens, offsets).argmax(1)
    return np.asarray(chosen == [row.label for row in rows])
