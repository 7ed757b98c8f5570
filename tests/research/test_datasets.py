import csv
import functools
import hashlib
import http.server
import threading
import zipfile

import pytest

from tfvis import TfvisError
from tfvis.research import datasets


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
    dataset = datasets.load_dataset(name, data_dir)
    assert {row.label for row in dataset.dev} == set(range(classes))
    assert [len(dataset.train), len(dataset.dev), len(dataset.test)] == sizes


def test_every_checksum_is_the_published_files(data_dir):
    for row in csv.DictReader(datasets.SOURCES.read_text().splitlines()):
        if not row["name"].startswith("imdb"):  # which may be repacked
            assert (
                hashlib.sha256((data_dir / row["name"]).read_bytes()).hexdigest() == row["sha256"]
            )


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder that is served, and listed as the source of the files `plain` and `zipped`."""
    monkeypatch.delenv("TFVIS_DATA", raising=False)
    monkeypatch.setenv("TFVIS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(datasets, "SOURCES", tmp_path / "sources.csv")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        url, sha256 = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(b"rows").hexdigest()
        datasets.SOURCES.write_text(f"plain,{url}/plain,,{sha256}\nzipped,{url}/zipped,a,{sha256}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield tmp_path
        server.shutdown()


def offer(folder, content, member="a"):
    (folder / "plain").write_bytes(content)
    with zipfile.ZipFile(folder / "zipped", "w") as archive:
        archive.writestr(member, content)


@pytest.mark.parametrize("name", ["plain", "zipped"])
@pytest.mark.parametrize("fault", ["absent", "other rows", "other member", "a web page"])
def test_a_bad_download_is_refused_and_a_good_one_is_kept(served, name, fault):
    if fault == "a web page":
        (served / name).write_text("<html>Sign in to this network</html>")
    elif fault != "absent":
        offer(served, b"other rows", "b" if fault == "other member" else "a")
    with pytest.raises(TfvisError, match=r"Put .*127\.0\.0\.1.* at "):
        datasets.find(name)
    offer(served, b"rows")
    assert datasets.find(name).read_bytes() == b"rows"
    (served / name).unlink()
    assert datasets.find(name).read_bytes() == b"rows"


def test_a_missing_file_says_what_to_put_where(tmp_path):
    with pytest.raises(TfvisError, match=r"train\.txt is missing\. Put trees/train\.txt from"):
        datasets.find("sst/train.txt", tmp_path)
