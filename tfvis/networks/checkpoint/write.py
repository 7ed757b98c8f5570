"""Saving and removing checkpoints. A kill or a full disk never damages the one already there."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from tfvis.errors import TfvisError
from tfvis.files import write_file
from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint import contents
from tfvis.networks.checkpoint.atlas_file import Atlas
from tfvis.networks.checkpoint.contents import Checkpoint, Manifest
from tfvis.networks.checkpoint.shelf import displaced, removable

_WORD_TABLES = ("words.weight", "pretrained.weight")
_FILES = {contents.CONFIG, contents.VOCABULARY, contents.WEIGHTS, contents.HISTORY, contents.ATLAS}


def stored_weights(network: Network) -> dict[str, Tensor]:
    return {
        name: (value.half() if name in _WORD_TABLES else value).cpu().contiguous()
        for name, value in network.state_dict().items()
    }


def check_destination(folder: Path, overwrite: bool) -> None:
    if folder.is_file():
        raise TfvisError(f"{folder} is a file; a checkpoint needs a folder.")
    present = {p.name for p in folder.glob("*") if p.is_dir() or not p.name.startswith(".")}
    if present - _FILES:
        other = min(present - _FILES)
        raise TfvisError(f"{folder} holds {other}, which is no part of a checkpoint.")
    if (present or displaced(folder).exists()) and not overwrite:
        raise TfvisError(f"{folder} already holds a checkpoint. Pass --overwrite to replace it.")


def save_checkpoint(checkpoint: Checkpoint, folder: Path, overwrite: bool = False) -> None:
    folder = folder.resolve()
    check_destination(folder, overwrite)
    draft, previous = folder.with_name(f".{folder.name}.draft"), displaced(folder)
    shutil.rmtree(draft, ignore_errors=True)
    try:
        draft.mkdir(parents=True)
        for name, content in _files(checkpoint).items():
            write_file(draft / name, content)
        if checkpoint.atlas:
            save_atlas(checkpoint.atlas, draft)
        if folder.exists():
            shutil.rmtree(previous, ignore_errors=True)
            folder.rename(previous)
        draft.rename(folder)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_checkpoint(name: str) -> None:
    """Deletes a trained model, unless its folder holds something else too."""
    folder = removable().get(name)
    if folder is None:
        raise TfvisError(f"There is no trained model called {name}.")
    check_destination(folder, overwrite=True)
    try:
        # A copy that an interrupted save left behind would otherwise take its place.
        shutil.rmtree(displaced(folder), ignore_errors=True)
        shutil.rmtree(folder)
    except OSError as error:
        raise TfvisError(f"{folder} cannot be removed: {error.strerror}.") from error


def save_atlas(atlas: Atlas, folder: Path) -> None:
    write_file(folder / contents.ATLAS, atlas.model_dump_json(), overwrite=True)


def _of_rows(checkpoint: Checkpoint) -> dict[str, Tensor]:
    """Hashes are sorted, so that they say nothing of the file's order."""
    held_out = sorted(checkpoint.held_out)
    words = enumerate(checkpoint.vocabulary.words)
    values = (
        np.array(sorted(checkpoint.seen), np.int64),
        np.array(held_out, np.int64),
        np.array([checkpoint.held_out[row] for row in held_out], np.float32),
        np.array([row for row, word in words if word in checkpoint.own_words], np.int64),
    )
    named = zip(contents.OF_ROWS, values, strict=True)
    return {name: torch.from_numpy(value) for name, value in named if len(value)}


def _files(checkpoint: Checkpoint) -> dict[str, bytes]:
    files = {
        contents.WEIGHTS: safetensors.torch.save(stored_weights(checkpoint.network)),
        contents.HISTORY: safetensors.torch.save(checkpoint.history | _of_rows(checkpoint)),
        # One line, so that no conversion of line ends can change its checksum.
        contents.VOCABULARY: json.dumps(checkpoint.vocabulary.words).encode(),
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
    return files | {contents.CONFIG: (manifest.model_dump_json(indent=2) + "\n").encode()}
