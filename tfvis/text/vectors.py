"""Word vectors: reading a user's file, and bringing any to a common width and scale."""

import gzip
import zlib
from collections.abc import Iterator, Set
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tfvis.errors import TfvisError

DEVIATION = 0.25
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")  # how fastText's own .bin begins


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Tensor  # (words, width)


def standardise(vectors: Tensor, width: int) -> Tensor:
    """Centred, cut to `width` principal components if wider, and scaled to DEVIATION."""
    centred = vectors - vectors.mean(0)
    if centred.shape[1] > width:
        _, axes = torch.linalg.eigh((centred.T @ centred).double())
        centred = centred @ axes.flip(1)[:, :width].float()
    return centred * (DEVIATION / centred.std())


def read_vectors(path: Path, first: int, wanted: Set[str]) -> WordVectors:
    """The `first` words of a GloVe or word2vec file (text or `.bin`), and any `wanted` ones.

    The file may be gzipped. Words are lower-cased. Common words come first, so the first
    spelling wins.
    """
    found: dict[str, np.ndarray] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            if file.peek(4).startswith(_FASTTEXT_MODEL):
                raise ValueError("it is a whole fastText model, so give its .vec or .vec.gz file")
            binary = path.name.lower().removesuffix(".gz").endswith(".bin")
            for spelling, numbers in _binary_entries(file) if binary else _text_entries(file):
                word = spelling.decode("utf-8-sig", "replace").casefold()
                if word not in found and (len(found) < first or word in wanted):
                    found[word] = np.array(numbers, "f")
        vectors = np.stack(list(found.values()))
        if len(vectors) < 2 or not np.isfinite(vectors).all() or not vectors.std(0).any():
            raise ValueError("its numbers are not usable")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise TfvisError(f"{path} is a damaged .gz archive.") from error
    except ValueError as error:
        raise TfvisError(f"{path} is not a word2vec or GloVe file: {error}.") from error
    return WordVectors(list(found), torch.from_numpy(vectors))


def _text_entries(file: BufferedIOBase) -> Iterator[tuple[bytes, list[bytes]]]:
    width = 0
    for line in filter(None, map(bytes.strip, file)):
        fields = line.split()
        if not width and len(fields) == 2:  # word2vec's header: words, width
            width = int(fields[1])
            continue
        width = width or len(fields) - 1
        if len(fields) <= width or not width:
            raise ValueError(f"a line has {len(fields) - 1} numbers, not {width or 'some'}")
        yield b" ".join(fields[:-width]), fields[-width:]


def _binary_entries(file: BufferedIOBase) -> Iterator[tuple[bytes, np.ndarray]]:
    count, width = map(int, file.readline(100).split())
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) != b" ":
            if not byte:
                raise ValueError("it ends early")
            word += byte
        yield bytes(word.strip()), np.frombuffer(file.read(4 * width), "<f4")
