import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfvis.tables import Rows, read_table, table_bytes


def to_csv(frame):
    return table_bytes(frame, "csv").decode("utf-8-sig")


def read_back(frame):
    return list(csv.reader(io.StringIO(to_csv(frame), newline="")))


def test_numbers_and_missing_values():
    frame = pd.DataFrame(
        {
            "text": ["a, b", None],
            "score": pd.array([-0.25, None], dtype="float32"),
            "count": pd.array([-3, None], dtype="Int64"),
        },
        index=[7, 9],
    )
    assert to_csv(frame) == 'text,score,count\n"a, b",-0.250000,-3\n,,\n'


@pytest.mark.parametrize("text", ["=1+1", "+ great", "-1+2", "@home", " =A1", "\t=A1", "-"])
def test_no_cell_or_header_becomes_a_formula(text):
    assert read_back(pd.DataFrame({text: [text]})) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["-1", "+2.5", "-1e-3", "a = b", "007"])
def test_harmless_text_is_left_alone(text):
    assert read_back(pd.DataFrame({"text": [text]}))[1] == [text]


def test_a_carriage_return_starts_no_row():
    frame = pd.DataFrame({"text": ["fine\r=A1", "\r=A1"]})
    assert read_back(frame)[1:] == [["fine\n=A1"], ["'\n=A1"]]


def test_no_rows():
    assert to_csv(pd.DataFrame(columns=["text", "label"])) == "text,label\n"


TEXTS = st.lists(st.sampled_from([*"@=+-'\",;\t\n 1", "tea"]), min_size=1, max_size=5).map("".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(TEXTS.filter(str.strip), min_size=1, max_size=5), st.sampled_from(["csv", "tsv"]))
def test_what_we_write_reads_back_as_it_was(texts, kind):
    frame = pd.DataFrame({"text": texts, "label": "pos"})
    written = table_bytes(frame, kind)
    table = read_table(written, f"a.{kind}")
    assert table.cells["text"].tolist() == [text.strip() for text in texts]
    assert table.to_bytes("csv") == written


def test_a_corrected_file_keeps_its_delimiter_and_its_broken_rows():
    content = "text;label\n@ann Fine ;Pos\nSlow\nWell; no;neg\nBad;neg\n"
    rows = Rows.of(read_table(content.encode(), "a.csv")).corrected({1: "pos"})
    expected = content.replace("Slow", "Slow;Pos").replace("@", "'@")
    assert rows.table.to_bytes("csv").decode("utf-8-sig") == expected
    again = Rows.of(read_table(rows.table.to_bytes("csv"), "a.csv"))
    assert again.texts.equals(rows.texts)
    assert again.labels.tolist() == ["pos", "pos", "", "neg"]


def test_a_corrected_rating_stays_a_number():
    frame = pd.DataFrame({"text": ["Fine tea", "Cold toast", "Warm tea"], "stars": [5, 1, 1]})
    rows = Rows.of(read_table(table_bytes(frame, "xlsx"), "a.xlsx")).corrected({2: "5"})
    sheet = openpyxl.load_workbook(io.BytesIO(rows.table.to_bytes("xlsx"))).active
    assert [cell.value for cell in sheet["B"]] == ["stars", 5, 1, 5]
