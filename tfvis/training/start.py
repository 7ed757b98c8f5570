"""A run's starting point: its vocabulary and its untrained network."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch

from tfvis.networks.architectures import MCCNN, Network, build_network
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.research.datasets.readers import imdb_train_reviews, sst_trees
from tfvis.text.encoder_vectors import choose_words, emoji_names, encode_words, extend_vectors
from tfvis.text.vectors import WordVectors, read_vectors, standardise
from tfvis.text.vocabulary import RESERVED, Vocabulary
from tfvis.training.corpus import Corpus
from tfvis.training.recipe import Recipe, VectorSettings

_VECTOR_DONOR = "sst2-tf-mccnn"  # its frozen table holds the vectors as they were pretrained
_NEW_WORD_DEVIATION, _RANDOM_TABLE_DEVIATION = 0.1, 0.02
_MAX_NEW_WORDS = 30_000


def untrained(recipe: Recipe, corpus: Corpus, data_dir: Path | None) -> tuple[Network, Vocabulary]:
    settings = recipe.vectors
    wanted = {token for example in corpus.train for token in example.tokens}
    pretrained = _extended(_pretrained(settings, wanted, data_dir), settings, corpus)
    vocabulary = with_own_words(pretrained.words, corpus, recipe)

    torch.manual_seed(recipe.training.seed)
    vectors = _NEW_WORD_DEVIATION * torch.randn(len(vocabulary), pretrained.vectors.shape[1])
    vectors[vocabulary.encode(pretrained.words)] = pretrained.vectors
    vectors[: len(RESERVED)] = 0
    # Rounded as they will be stored, so that a frozen table is saved exactly.
    network = build_network(recipe.network, vectors.half().float(), corpus.classes)
    if isinstance(network, MCCNN) and settings.second_table == "random":
        network.words.weight.data[len(RESERVED) :].normal_(0, _RANDOM_TABLE_DEVIATION)
    if settings.second_table == "tuned":
        tuned = load_checkpoint(_VECTOR_DONOR, with_atlas=False).network.words.weight.data
        network.words.weight.data[: len(tuned)] = tuned
    return network, vocabulary


def with_own_words(words: Sequence[str], corpus: Corpus, recipe: Recipe) -> Vocabulary:
    """These words, and then the others that are common enough in the train split."""
    counts = Counter(token for example in corpus.train for token in example.tokens)
    known, enough = set(words), recipe.vectors.min_count
    own = [word for word, count in counts.most_common() if count >= enough and word not in known]
    return Vocabulary([*words, *own[:_MAX_NEW_WORDS]])


def _extended(vectors: WordVectors, settings: VectorSettings, corpus: Corpus) -> WordVectors:
    if not (settings.emoji or settings.added_words):
        return vectors
    known = set(vectors.words)
    taught = (token for example in corpus.taught for token in example.tokens)
    unknown = Counter(token for token in taught if token.isalpha() and token not in known)
    spellings = {word: word for word, _ in unknown.most_common(settings.added_words)}
    if settings.emoji:
        spellings |= emoji_names()
    return extend_vectors(vectors, spellings, settings.encoder)


def _pretrained(settings: VectorSettings, wanted: set[str], data_dir: Path | None) -> WordVectors:
    if settings.source == "shipped":
        donor = load_checkpoint(_VECTOR_DONOR, with_atlas=False)
        assert isinstance(donor.network, MCCNN)
        return WordVectors(list(donor.vocabulary.words), donor.network.pretrained.weight.data)
    if settings.file is not None:
        found = read_vectors(Path(settings.file).expanduser(), settings.words, wanted)
    else:
        sentences = [tree[-1].text for tree in sst_trees("train", data_dir)]
        words = choose_words(sentences, imdb_train_reviews(data_dir), settings.words)
        found = WordVectors(words, encode_words(words, settings.encoder))
    return WordVectors(found.words, standardise(found.vectors, settings.width))
