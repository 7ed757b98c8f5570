"""A last step for the default model: it fits the vectors of the emoji that training seldom met."""

from pathlib import Path

import torch
from torch.nn.functional import cross_entropy

from tfvis.networks.architectures import Network
from tfvis.research.sentiment.real_text import named_emoji
from tfvis.text.vocabulary import UNKNOWN, Vocabulary

_STEPS, _RATE = 40, 0.01


def fit_rare_emoji(network: Network, vocabulary: Vocabulary, data_dir: Path | None) -> None:
    """Only those emoji's rows of the trained table change, so no other text's answer does."""
    texts, targets = named_emoji(data_dir)
    rows = torch.tensor(vocabulary.encode(texts))
    rows, targets = rows[rows != UNKNOWN, None], targets[rows != UNKNOWN]
    table = network.words.weight.requires_grad_()
    network.words.sparse = True
    optimiser = torch.optim.SparseAdam([table], _RATE)
    for _ in range(_STEPS):
        optimiser.zero_grad()
        logits = network(rows, torch.ones(len(rows), dtype=torch.long)).logits
        torch.autograd.backward(cross_entropy(logits, targets, reduction="sum"))
        optimiser.step()
    table.requires_grad_(False).copy_(table.half())  # as it will be stored
