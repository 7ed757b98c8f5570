"""Going on from a trained model: its network, with new words and the new labels."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch

from tfvis.checkpoint.contents import Checkpoint
from tfvis.datasets.readers import Dataset
from tfvis.models.batches import all_logits
from tfvis.models.networks import Network, build_network
from tfvis.text.vocabulary import Vocabulary
from tfvis.training.corpus import Corpus
from tfvis.training.recipe import Recipe
from tfvis.training.start import with_own_words

_ROWS_TRIED = 2_000  # shared among the labels
_CLEAR_LEANING = 0.1  # in probability

# For each new label, the old one whose output weights it starts with, if any.
Pairing = tuple[int | None, ...]


def pair_labels(start: Checkpoint, dataset: Dataset) -> Pairing:
    """By name if the model has them all. Otherwise by its answers, so 0 may mean either class.

    A label is paired with the answer that its train rows get clearly more than other labels' do.
    """
    if set(dataset.labels) <= set(start.labels):
        return tuple(map(start.labels.index, dataset.labels))
    chance, typical = random.Random(0), []
    for label in range(len(dataset.labels)):
        texts = [row.text for row in dataset.train if row.label == label]
        tried = chance.sample(texts, min(len(texts), _ROWS_TRIED // len(dataset.labels)))
        rows = [start.vocabulary.encode(start.tokenizer.split(text)) for text in tried]
        typical.append(all_logits(start.network, rows).softmax(1).mean(0))
    answers = torch.stack(typical)  # (new labels, old labels)
    leanings = answers - answers.mean(0)
    return tuple(int(row.argmax()) if row.max() >= _CLEAR_LEANING else None for row in leanings)


def is_same_task(pairing: Pairing) -> bool:
    return None not in pairing and len(set(pairing)) == len(pairing)


@dataclass(frozen=True)
class Origin:
    folder: Path
    pairing: Pairing


def carried_over(
    start: Checkpoint, pairing: Pairing, recipe: Recipe, corpus: Corpus
) -> tuple[Network, Vocabulary]:
    """For the same task it answers as `start` does, since a new word starts as the unknown one."""
    vocabulary = with_own_words(start.vocabulary.words, corpus, recipe)
    weights = start.network.state_dict()
    rows = start.vocabulary.encode(vocabulary.words)
    for name, module in start.network.named_children():
        if isinstance(module, torch.nn.Embedding):
            weights[f"{name}.weight"] = module.weight[rows]
    for name in ("output.weight", "output.bias"):
        old = weights[name]
        # The mean leans towards no class.
        weights[name] = torch.stack([old.mean(0) if i is None else old[i] for i in pairing])
    network = build_network(start.network.config, weights["words.weight"], len(pairing))
    network.load_state_dict(weights)
    return network, vocabulary
