import gzip

import numpy as np
import pytest
import torch

from tfvis import TfvisError
from tfvis.text.vectors import DEVIATION, read_vectors, standardise

ROWS = {"The": [1.0, 2.0, 3.0], "the": [9.0, 9.0, 9.0], "café": [4.0, 5.0, 6.5], "rare": [0, 1, 0]}
TEXT = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in ROWS.items()).encode()
BINARY = b"".join(w.encode() + b" " + np.array(r, "<f4").tobytes() + b"\n" for w, r in ROWS.items())


@pytest.mark.parametrize(
    ("name", "content"),
    [("glove.txt", TEXT), ("word2vec.txt", b"4 3\n" + TEXT), ("word2vec.bin", b"4 3\n" + BINARY)],
)
@pytest.mark.parametrize("packed", [False, True])
def test_each_format_gives_the_same_vectors(tmp_path, name, content, packed):
    if packed:
        name, content = f"{name}.gz", gzip.compress(content)
    (tmp_path / name).write_bytes(content)
    found = read_vectors(tmp_path / name, first=1, wanted={"café"})
    assert found.words == ["the", "café"]
    assert found.vectors.tolist() == [ROWS["The"], ROWS["café"]]


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("these are not vectors\n")
    with pytest.raises(TfvisError, match="not a word2vec or GloVe file"):
        read_vectors(tmp_path / "notes.txt", 10, set())


def test_a_whole_fasttext_model_is_named(tmp_path):
    (tmp_path / "cc.bin").write_bytes(b"\xba\x16O/\x0c\0\0\0")
    with pytest.raises(TfvisError, match=r"fastText model, so give its \.vec"):
        read_vectors(tmp_path / "cc.bin", 10, set())


def test_narrowing_keeps_the_distances_of_low_rank_vectors():
    vectors = torch.randn(50, 4) @ torch.randn(4, 20)
    narrow = standardise(vectors, 4)
    ratios = torch.pdist(narrow) / torch.pdist(vectors)
    assert ratios.std() / ratios.mean() < 1e-4
    assert float(narrow.std()) == pytest.approx(DEVIATION)
