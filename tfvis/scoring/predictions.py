"""Class probabilities for many texts."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import torch

from tfvis.checkpoint.contents import Checkpoint
from tfvis.datasets.readers import Labelled
from tfvis.errors import TfvisError
from tfvis.models.batches import all_logits
from tfvis.models.layer import Intervention
from tfvis.nn.sampling import Offsets, switched_on

CHUNK = 4_096  # texts tokenized at a time, so that memory grows only by the table


def probabilities(
    model: Checkpoint, tokens: Iterable[Sequence[str]], offsets: Offsets = "all"
) -> np.ndarray:
    """(texts, classes)"""
    switched_on(offsets)
    remaining, parts = iter(tokens), [torch.empty(0, len(model.labels))]
    while rows := [model.vocabulary.encode(text) for text in islice(remaining, CHUNK)]:
        parts.append(all_logits(model.network, rows, Intervention(offsets)))
    return torch.cat(parts).double().softmax(1).numpy()


def prediction_table(model: Checkpoint, texts: Sequence[str], chances: np.ndarray) -> pd.DataFrame:
    labels = pd.array(model.labels, "str").take(chances.argmax(1))
    columns = {f"p_{label}": chances[:, index] for index, label in enumerate(model.labels)}
    return pd.DataFrame({"text": pd.array(texts, "str"), "label": labels} | columns)


def predict(model: Checkpoint, texts: Sequence[str], offsets: Offsets = "all") -> pd.DataFrame:
    tokens = (_tokens(model, text, index) for index, text in enumerate(texts))
    return prediction_table(model, texts, probabilities(model, tokens, offsets))


def correct(model: Checkpoint, rows: Sequence[Labelled], offsets: Offsets = "all") -> np.ndarray:
    chosen = probabilities(
        model, (model.tokenizer.split(row.text) for row in rows), offsets
    ).argmax(1)
    return np.asarray(chosen == [row.label for row in rows])


def _tokens(model: Checkpoint, text: object, index: int) -> list[str]:
    if not isinstance(text, str):
        raise TfvisError(f"Text {index} is {type(text).__name__}, not a string.")
    try:
        return model.tokenizer.split(text)
    except TfvisError as error:
        raise TfvisError(f"Text {index}: {error}") from None
