"""A new network's words and their vectors."""

import torch

from tfvis.networks.architectures import MCCNN, Network, build_network
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.networks.checkpoint.shelf import VECTOR_DONOR
from tfvis.networks.config import NetworkConfig
from tfvis.text.vectors import WordVectors
from tfvis.text.vocabulary import RESERVED, Vocabulary

_NEW_WORD_DEVIATION, _RANDOM_TABLE_DEVIATION = 0.1, 0.02


def shipped_vectors() -> WordVectors:
    donor = load_checkpoint(VECTOR_DONOR, with_atlas=False)
    assert isinstance(donor.network, MCCNN)
    return WordVectors(list(donor.vocabulary.words), donor.network.pretrained.weight.data)


def new_network(
    config: NetworkConfig, vocabulary: Vocabulary, pretrained: WordVectors, classes: int, seed: int
) -> Network:
    """A word with no pretrained vector gets a random one."""
    torch.manual_seed(seed)
    vectors = _NEW_WORD_DEVIATION * torch.randn(len(vocabulary), pretrained.vectors.shape[1])
    vectors[vocabulary.encode(pretrained.words)] = pretrained.vectors
    vectors[: len(RESERVED)] = 0
    # Rounded as they will be stored, so that a frozen table is saved exactly.
    return build_network(config, vectors.half().float(), classes)


def randomise_second_table(network: Network) -> None:
    """The paper's MCCNN starts its trained table at random. A DCNN has only one table."""
    if isinstance(network, MCCNN):
        network.words.weight.data[len(RESERVED) :].normal_(0, _RANDOM_TABLE_DEVIATION)
