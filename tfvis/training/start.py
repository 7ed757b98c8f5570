"""A model before training: its words, their vectors and a new network."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from pathlib import Path

import torch

from tfvis.folders import VECTOR_DONOR
from tfvis.model import Model, load
from tfvis.networks.architectures import MCCNN, build_network
from tfvis.text.private import learnable_words, private_spans
from tfvis.text.tokens import TOKENIZERS, Tokenizer
from tfvis.text.vectors import WordVectors, read_vectors, standardise
from tfvis.text.vocabulary import RESERVED, Vocabulary
from tfvis.training.fit import seeded
from tfvis.training.origin import Origin, carried_over
from tfvis.training.recipe import Recipe, VectorSettings

_NEW_WORD_DEVIATION, _RANDOM_TABLE_DEVIATION = 0.1, 0.02
_MOST_NEW_WORDS = 30_000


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


class Start:
    """What every run on one file starts from: a trained model, or else word vectors."""

    def __init__(
        self, texts: Sequence[str], tokenizer: Tokenizer, recipe: Recipe, origin: Origin | None
    ) -> None:
        self.tokenizer, self.settings = tokenizer, recipe.vectors
        self.pairing = origin.pairing if origin else ()
        self.model = load(origin.folder, with_atlas=False) if origin else None
        learnable = self._counts(texts).keys()
        if self.model:
            # An older model may have learned numbers and addresses. Any that show are dropped.
            in_file = {word for text in texts for word in tokenizer.split(text)}
            private = {w for w in self.model.own_words if any(map(str.isdigit, w))}
            private |= (self.model.own_words & in_file) - learnable
            self.words = [word for word in self.model.vocabulary.words if word not in private]
        else:
            self.vectors = pretrained_vectors(self.settings, learnable)
            self.words = self.vectors.words
            if self.settings.file:
                self.words = [w for w in self.words[: self.settings.words] if not private_spans(w)]

    def untrained(self, recipe: Recipe, labels: tuple[str, ...], texts: Iterable[str]) -> Model:
        """With the common words of these texts, which it lists as its own."""
        with_vector, known = set(() if self.model else self.vectors.words), set(self.words)
        new = [
            word
            for word, count in self._counts(texts).most_common()
            if word not in known and (count >= self.settings.min_count or word in with_vector)
        ][:_MOST_NEW_WORDS]
        known.update(new)
        if self.model:
            vocabulary = Vocabulary(self.words + new)
            network = carried_over(self.model, self.pairing, recipe.network, vocabulary)
            model = Model("", network, self.tokenizer, vocabulary, labels)
            new += self.model.own_words & known
        else:
            rows = [row for row, word in enumerate(self.vectors.words) if word in known]
            vectors = WordVectors([self.vectors.words[r] for r in rows], self.vectors.vectors[rows])
            model = untrained(recipe, labels, vectors, new)
        return replace(model, tokenizer=self.tokenizer, own_words=frozenset(new))

    def _counts(self, texts: Iterable[str]) -> Counter[str]:
        return Counter(word for text in texts for word in learnable_words(text, self.tokenizer))
