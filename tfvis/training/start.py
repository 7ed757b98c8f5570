"""What training starts from: word vectors and a new network, or a trained model that goes on."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from tfvis.folders import DEFAULT_MODEL, VECTOR_DONOR
from tfvis.model import Model, load
from tfvis.networks.architectures import MCCNN, Network, build_network
from tfvis.networks.config import NetworkConfig
from tfvis.tables import Rows, numbers_of, tokens_or_problem
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT
from tfvis.text.private import learnable_words, private_spans
from tfvis.text.tokens import TOKENIZERS, Tokenizer
from tfvis.text.vectors import WordVectors, read_vectors, standardise
from tfvis.text.vocabulary import NEGATORS, RESERVED, UNKNOWN, Vocabulary
from tfvis.training.fit import Examples, seeded
from tfvis.training.recipe import Recipe, VectorSettings

_NEW_WORD_DEVIATION, _RANDOM_TABLE_DEVIATION = 0.1, 0.02
_MOST_NEW_WORDS = 30_000

_TEXTS_TRIED = 1_000  # shared among the labels
_CLEAR_LEANING = 0.1  # in probability
_SMALL_FILE, _LONGEST_SCALE = 10_000, 11  # distinct texts; ratings
# The default model must tell the two ends apart this well. "Positive" is evidence of its own.
_RIGHT_IF_NAMED, _RIGHT_OTHERWISE = 0.6, 0.75

_REHEARSED = (300, 1_000)  # sentences an epoch: one for each text, within these bounds
_COMMON_WORDS, _WORDS_A_SIDE = 4_000, 100
_SUBJECTS = ("it is", "this is", "it was", "that 's", "they are", "the thing is", "", "")
_NEGATORS = ("not", "not", "not", "n't", "never")
_GAPS = ("", "", "", "", "very", "too", "so", "really", "exactly", ", in the end , very")
_ENDS = (".", ".", "", "!", "at all .")

# For each new label, the old one whose output weights it starts with, if any.
Pairing = tuple[int | None, ...]


def pretrained_vectors(settings: VectorSettings, wanted: Set[str] = frozenset()) -> WordVectors:
    """The shipped ones, or those of a file: its first words, and any that are `wanted`."""
    if settings.file is None:
        donor = load(VECTOR_DONOR, with_atlas=False)
        table = donor.network.get_parameter("pretrained.weight").data
        return WordVectors(list(donor.vocabulary.words), table)
    found = read_vectors(Path(settings.file).expanduser(), settings.words, wanted)
    return WordVectors(found.words, standardise(found.vectors, settings.width))


def untrained(
    recipe: Recipe, labels: Sequence[str], vectors: WordVectors, more_words: Iterable[str] = ()
) -> Model:
    """A word with no pretrained vector gets a random one."""
    vocabulary = Vocabulary([*vectors.words, *more_words])
    with seeded(recipe.training.seed):
        table = _NEW_WORD_DEVIATION * torch.randn(len(vocabulary), vectors.vectors.shape[1])
        table[vocabulary.encode(vectors.words)] = vectors.vectors
        table[: len(RESERVED)] = 0
        # Rounded as they will be stored, so that a frozen table is saved exactly.
        network = build_network(recipe.network, table.half().float(), len(labels))
        if recipe.vectors.second_table == "random" and isinstance(network, MCCNN):
            network.words.weight.data[len(RESERVED) :].normal_(0, _RANDOM_TABLE_DEVIATION)
    for _, conv in network.convs["conv1"].numbered_banks():
        conv.weight.data *= 1 - recipe.training.side_damping
    tokenizer = TOKENIZERS[recipe.tokenizer]
    return Model("", network, tokenizer, vocabulary, tuple(labels), recipe=recipe.record())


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
        old = torch.cat([weights["output.weight"], weights["output.bias"][:, None]], 1)
        if start.network.config.neutral:  # The band becomes a plain row, with only a bias.
            half, band = (old[1] - old[0]) / 2, torch.zeros_like(old[0])
            band[-1] = weights.pop("neutral")
            old = torch.stack([-half, band, half])
        # The mean leans towards no class.
        new = torch.stack([old.mean(0) if index is None else old[index] for index in pairing])
        weights |= {"output.weight": new[:, :-1], "output.bias": new[:, -1]}
    with seeded(0):
        network = build_network(config, weights["words.weight"], len(pairing))
    network.load_state_dict(weights)
    return network


class Start:
    """What every run on one file starts from: a trained model, or else word vectors."""

    def __init__(
        self, texts: list[str], tokenizer: Tokenizer, settings: VectorSettings, model: Model | None
    ) -> None:
        self.tokenizer, self.model = tokenizer, model
        learnable = self._counts(texts).keys()
        if model:
            # An older model may have learned numbers and addresses. Any that show are dropped.
            in_file = {word for text in texts for word in tokenizer.split(text)}
            private = {word for word in model.own_words if any(map(str.isdigit, word))}
            private |= (model.own_words & in_file) - learnable
            self.words = [word for word in model.vocabulary.words if word not in private]
        else:
            self.vectors = pretrained_vectors(settings, learnable)
            self.words = self.vectors.words
            if settings.file:
                self.words = [w for w in self.words[: settings.words] if not private_spans(w)]

    def untrained(
        self, recipe: Recipe, labels: tuple[str, ...], pairing: Pairing, texts: list[str]
    ) -> Model:
        """With the common words of these texts, which it lists as its own."""
        with_vector, known = set(() if self.model else self.vectors.words), set(self.words)
        new = [
            word
            for word, count in self._counts(texts).most_common()
            if word not in known and (count >= recipe.vectors.min_count or word in with_vector)
        ][:_MOST_NEW_WORDS]
        known.update(new)
        if self.model:
            vocabulary = Vocabulary(self.words + new)
            network = carried_over(self.model, pairing, recipe.network, vocabulary)
            model = Model("", network, self.tokenizer, vocabulary, labels)
            new += self.model.own_words & known
        else:
            rows = [row for row, word in enumerate(self.vectors.words) if word in known]
            vectors = WordVectors([self.vectors.words[r] for r in rows], self.vectors.vectors[rows])
            model = untrained(recipe, labels, vectors, new)
        return replace(model, tokenizer=self.tokenizer, own_words=frozenset(new))

    def _counts(self, texts: list[str]) -> Counter[str]:
        return Counter(word for text in texts for word in learnable_words(text, self.tokenizer))


def suggested_start(rows: Rows) -> str | None:
    """The default model, for a small file of opinions that it can already read.

    Labels alone cannot tell: 1 may mean spam, and "positive" may stand beside German.
    """
    labels = rows.classes
    meanings = rows.paired(THREE_WAY_SENTIMENT, by_number=False).values()
    named = set(SENTIMENT) <= set(meanings) or {"bad", "good"} <= set(labels)
    is_scale = len(labels) == 2 or 2 < len(labels) == len(numbers_of(labels)) <= _LONGEST_SCALE
    has_middle = "neutral" in meanings or all(name.startswith("label_") for name in labels)
    may_be_opinions = named or is_scale or (len(labels) == 3 and has_middle)
    if not may_be_opinions or rows.texts.nunique() > _SMALL_FILE:
        return None
    answers = _answers(load(DEFAULT_MODEL, with_atlas=False), rows, labels)
    praised = [(each[:, -1] > each[:, 0]).mean() for each in answers if len(each)]
    right = (1 + max(praised, default=0) - min(praised, default=0)) / 2
    return DEFAULT_MODEL if right >= (_RIGHT_IF_NAMED if named else _RIGHT_OTHERWISE) else None


def pair_labels(start: Model, rows: Rows, labels: Sequence[str]) -> Pairing:
    """By name if the model has them all. Otherwise by its answers, so 0 may mean either class.

    A label is paired with the answer that its rows get clearly more than other labels' rows do.
    """
    by_name = rows.paired(start.labels, by_number=False)
    if by_name.keys() >= set(labels):
        return tuple(start.labels.index(by_name[label]) for label in labels)
    typical = np.stack([each.sum(0) / max(1, len(each)) for each in _answers(start, rows, labels)])
    if start.network.config.neutral:
        # On one scale, the order of the labels says more than each one's commonest answer.
        sides = typical[:, 2] - typical[:, 0]
        if len(labels) <= 3 and np.diff(np.sort(sides)).min() >= _CLEAR_LEANING < np.ptp(sides) / 4:
            places = (0, 2) if len(labels) == 2 else (0, 1, 2)
            return tuple(places[rank] for rank in sides.argsort().argsort())
    leanings = typical - typical.mean(0)
    return tuple(int(row.argmax()) if row.max() >= _CLEAR_LEANING else None for row in leanings)


def _answers(model: Model, rows: Rows, labels: Sequence[str]) -> list[np.ndarray]:
    """For each label, the model's probabilities on a sample of its texts."""
    chance, answers = random.Random(0), []
    for label in labels:
        texts = rows.texts[rows.required_labels() == label].unique().tolist()
        tried = chance.sample(texts, min(len(texts), _TEXTS_TRIED // len(labels)))
        words = (tokens_or_problem(text, "", model.tokenizer)[0] for text in tried)
        answers.append(model.chances(filter(None, words)))
    return answers


def rehearsal(start: Model, pairing: Pairing, model: Model, texts: int, seed: int) -> Examples:
    """Short statements and their denials, with the start's own answers, for `model` to learn too.

    In a small file "not" is nearly always a complaint, which alone would undo "not bad".
    """
    has_one_score = len(start.labels) == 2 or start.network.config.neutral
    has_both_ends = {0, len(start.labels) - 1} <= set(pairing)
    if not (has_one_score and has_both_ends) or len(start.vocabulary) < _COMMON_WORDS:
        return Examples.of(model, [])
    chance, words, sentences = random.Random(seed), _opinion_words(start), []
    count = max(_REHEARSED[0], min(_REHEARSED[1], texts))
    # The commonest come up most, since those are the ones that people deny.
    for word in chance.choices(words, [1 / (rank + 5) for rank in range(len(words))], k=count // 2):
        subject, negator, gap, end = map(chance.choice, (_SUBJECTS, _NEGATORS, _GAPS, _ENDS))
        sentences.append(f"{subject} {negator if subject else 'not'} {gap} {word} {end}".split())
        sentences.append(f"{subject} {gap} {word} .".split())
    # An old label's probability is shared among the new ones that are paired with it.
    paired = torch.tensor([[old == each for each in pairing] for old in range(len(start.labels))])
    shares = paired / paired.sum(1, keepdim=True).clamp(min=1)
    targets = torch.from_numpy(start.chances(sentences)).float() @ shares
    return Examples([*map(model.vocabulary.encode, sentences)], targets / targets.sum(1, True))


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
