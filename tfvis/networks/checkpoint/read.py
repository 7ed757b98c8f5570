"""Opening a checkpoint. Every failure names its file and its cause."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import safetensors.torch
import torch
from pydantic import ValidationError

from tfvis.errors import TfvisError
from tfvis.networks.architectures import Network, build_network
from tfvis.networks.checkpoint import contents, shelf
from tfvis.networks.checkpoint.atlas_file import parse_atlas
from tfvis.networks.checkpoint.contents import Checkpoint, Manifest
from tfvis.networks.checkpoint.older import unrecorded_own_words, without_file_name
from tfvis.networks.checkpoint.shelf import locate
from tfvis.settings import first_problem
from tfvis.text.tokens import LATEST_TOKENIZER, TOKENIZERS
from tfvis.text.vocabulary import Vocabulary


def load_checkpoint(name_or_folder: str | Path, *, with_atlas: bool = True) -> Checkpoint:
    folder = locate(name_or_folder)
    manifest = read_manifest(folder)
    vocabulary = Vocabulary(json.loads(_verified(folder / shelf.VOCABULARY, manifest)))
    history = safetensors.torch.load(_verified(folder / shelf.HISTORY, manifest))
    network = _network(folder, manifest)
    atlas = None
    if with_atlas and (folder / shelf.ATLAS).exists():
        with _reading(folder / shelf.ATLAS):
            atlas = parse_atlas((folder / shelf.ATLAS).read_bytes(), network)
    nothing = torch.empty(0, dtype=torch.int64)
    seen, held_out, chances, own_rows = (history.pop(name, nothing) for name in contents.OF_ROWS)
    own_words = frozenset(vocabulary.words[row] for row in own_rows.tolist())
    if manifest.format_version < 3:
        own_words = unrecorded_own_words(manifest.recipe, vocabulary.words, network)
    return Checkpoint(
        Path(name_or_folder).resolve().name,
        network,
        TOKENIZERS[manifest.tokenizer_version].ignoring(manifest.ignore),
        vocabulary,
        manifest.labels,
        manifest.recipe,
        manifest.metrics,
        history,
        atlas,
        manifest.spellings,
        own_words,
        frozenset(seen.tolist()),
        dict(zip(held_out.tolist(), chances.double().numpy(), strict=True)),
    )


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
    except ValueError as error:
        raise TfvisError(f"{path} is damaged: {error}.") from error


def read_manifest(folder: Path) -> Manifest:
    path = folder / shelf.CONFIG
    with _reading(path):
        fields = json.loads(path.read_bytes())
        # Versions come first: a newer file may hold fields that are unknown here.
        known = {"format": contents.FORMAT_VERSION, "tokenizer": LATEST_TOKENIZER.version}
        for what, latest in known.items():
            version = fields.get(f"{what}_version") if isinstance(fields, dict) else None
            if not isinstance(version, int) or version < 1:
                raise ValueError(f"it has no valid {what}_version")
            if version > latest:
                raise TfvisError(
                    f"{path} has {what} version {version}, newer than this tfvis can read "
                    f"({latest}). Upgrade tfvis."
                )
        manifest = Manifest.model_validate(fields)
    return manifest.model_copy(update={"recipe": without_file_name(manifest.recipe)})


def _verified(path: Path, manifest: Manifest) -> bytes:
    with _reading(path):
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != manifest.sha256.get(path.name):
            raise ValueError(f"its checksum is not the one in {shelf.CONFIG}")
        return content


def _network(folder: Path, manifest: Manifest) -> Network:
    weights = safetensors.torch.load(_verified(folder / shelf.WEIGHTS, manifest))
    with torch.random.fork_rng(devices=[]):  # opening a model leaves the caller's seed alone
        vectors = weights["words.weight"].float()
        network = build_network(manifest.network, vectors, len(manifest.labels))
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise TfvisError(
            f"{folder / shelf.CONFIG} is damaged: its network and labels do not fit the "
            f"weights in {shelf.WEIGHTS}."
        ) from error
    return network.eval().requires_grad_(False)
