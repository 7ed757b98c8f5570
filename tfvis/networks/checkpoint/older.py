"""What formats 1 and 2 left unsaid about a user's file, and what they said too much."""

import hashlib
import json
import re
from typing import Any

import torch

from tfvis.networks.architectures import MCCNN, Network
from tfvis.networks.checkpoint import shelf
from tfvis.networks.checkpoint.shelf import VECTOR_DONOR, shipped
from tfvis.text.vocabulary import RESERVED

# The vocabularies that shipped with those formats: how many words, and a hash of them.
_SHIPPED = {
    31_941: "309f0daafa6471a2",  # sentiment-mccnn
    30_209: "7faf6f976203f0bd",  # trec-tf-dcnn
    30_002: "5ba99385be7f4917",  # sst2-mccnn
}


def without_file_name(recipe: dict[str, Any]) -> dict[str, Any]:
    """They recorded "NAME (HASH)". Only the hash, which tells a true twin, is for others to see."""
    data = recipe.get("data")
    if not isinstance(data, dict) or not isinstance(data.get("file"), str):
        return recipe
    digest = re.search(r"([0-9a-f]{12})\)?$", data["file"])
    return recipe | {"data": data | {"file": digest and digest[1]}}


def unrecorded_own_words(
    recipe: dict[str, Any], words: tuple[str, ...], network: Network
) -> frozenset[str]:
    """Training put a file's words after those that it started with."""
    data = recipe.get("data")
    if isinstance(data, dict) and data.get("dataset", "file") != "file":
        return frozenset()
    for size, digest in _SHIPPED.items():
        if hashlib.sha256(json.dumps(words[:size]).encode()).hexdigest().startswith(digest):
            return frozenset(words[size:])
    try:
        return _beside_own_vectors(recipe, words, network)
    except (LookupError, TypeError):  # a record may hold anything
        return _not_shipped(words)


def _beside_own_vectors(
    recipe: dict[str, Any], words: tuple[str, ...], network: Network
) -> frozenset[str]:
    """Past the first words of a file of vectors, training took only those that the rows held."""
    chosen = frozenset(words[len(RESERVED) + recipe["vectors"]["words"] :])
    if isinstance(network, MCCNN):
        # Its frozen table still holds the random vectors that words with no other were given.
        table, chance = network.pretrained.weight, torch.Generator()
        drawn = 0.1 * torch.randn(
            table.shape, generator=chance.manual_seed(recipe["training"]["seed"])
        )
        is_drawn = (table - drawn).abs().amax(1) < 1e-3
        if is_drawn[-1]:
            return chosen | {
                word for word, new in zip(words, is_drawn.tolist(), strict=True) if new
            }
    return chosen | _not_shipped(words)


def _not_shipped(words: tuple[str, ...]) -> frozenset[str]:
    """Where nothing tells a file's words from the others, any that is not public may be one."""
    public = json.loads((shipped()[VECTOR_DONOR] / shelf.VOCABULARY).read_bytes())
    return frozenset(words) - set(public)
