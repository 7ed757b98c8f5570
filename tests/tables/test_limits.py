"""A small file that unpacks past a limit is refused, whatever it claims."""

import gzip
import io
import random
import zipfile

import pandas as pd
import pyarrow.parquet
import pytest
import xlsxwriter

from tfvis import TfvisError
from tfvis.tables import bounded, read_table


def refusal(content, name):
    with pytest.raises(TfvisError) as caught:
        read_table(content, name)
    return str(caught.value)


@pytest.mark.parametrize("line", [b"so good\n", b"so good\t1\n", b'{"text": "so good"}\n'])
def test_too_many_rows_are_sent_to_dask(monkeypatch, line):
    monkeypatch.setattr(bounded, "MAX_ROWS", 50)
    assert len(read_table(line * 50, "a.txt").cells) == 50
    assert "more than 50 rows. Split it, or use Dask" in refusal(line * 52, "a.txt")


def test_packed_text():
    assert "larger than 100 MB" in refusal(gzip.compress(bytes(2**20)) * 101, "a.csv.gz")
    assert "lines" in refusal(gzip.compress(b"text\nfine" + b"\n" * 5_000_000), "a.csv.gz")
    assert "cells" in refusal(gzip.compress(b"[" + b"{}," * 5_000_000, 1), "a.json.gz")


def test_lone_quotes_take_no_more_than_linear_time():
    assert "lone quotes" in refusal(b"text,label\n" + b'a","b\n' * 20_000, "a.csv")


def test_a_file_larger_than_a_pipe_reaches_the_child():
    texts = [random.Random(row).randbytes(100).hex() for row in range(3000)]
    content = pd.DataFrame({"text": texts}).to_parquet()
    assert read_table(content, "a.parquet").cells["text"].tolist() == texts


def test_a_zip_that_cannot_be_stopped_at_the_limit():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.csv", "text\nfine\n")
    assert "Unpack it first" in refusal(content.getvalue(), "a.zip")


def test_a_parquet_dictionary():
    column = pyarrow.DictionaryArray.from_arrays([0] * 5000, ["a" * 100_000])
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"text": column}), content)
    assert "400,000,000 characters" in refusal(content.getvalue(), "a.parquet")


@pytest.mark.parametrize(
    "cells",
    [{(0, 0): "text", (90_000, 700): "far"}, {(row, 0): "a" * 32_000 for row in range(20_000)}],
    ids=["a far cell", "one long shared string"],
)
def test_a_workbook_is_stopped_while_it_unpacks(monkeypatch, cells):
    monkeypatch.setattr(bounded, "MAX_MEMORY", 2**27)
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for place, text in cells.items():
            sheet.write_string(*place, text)
    assert "too much memory" in refusal(content.getvalue(), "a.xlsx")
