"""A run's starting point: its vocabulary and its untrained network."""

from collections import Counter
from pathlib import Path

from torch import nn

from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.networks.checkpoint.shelf import VECTOR_DONOR
from tfvis.research.datasets.everyday import emoji_names
from tfvis.research.datasets.readers import imdb_train_reviews, sst_trees
from tfvis.research.training.corpus import RecipeCorpus
from tfvis.research.training.encoder_vectors import (
    choose_words,
    encode_words,
    extend_vectors,
)
from tfvis.research.training.misspellings import MISSPELLINGS
from tfvis.research.training.recipe import Recipe, VectorSettings
from tfvis.text.vectors import WordVectors, read_vectors, standardise
from tfvis.text.vocabulary import Vocabulary
from tfvis.training.words import new_network, randomise_second_table, shipped_vectors

_MAX_NEW_WORDS = 30_000


def untrained(
    recipe: Recipe, corpus: RecipeCorpus, data_dir: Path | None
) -> tuple[Network, Vocabulary]:
    settings = recipe.vectors
    counts = Counter(token for example in corpus.train for token in example.tokens)
    pretrained = _extended(_pretrained(settings, set(counts), data_dir), settings, corpus)
    known = set(pretrained.words) | MISSPELLINGS
    own = [
        word for word, n in counts.most_common() if n >= settings.min_count and word not in known
    ]
    vocabulary = Vocabulary([*pretrained.words, *own[:_MAX_NEW_WORDS]])

    seed = recipe.training.seed
    network = new_network(recipe.network, vocabulary, pretrained, corpus.classes, seed)
    if settings.second_table == "random":
        randomise_second_table(network)
    if settings.second_table == "tuned":
        tuned = load_checkpoint(VECTOR_DONOR, with_atlas=False).network.words.weight.data
        network.words.weight.data[: len(tuned)] = tuned
    for table in network.children():
        if isinstance(table, nn.Embedding):
            table.weight.data[vocabulary.encode(settings.blank)] = 0
    return network, vocabulary


def _extended(vectors: WordVectors, settings: VectorSettings, corpus: RecipeCorpus) -> WordVectors:
    if not (settings.emoji or settings.added_words):
        return vectors
    known = set(vectors.words) | MISSPELLINGS
    # Once a text, so that one writer's habit adds no word.
    tokens = (token for example in corpus.added() for token in dict.fromkeys(example.tokens))
    unknown = Counter(token for token in tokens if token.isalpha() and token not in known)
    spellings = {word: word for word, _ in unknown.most_common(settings.added_words)}
    if settings.emoji:
        spellings |= emoji_names()
    return extend_vectors(vectors, spellings, settings.encoder)


def _pretrained(settings: VectorSettings, wanted: set[str], data_dir: Path | None) -> WordVectors:
    if settings.source == "shipped":
        return shipped_vectors()
    if settings.file is not None:
        found = read_vectors(Path(settings.file).expanduser(), settings.words, wanted)
    else:
        sentences = [tree[-1].text for tree in sst_trees("train", data_dir)]
        words = choose_words(sentences, imdb_train_reviews(data_dir), settings.words)
        found = WordVectors(words, encode_words(words, settings.encoder))
    return WordVectors(found.words, standardise(found.vectors, settings.width))
