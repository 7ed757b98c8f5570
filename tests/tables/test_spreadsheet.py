import csv
import io

import pandas as pd
import pytest

from tfvis.tables.writing import to_csv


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
