"""Going on from a trained model: its network with new words and labels, and what it rehearses."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from tfvis.model import Model
from tfvis.networks.architectures import Network, build_network
from tfvis.networks.config import NetworkConfig
from tfvis.text.negators import NEGATORS
from tfvis.text.vocabulary import UNKNOWN, Vocabulary
from tfvis.training.examples import Example

_COMMON_WORDS, _WORDS_A_SIDE = 4_000, 100
_SUBJECTS = ("it is", "this is", "it was", "that 's", "they are", "the thing is", "", "")
_NEGATORS = ("not", "not", "not", "n't", "never")
_GAPS = ("", "", "", "", "very", "too", "so", "really", "exactly", ", in the end , very")
_ENDS = (".", ".", "", "!", "at all .")

# For each new label, the old one whose output weights it starts with, if any.
Pairing = tuple[int | None, ...]


@dataclass(frozen=True)
class Origin:
    folder: Path
    pairing: Pairing

    @property
    def is_same_task(self) -> bool:
        return None not in self.pairing and len(set(self.pairing)) == len(self.pairing)


def carried_over(
    start: Model, pairing: Pairing, config: NetworkConfig, vocabulary: Vocabulary
) -> Network:
    """For the same task it answers as `start` does: a new word starts as what `start` read."""
    weights, rows = start.network.state_dict(), start.vocabulary.encode(vocabulary.words)
    for row, word in enumerate(vocabulary.words):
        if word not in start.vocabulary:
            read = start.vocabulary.encode(start.tokenizer.split(word))
            rows[row] = read[0] if len(read) == 1 else UNKNOWN
    for name, module in start.network.named_children():
        if isinstance(module, torch.nn.Embedding):
            weights[f"{name}.weight"] = module.weight[rows]
    if not config.neutral:
        old = _row_for_each_label(start.network)
        # The mean leans towards no class.
        new = torch.stack([old.mean(0) if index is None else old[index] for index in pairing])
        weights |= {"output.weight": new[:, :-1], "output.bias": new[:, -1]}
        weights.pop("neutral", None)
    network = build_network(config, weights["words.weight"], len(pairing))
    network.load_state_dict(weights)
    return network


def _row_for_each_label(network: Network) -> Tensor:
    """(labels, features + 1): the output's weights and bias, with a neutral band as a plain row."""
    rows = torch.cat([network.output.weight, network.output.bias[:, None]], 1)
    if not network.config.neutral:
        return rows
    half, band = (rows[1] - rows[0]) / 2, torch.zeros_like(rows[0])
    band[-1] = network.neutral
    return torch.stack([-half, band, half])


def rehearsal(start: Model, pairing: Pairing, count: int, seed: int) -> list[Example]:
    """Short statements and their denials, with the start's own answers, for it to learn again.

    In a small file "not" is nearly always a complaint, which alone would undo "not bad".
    """
    ends = {0, len(start.labels) - 1}
    has_one_score = len(start.labels) == 2 or start.network.config.neutral
    if not (has_one_score and ends <= set(pairing)) or len(start.vocabulary) < _COMMON_WORDS:
        return []
    chance, words, sentences = random.Random(seed), _opinion_words(start), []
    # The commonest come up most, since those are the ones that people deny.
    for word in chance.choices(words, [1 / (rank + 5) for rank in range(len(words))], k=count // 2):
        subject, negator, gap, end = map(chance.choice, (_SUBJECTS, _NEGATORS, _GAPS, _ENDS))
        sentences.append(f"{subject} {negator if subject else 'not'} {gap} {word} {end}".split())
        sentences.append(f"{subject} {gap} {word} .".split())
    # An old label's probability is shared among the new ones that are paired with it.
    paired = torch.tensor([[old == each for each in pairing] for old in range(len(start.labels))])
    shares = paired / paired.sum(1, keepdim=True).clamp(min=1)
    targets = torch.from_numpy(start.chances(sentences)).float() @ shares
    targets /= targets.sum(1, keepdim=True)
    return list(map(Example, sentences, map(tuple, targets.tolist())))


def _opinion_words(start: Model) -> list[str]:
    """The common words whose denial moves the model most, each way. It needs no dataset."""
    common = start.vocabulary.words[:_COMMON_WORDS]
    words = [word for word in common if word.isalpha() and word not in NEGATORS]
    plain, denied = (
        start.chances(["it", "is", *negator, word] for word in words) for negator in ([], ["not"])
    )
    change = (plain[:, -1] - plain[:, 0]) - (denied[:, -1] - denied[:, 0])
    ranked = change.argsort(kind="stable").tolist()
    return [words[index] for index in sorted(ranked[:_WORDS_A_SIDE] + ranked[-_WORDS_A_SIDE:])]
