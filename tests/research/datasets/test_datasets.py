import functools
import hashlib
import http.server
import socket
import threading
import zipfile

import pytest

from tfvis import TfvisError
from tfvis.research import SAMPLES
from tfvis.research.datasets import sources
from tfvis.research.datasets.readers import load_dataset


@pytest.mark.parametrize(
    ("name", "classes", "sizes"),
    [
        ("sst1", 5, [8544, 1101, 2210]),
        ("sst2", 2, [6920, 872, 1821]),
        ("imdb", 2, [22_500, 2500, 25_000]),
        ("subj", 2, [8000, 1000, 1000]),
        ("trec", 6, [4907, 545, 500]),
        ("electronics", 2, [1398, 200, 400]),
        *[(name, 2, [1400, 200, 400]) for name in ("books", "dvds", "kitchen")],
    ],
)
def test_splits_are_those_of_table_1(data_dir, name, classes, sizes):
    """Except IMDB's dev split, and two more rows in the published Books."""
    dataset = load_dataset(name, data_dir)
    assert {row.label for row in dataset.dev} == set(range(classes))
    assert [len(dataset.train), len(dataset.dev), len(dataset.test)] == sizes


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.delenv("TFVIS_DATA", raising=False)
    monkeypatch.setenv("TFVIS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "plain.txt").write_bytes(b"rows")
    with zipfile.ZipFile(tmp_path / "trees.zip", "w") as archive:
        archive.writestr("trees/train.txt", b"rows")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize(
    ("file", "member"), [("plain.txt", None), ("trees.zip", "trees/train.txt")]
)
def test_a_download_is_checked(served, monkeypatch, file, member):
    right = hashlib.sha256(b"rows").hexdigest()
    monkeypatch.setitem(sources.SOURCES, "a/good", sources.Source(served + file, right, member))
    monkeypatch.setitem(sources.SOURCES, "b/bad", sources.Source(served + file, "0" * 64, member))
    assert sources.find("a/good").read_bytes() == b"rows"
    with pytest.raises(TfvisError, match="download failed"):
        sources.find("b/bad")


@pytest.mark.parametrize("member", [None, "other.txt", "trees/train.txt"])
def test_a_bad_archive_is_not_kept(served, monkeypatch, tmp_path, member):
    source = sources.Source(
        served + "trees.zip", hashlib.sha256(b"rows").hexdigest(), "trees/train.txt"
    )
    monkeypatch.setitem(sources.SOURCES, "a/trees", source)
    good = (tmp_path / "trees.zip").read_bytes()
    (tmp_path / "trees.zip").write_bytes(b"<html>Sign in to this network</html>")
    if member:
        with zipfile.ZipFile(tmp_path / "trees.zip", "w") as archive:
            archive.writestr(member, b"other rows")
    with pytest.raises(TfvisError, match="download failed"):
        sources.find("a/trees")
    (tmp_path / "trees.zip").write_bytes(good)
    assert sources.find("a/trees").read_bytes() == b"rows"


def test_a_missing_file_says_what_to_put_where(tmp_path):
    with pytest.raises(TfvisError, match=r"train\.txt is missing\. Put trees/train\.txt from"):
        sources.find("sst/train.txt", tmp_path)


def test_a_sample_is_downloaded_once_and_tells_its_progress(served, monkeypatch, tmp_path):
    trees = b"(4 (2 -LRB-) (4 Fine) (2 -RRB-) (2 .))\n(2 (2 It) (2 's) (2 here))\n" * 200
    (tmp_path / "dev.txt").write_bytes(trees)
    source = sources.Source(served + "dev.txt", hashlib.sha256(trees).hexdigest())
    monkeypatch.setitem(sources.SOURCES, "sst/dev.txt", source)
    shares = []
    rows = SAMPLES["sst"].load(shares.append)
    assert rows.head(2).to_numpy().tolist() == [["(Fine).", "positive"], ["It's here", "neutral"]]
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1
    (tmp_path / "dev.txt").unlink()
    assert SAMPLES["sst"].load().equals(rows)


def test_with_no_network_a_sample_says_so(served, monkeypatch):
    with socket.socket() as silent:  # ours, and not listening
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/dev.txt"
        monkeypatch.setitem(sources.SOURCES, "sst/dev.txt", sources.Source(url, "0" * 64))
        with pytest.raises(TfvisError, match="there is no network"):
            SAMPLES["sst"].load()


def test_every_checksum_is_the_published_files(data_dir):
    for name, source in sources.SOURCES.items():
        if (data_dir / name).exists() and not name.startswith("imdb"):  # which may be repacked
            assert hashlib.sha256((data_dir / name).read_bytes()).hexdigest() == source.sha256
