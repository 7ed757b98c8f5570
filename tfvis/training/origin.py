"""Going on from a trained model: its network, with new words and the new labels."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import torch

from tfvis.networks.architectures import Network, build_network
from tfvis.networks.batches import all_logits
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.research.added_text.generator import generate
from tfvis.research.added_text.writer import NOT_NEUTRAL, Lexicon
from tfvis.text.labelled import Dataset
from tfvis.text.vocabulary import Vocabulary
from tfvis.training.corpus import Corpus, Example
from tfvis.training.recipe import Recipe
from tfvis.training.start import with_own_words

_ROWS_TRIED = 2_000  # shared among the labels
_CLEAR_LEANING = 0.1  # in probability
_REHEARSED = 1_000  # sentences an epoch
_COMMON_WORDS, _WORDS_A_KIND = 4_000, 200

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
        typical.append(_answers(start, map(start.tokenizer.split, tried)).mean(0))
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


def rehearsal(start: Checkpoint, pairing: Pairing, seed: int) -> list[Example]:
    """Generated negations with a two-class model's own answers, for it to train on again.

    In a small file "not" is nearly always a complaint, which alone would undo "not bad".
    """
    keeps_both_classes = len(start.labels) == 2 and {0, 1} <= set(pairing)
    if not keeps_both_classes or len(start.vocabulary) < _COMMON_WORDS:
        return []
    sentences = [row.tokens for row in generate(_own_lexicon(start), _REHEARSED, seed)]
    # An old label's probability is shared among the new ones that are paired with it.
    paired = torch.tensor([[old == each for each in pairing] for old in (0, 1)])
    targets = _answers(start, sentences) @ (paired / paired.sum(1, keepdim=True))
    return list(map(Example, sentences, map(tuple, targets.tolist())))


def _own_lexicon(start: Checkpoint) -> Lexicon:
    """The common words that the model rates lowest, highest and in between. It needs no dataset."""
    common = start.vocabulary.words[:_COMMON_WORDS]
    words = [word for word in common if word.isalpha() and word not in NOT_NEUTRAL]
    ratings = _answers(start, (["it", "is", word] for word in words))[:, 1]
    ranked, middle = [words[index] for index in ratings.argsort(stable=True)], len(words) // 2
    polar = ranked[:_WORDS_A_KIND], ranked[-_WORDS_A_KIND:]
    return Lexicon(polar, ranked[middle : middle + _WORDS_A_KIND])


def _answers(start: Checkpoint, texts: Iterable[list[str]]) -> torch.Tensor:
    """(texts, labels) of probabilities"""
    return all_logits(start.network, list(map(start.vocabulary.encode, texts))).softmax(1)
