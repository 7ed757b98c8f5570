"""The files of a checkpoint: safetensors and JSON. Every failure names its file and its cause."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from pydantic import Field, ValidationError, field_validator
from torch import Tensor

from tfvis.errors import TfvisError
from tfvis.files import write_file
from tfvis.folders import ATLAS, CONFIG, VECTOR_DONOR, VOCABULARY, WEIGHTS, shipped
from tfvis.networks.architectures import Network, build_network
from tfvis.networks.atlas_file import Atlas
from tfvis.networks.config import NetworkConfig, Settings, first_problem
from tfvis.text.tokens import LATEST_TOKENIZER
from tfvis.text.vocabulary import RESERVED

# What a version adds has a default that means what earlier ones did, so one reader opens all.
FORMAT_VERSION = 3
_WORD_TABLES = ("words.weight", "pretrained.weight")
# The vocabularies that shipped with formats 1 and 2: how many words, and a hash of them.
_EARLY_VOCABULARIES = {
    31_941: "309f0daafa6471a2",  # sentiment-mccnn
    30_209: "7faf6f976203f0bd",  # trec-tf-dcnn
    30_002: "5ba99385be7f4917",  # sst2-mccnn
}


class Manifest(Settings):
    """config.json"""

    format_version: int = FORMAT_VERSION
    tokenizer_version: int
    labels: tuple[str, ...] = Field(min_length=2)
    network: NetworkConfig
    ignore: tuple[str, ...] = ()
    spellings: dict[str, str] = Field(default_factory=dict)
    # Records, not settings: no later change to recipes or metrics can stop a model from opening.
    recipe: dict[str, Any] = Field(default_factory=dict)
    metrics: dict[str, Any] = Field(default_factory=dict)
    sha256: dict[str, str]

    @field_validator("labels")
    @classmethod
    def _distinct(cls, labels: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(labels)) < len(labels):
            raise ValueError("two of them are the same")
        return labels

    @field_validator("recipe")
    @classmethod
    def _without_paths(cls, recipe: dict[str, Any]) -> dict[str, Any]:
        """Earlier releases recorded the rows' file as "NAME (HASH)", and the vectors' path."""
        data, vectors = recipe.get("data"), recipe.get("vectors")
        if isinstance(data, dict) and isinstance(data.get("file"), str):
            digest = re.search(r"([0-9a-f]{12})\)?$", data["file"])
            recipe = recipe | {"data": data | {"file": digest and digest[1]}}
        if isinstance(vectors, dict) and isinstance(vectors.get("file"), str):
            name = re.split(r"[/\\]", vectors["file"])[-1]
            recipe = recipe | {"vectors": vectors | {"file": name}}
        return recipe


def read_manifest(folder: Path) -> Manifest:
    path = folder / CONFIG
    with _reading(path):
        fields = json.loads(path.read_bytes())
        # Versions come first: a newer file may hold fields that are unknown here.
        known = {"format": FORMAT_VERSION, "tokenizer": LATEST_TOKENIZER.version}
        for what, latest in known.items():
            version = fields.get(f"{what}_version") if isinstance(fields, dict) else None
            if not isinstance(version, int) or version < 1:
                raise ValueError(f"it has no valid {what}_version")
            if version > latest:
                raise TfvisError(
                    f"{path} has {what} version {version}, newer than this tfvis can read "
                    f"({latest}). Upgrade tfvis."
                )
        return Manifest.model_validate(fields)


def read_verified(path: Path, manifest: Manifest) -> bytes:
    with _reading(path):
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != manifest.sha256.get(path.name):
            raise ValueError(f"its checksum is not the one in {CONFIG}")
        return content


def read_network(folder: Path, manifest: Manifest) -> Network:
    weights = safetensors.torch.load(read_verified(folder / WEIGHTS, manifest))
    try:
        _check_sizes(manifest, weights)
        with torch.random.fork_rng(devices=[]):  # opening a model leaves the caller's seed alone
            vectors = weights["words.weight"].float()
            network = build_network(manifest.network, vectors, len(manifest.labels))
        network.load_state_dict(weights)
    except (RuntimeError, LookupError, ValueError) as error:
        raise TfvisError(
            f"{folder / CONFIG} is damaged: its network and labels do not fit the "
            f"weights in {WEIGHTS}."
        ) from error
    return network.eval().requires_grad_(False)


def read_atlas(folder: Path, network: Network) -> Atlas | None:
    if not (folder / ATLAS).exists():
        return None
    with _reading(folder / ATLAS):
        atlas = Atlas.model_validate_json((folder / ATLAS).read_bytes())
        filters = [(name, i) for name, layer in network.convs.items() for i in range(layer.filters)]
        if [(entry.layer, entry.filter) for entry in atlas.filters] != filters:
            raise ValueError("its filters are not this model's")
        return atlas


def save_atlas(atlas: Atlas, folder: Path, overwrite: bool = False) -> None:
    write_file(folder / ATLAS, atlas.model_dump_json(), overwrite)


def stored_weights(network: Network) -> dict[str, Tensor]:
    return {
        name: (value.half() if name in _WORD_TABLES else value).cpu().contiguous()
        for name, value in network.state_dict().items()
    }


def unrecorded_own_words(recipe: dict[str, Any], words: Sequence[str]) -> frozenset[str]:
    """For formats 1 and 2, where training put a file's words after those that it started with."""
    data, vectors = recipe.get("data"), recipe.get("vectors")
    if isinstance(data, dict) and data.get("dataset", "file") != "file":
        return frozenset()
    for size, digest in _EARLY_VOCABULARIES.items():
        if hashlib.sha256(json.dumps(words[:size]).encode()).hexdigest().startswith(digest):
            return frozenset(words[size:])
    # It started from a file of vectors. Past that file's first words, it took only those that the
    # rows held. Before them, any word that is not public may be from the rows too.
    first = vectors.get("words") if isinstance(vectors, dict) else None
    later = words[len(RESERVED) + first :] if isinstance(first, int) else ()
    public = json.loads((shipped()[VECTOR_DONOR] / VOCABULARY).read_bytes())
    return frozenset(later) | (set(words) - set(public))


def _check_sizes(manifest: Manifest, weights: dict[str, Tensor]) -> None:
    """Before anything is built, so that a size that the manifest merely claims takes no memory."""
    config = manifest.network
    for depth, filters in enumerate(config.filters):
        layer = [value for name, value in weights.items() if name.startswith(f"conv{depth + 1}.")]
        numbers = sum(value.numel() for value in layer)
        inputs = config.filters[depth - 1] if depth else weights["words.weight"].shape[1]
        # A pointer has a weight for each step of its reach.
        steps = config.transformable[depth] * config.reach[depth] * (config.predictor == "pointer")
        if filters * inputs + steps > numbers:
            raise ValueError("the layer is larger than its weights")
    if not config.neutral and len(manifest.labels) != len(weights["output.weight"]):
        raise ValueError("the labels are not the output's")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except TfvisError:
        raise
    except FileNotFoundError as error:
        raise TfvisError(f"{path} is missing.") from error
    except OSError as error:
        raise TfvisError(f"{path} cannot be read: {error.strerror}.") from error
    except ValidationError as error:
        raise TfvisError(f"{path} is damaged: {first_problem(error)}.") from error
    except (ValueError, RecursionError) as error:
        raise TfvisError(f"{path} is damaged: {error}.") from error
