"""What filters and words do to a prediction, measured by taking them away."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from tfvis.checkpoint.contents import Checkpoint
from tfvis.explain.captures import in_order, spell, words_read
from tfvis.explain.reading import Reading, softmax
from tfvis.models.batches import all_logits, inference_batches, pad_rows
from tfvis.models.layer import Intervention
from tfvis.models.networks import Pass

_POSITIONS_AT_ONCE = 40_000


def log_odds(logits: Tensor) -> Tensor:
    """Of each class against all the others."""
    others = logits[..., None, :].masked_fill(torch.eye(logits.shape[-1]).bool(), -torch.inf)
    return logits - others.logsumexp(-1)


def logits_without(reading: Reading, layer: str, filters: Sequence[int]) -> Tensor:
    """(filters, classes), with each of the filters in turn switched off."""
    keep = 1 - torch.eye(reading.layer(layer).filters)[list(filters)]
    parts = keep.split(max(1, _POSITIONS_AT_ONCE // len(reading.tokens)))
    return torch.cat(
        [reading.rerun(replace(reading.change, keep={layer: part})).logits for part in parts]
    )


def probabilities_without(reading: Reading, layer: str, index: int) -> np.ndarray:
    return softmax(logits_without(reading, layer, [index])[0])


def filter_effects(reading: Reading, layer: str, filters: Sequence[int]) -> np.ndarray:
    """(filters, classes): the log-odds that each filter adds."""
    without = logits_without(reading, layer, filters)
    return (log_odds(reading.result.logits) - log_odds(without)).double().numpy()


def rank_filters(reading: Reading, layer: str, by_effect: bool = False) -> pd.DataFrame:
    """filter, activation, pattern and, if asked, effect on the predicted class's log-odds."""
    taps = reading.taps(layer)
    filters = range(len(taps.kind))
    patterns = [spell(in_order(words), reading.words) for words in words_read(taps)[0]]
    table = pd.DataFrame({"filter": filters, "activation": taps.activation[0], "pattern": patterns})
    if by_effect:
        table["effect"] = filter_effects(reading, layer, filters)[:, reading.predicted]
    key = "effect" if by_effect else "activation"
    return table.sort_values(key, key=abs, ascending=False, kind="stable")


def word_effects(reading: Reading, tokens: range, label: int) -> pd.DataFrame:
    """For each token, the label's probability without it, and the log-odds that it adds."""
    rows = reading.rows
    shorter = [rows[:index] + rows[index + 1 :] for index in tokens]
    logits = all_logits(reading.model.network, shorter, reading.change)
    return pd.DataFrame(
        {
            "token": tokens,
            "word": [reading.words[index] for index in tokens],
            "effect": (log_odds(reading.result.logits) - log_odds(logits))[:, label].tolist(),
            "probability_without": softmax(logits)[:, label],
        }
    )


class Reliance:
    """A batch's pass, from which each filter's effect can be estimated to first order.

    Switching every filter off in turn would take a pass for each; this takes one backward pass.
    """

    def __init__(self, model: Checkpoint, texts: Sequence[list[int]]) -> None:
        rows, self.lengths = pad_rows(texts, torch.device("cpu"))
        self._keep = {
            name: torch.ones(len(texts), layer.filters, requires_grad=True)
            for name, layer in model.network.convs.items()
        }
        with torch.enable_grad():
            self.result: Pass = model.network(rows, self.lengths, Intervention(keep=self._keep))
            self._log_odds = log_odds(self.result.logits)

    def on(self, labels: Tensor) -> dict[str, np.ndarray]:
        """By layer, (texts, filters): the log-odds that each filter adds to each text's label."""
        chosen = torch.nn.functional.one_hot(labels, self._log_odds.shape[1]).float()
        gradients = torch.autograd.grad(
            self._log_odds, list(self._keep.values()), chosen, retain_graph=True
        )
        return {name: g.numpy() for name, g in zip(self._keep, gradients, strict=True)}


def reliances(
    model: Checkpoint, tokens: Sequence[Sequence[str]]
) -> Iterator[tuple[list[int], Reliance]]:
    texts = [model.vocabulary.encode(text) for text in tokens]
    for batch in inference_batches(texts):
        yield batch, Reliance(model, [texts[index] for index in batch])
