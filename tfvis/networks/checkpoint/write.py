"""Saving checkpoints. A kill or a full disk never damages the one already there."""

import hashlib
import json
import secrets
import shutil
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from tfvis.errors import TfvisError
from tfvis.files import write_file
from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint import contents, shelf
from tfvis.networks.checkpoint.atlas_file import Atlas
from tfvis.networks.checkpoint.contents import Checkpoint, Manifest
from tfvis.networks.checkpoint.removal import delete_checkpoint_files
from tfvis.networks.checkpoint.shelf import displaced, is_ours

_WORD_TABLES = ("words.weight", "pretrained.weight")


def stored_weights(network: Network) -> dict[str, Tensor]:
    return {
        name: (value.half() if name in _WORD_TABLES else value).cpu().contiguous()
        for name, value in network.state_dict().items()
    }


def check_destination(folder: Path, overwrite: bool) -> None:
    """Hidden files, such as .gitignore, are no obstacle: saving keeps them."""
    if folder.exists() and not folder.is_dir():
        raise TfvisError(f"{folder} is a file; a checkpoint needs a folder.")
    for place in (folder, displaced(folder)):
        ours = shelf.FILES if is_ours(place) else ()
        if others := [path.name for path in place.glob("[!.]*") if path.name not in ours]:
            raise TfvisError(
                f"{place} holds {min(others)}, which is no part of a tfvis checkpoint. "
                "Choose another folder."
            )
        if ours and not overwrite:
            raise TfvisError(f"{folder} already holds a checkpoint.", flag="--overwrite")


def save_checkpoint(checkpoint: Checkpoint, folder: Path, overwrite: bool = False) -> None:
    folder = folder.resolve()
    check_destination(folder, overwrite)
    draft = folder.with_name(f".{folder.name}.{secrets.token_hex(4)}.draft")
    try:
        draft.mkdir(parents=True)
        for name, content in _files(checkpoint).items():
            write_file(draft / name, content)
        if checkpoint.atlas:
            save_atlas(checkpoint.atlas, draft)
        if folder.exists():
            shutil.copymode(folder, draft)  # A private folder stays private.
            _clear_displaced(folder)
            folder.rename(displaced(folder))
        draft.rename(folder)
        _clear_displaced(folder)
    except OSError as error:
        raise TfvisError(f"Cannot write {folder}: {error.strerror}.") from error
    finally:
        delete_checkpoint_files(draft)


def _clear_displaced(folder: Path) -> None:
    """Deletes the old checkpoint, and gives the folder back whatever else it held."""
    old = displaced(folder)
    for path in list(old.glob(".*")):
        if not (folder / path.name).exists():
            path.rename(folder / path.name)
    delete_checkpoint_files(old)


def save_atlas(atlas: Atlas, folder: Path, overwrite: bool = False) -> None:
    write_file(folder / shelf.ATLAS, atlas.model_dump_json(), overwrite)


def _of_rows(checkpoint: Checkpoint) -> dict[str, Tensor]:
    """Hashes are sorted, so that they say nothing of the file's order."""
    held_out = sorted(checkpoint.held_out)
    words = enumerate(checkpoint.vocabulary.words)
    values: tuple[np.ndarray, ...] = (
        np.array(sorted(checkpoint.seen), np.int64),
        np.array(held_out, np.int64),
        np.array([checkpoint.held_out[row] for row in held_out], np.float32),
        np.array([row for row, word in words if word in checkpoint.own_words], np.int64),
    )
    named = zip(contents.OF_ROWS, values, strict=True)
    return {name: torch.from_numpy(value) for name, value in named if len(value)}


def _files(checkpoint: Checkpoint) -> dict[str, bytes]:
    files = {
        shelf.WEIGHTS: safetensors.torch.save(stored_weights(checkpoint.network)),
        shelf.HISTORY: safetensors.torch.save(checkpoint.history | _of_rows(checkpoint)),
        # One line, so that no conversion of line ends can change its checksum.
        shelf.VOCABULARY: json.dumps(checkpoint.vocabulary.words).encode(),
    }
    manifest = Manifest(
        format_version=contents.FORMAT_VERSION,
        tokenizer_version=checkpoint.tokenizer.version,
        labels=checkpoint.labels,
        network=checkpoint.network.config,
        ignore=checkpoint.ignore,
        spellings=checkpoint.spellings,
        recipe=checkpoint.recipe,
        metrics=checkpoint.metrics,
        sha256={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    )
    return files | {shelf.CONFIG: (manifest.model_dump_json(indent=2) + "\n").encode()}
