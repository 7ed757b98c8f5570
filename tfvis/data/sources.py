"""Finds a public dataset's files: in the user's folder, else by a checksummed download."""

import os
from dataclasses import dataclass
from pathlib import Path

from tfvis.errors import TfvisError
from tfvis.files import cache_folder


@dataclass(frozen=True)
class Source:
    url: str
    sha256: str
    zip_member: str | None = None  # the checksum is then this member's


_SST = "https://nlp.stanford.edu/sentiment/trainDevTestTrees_PTB.zip"
_TREC = "https://cogcomp.seas.upenn.edu/Data/QA/QC/"
_AMAZON = (
    "https://raw.githubusercontent.com/m1ci/of-demo/"
    "4561cdc2124d6c4a3379bc77c568a1289ed1f502/data/mtl-dataset/"
)
SOURCES = {
    "sst/train.txt": Source(
        _SST, "e2f3f41b0b1e6d4dddc0effe3bfc2d27ed8928079aa9a03d652311614fc5feb7", "trees/train.txt"
    ),
    "sst/dev.txt": Source(
        _SST, "0e9336aed6e4730e19f58d00a77b3f0297efdb755f7b5e598c98a05e3f97ea40", "trees/dev.txt"
    ),
    "sst/test.txt": Source(
        _SST, "6e54806dee95cf80cd918e7dfb3f6770f6df24bf826f289a4d1f709e1c8f6761", "trees/test.txt"
    ),
    "trec/train_5500.label": Source(
        _TREC + "train_5500.label",
        "9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3",
    ),
    "trec/TREC_10.label": Source(
        _TREC + "TREC_10.label", "033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e"
    ),
    "amazon/books.task.train": Source(
        _AMAZON + "books.task.train",
        "40c4c5971165b9e0a509a60472c3bf06c8e1430d4944833141eb3c34d986b65e",
    ),
    "imdb/aclImdb.tar.gz": Source(
        "https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz",
        "c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe",
    ),
}


def find(name: str, data_dir: Path | None = None) -> Path:
    folder = data_dir or os.environ.get("TFVIS_DATA")
    path = Path(folder or cache_folder("data")) / name
    if path.is_file():
        return path
    source = SOURCES[name]
    origin = f"{source.zip_member} from {source.url}" if source.zip_member else source.url
    if folder:
        raise TfvisError(f"{path} is missing. Put {origin} there.")
    try:
        _download(source, path)
    except (OSError, ValueError) as error:
        raise TfvisError(f"The download failed ({error}). Put {origin} at {path}.") from error
    return path


def _download(source: Source, path: Path) -> None:
    import pooch

    if source.zip_member is None:
        pooch.retrieve(source.url, source.sha256, path.name, path.parent, progressbar=True)
        return
    unzip = pooch.Unzip([source.zip_member])
    (member,) = pooch.retrieve(source.url, None, path=path.parent, processor=unzip)
    if pooch.file_hash(member) != source.sha256:
        raise ValueError("its checksum is wrong")
    Path(member).replace(path)
