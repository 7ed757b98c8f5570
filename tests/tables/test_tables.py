import csv
import io
import os
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from tfvis.errors import TfvisError
from tfvis.tables import opening
from tfvis.tables.columns import find_columns, labels, texts
from tfvis.tables.opening import read_table, read_table_file

HEADER = ["text", "label"]
ROWS = [
    ["The café was lovely, and cheap", "pos"],
    ['They said "soon"; it never came', "neg"],
    ["null", "neg"],
    ["NA", "pos"],
    ["007", "pos"],
    ["Two lines,\n\nboth of them rude", "neg"],
]


def saved(rows, delimiter=",", encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return packed(book)


def packed(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def cells(table):
    return table.rows.to_numpy().tolist()


SAME_TABLE = {
    "clean.csv": saved([HEADER, *ROWS]),
    "bom.csv": saved([HEADER, *ROWS], encoding="utf-8-sig"),
    "excel.csv": saved([HEADER, *ROWS], ";", "cp1252"),
    "unicode.txt": saved([HEADER, *ROWS], "\t", "utf-16"),
    "commas.txt": saved([HEADER, *ROWS]),
    "mac.csv": saved([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "hint.csv": b"sep=|\r\n" + saved([HEADER, *ROWS], "|"),
    "title.csv": saved([["Reviews"], ["Exported", "2 May"], [], HEADER, *ROWS]),
    "gaps.csv": saved([["", ""], HEADER, *ROWS[:2], [" ", ""], [], *ROWS[2:], ["", ""]]),
    "joined.csv": saved([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "trailing.csv": saved([[*row, ""] for row in [HEADER, *ROWS]]),
    "title.xlsx": workbook(a=[["Reviews"], [], *([None, *row] for row in [HEADER, *ROWS])]),
    "cover.xlsx": workbook(about=[["Made in May"]], data=[HEADER, *ROWS]),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_files_as_people_save_them(name):
    table = read_table(SAME_TABLE[name], name)
    assert list(table.rows.columns) == HEADER
    assert cells(table) == ROWS
    assert table.problems.tolist() == [""] * len(ROWS)


def test_notes_say_what_was_left_out():
    assert read_table(SAME_TABLE["clean.csv"], "a.csv").notes == ()
    assert "2 title row" in read_table(SAME_TABLE["title.csv"], "a.csv").notes[0]
    assert "'data'" in read_table(SAME_TABLE["cover.xlsx"], "a.xlsx").notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Great review", "pos"], *ROWS],
        [["No label here", ""], *ROWS],
        [["Fine", "n/a"], ["Too slow", "0"], ["Works well", "1"]],
        [["question", "Where is it"], ["praise", "Well done"], ["question", "Why so"]],
    ],
)
def test_no_header(rows):
    table = read_table(saved(rows), "a.csv")
    assert list(table.rows.columns) == ["column 1", "column 2"]
    assert cells(table) == rows
    assert "No header" in table.notes[0]


def test_a_title_with_no_header():
    assert cells(read_table(saved([["May export"], *ROWS], "\t"), "a.tsv")) == ROWS


def test_an_unusual_header_is_guessed_and_can_be_overruled():
    content = saved([["Meinung", "Urteil"], *ROWS])
    assert list(read_table(content, "a.csv").rows.columns) == ["Meinung", "Urteil"]
    assert cells(read_table(content, "a.csv", header=False)) == [["Meinung", "Urteil"], *ROWS]
    assert cells(read_table(saved(ROWS), "a.csv", header=True)) == ROWS[1:]


def test_column_names_are_unique():
    table = read_table(b",text,text\n0,a,b\n", "a.csv")
    assert list(table.rows.columns) == ["column 1", "text", "text (2)"]


def test_plain_text_is_never_split():
    lines = ["Thanks, review", '"Slow, but sure', 'Odd\x85yet fine, really"', "Well, no\tnever"]
    table = read_table("\n\n".join(lines).encode(), "a.txt")
    assert table.rows.to_dict("list") == {"text": lines}


@pytest.mark.parametrize("header", ["", "text\n"])
def test_a_csv_file_with_one_column(header):
    content = f'{header}Cheap enough, but it broke\n"Big, ""red"" box"\nIt fits, more or less\n'
    expected = [["Cheap enough, but it broke"], ['Big, "red" box'], ["It fits, more or less"]]
    assert cells(read_table(content.encode(), "a.csv")) == expected


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize("order", [1, -1])
def test_lone_quotes_swallow_no_rows(delimiter, order):
    rows = [['"So good', "1"], ["Too dull", "0"], ['Only 5"', "0"], ['"Wow" I said', "1"]]
    rows = [row[::order] for row in [*rows, ['"Never again', "0"], ["The end", "1"]]]
    content = "\n".join(delimiter.join(row) for row in rows)
    assert cells(read_table(content.encode(), "a.csv")) == rows


@pytest.mark.parametrize(
    "text", ["Hi,Sam\nthanks", "Hello,\nthanks", "It cost 1,500\nin all", "Hi\nslow, sadly\nbye"]
)
@pytest.mark.parametrize("label", ["1", ""])
def test_quoted_lines_that_resemble_rows_stay_one_cell(text, label):
    rows = [["Too dull", "0"], ["Not sure", ""], [text, label]]
    assert cells(read_table(saved([HEADER, *rows]), "a.csv")) == rows


@pytest.mark.parametrize(
    "text", ["Привет, мир", "好极了", "👍👍👍 !!! ??? $$$ ###", "naïve “so” €5"]
)
def test_utf8_is_read_as_utf8(text):
    assert cells(read_table(saved([HEADER, [text, "pos"]]), "a.csv")) == [[text, "pos"]]


def test_a_row_with_too_many_cells_keeps_its_place():
    table = read_table(b"text,label\ngood,pos\nbad, sadly,neg\nso so\n", "a.csv")
    assert table.rows["text"].tolist() == ["good", "bad", "so so"]
    assert [bool(problem) for problem in table.problems] == [False, True, False]
    assert "3 cells, not 2" in table.problems[1]


def test_json_lines():
    content = b'{"text": "007", "label": 1.0}\n\n{"text": \n{}\n{"label": null, "text": "\\ud83d"}'
    table = read_table(content, "a.jsonl")
    assert cells(table) == [["007", "1"], ["", ""], ["?", ""]]
    assert table.problems.tolist() == ["", "line 3 is not a valid JSON object", ""]


def test_a_json_array():
    assert cells(read_table(b'[\n{"text": "a"},\n{"text": "b"}\n]', "a.json")) == [["a"], ["b"]]


def test_workbook_cells_read_as_people_see_them():
    book = openpyxl.Workbook()
    book.active.append(["id", "text", "label", "day", "share"])
    book.active.append([7, "Fine", 1.0, datetime(2024, 5, 2), 0.1 + 0.2])
    book.active["A2"].number_format = "000"
    assert cells(read_table(packed(book), "a.xlsx")) == [["007", "Fine", "1", "2024-05-02", "0.3"]]


def test_a_far_empty_cell_does_not_grow_the_sheet():
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.active["XFD50000"].number_format = "0"
    assert cells(read_table(packed(book), "a.xlsx")) == ROWS


def test_a_very_long_cell():
    long = "so, so " * 150_000 + "long"
    assert cells(read_table(saved([HEADER, [long, "neg"]]), "a.csv")) == [[long, "neg"]]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.csv", "no rows"),
        (b"\n \n", "a.txt", "no rows"),
        (b"text,label\n", "a.csv", "no rows"),
        (bytes(range(256)) * 4, "a.csv", "not text"),
        (b"PK\x03\x04 cut short", "a.xlsx", "damaged"),
        (b"\xd0\xcf\x11\xe0", "a.xls", "Save it as .xlsx"),
        (b"{broken\n", "a.jsonl", "line 1"),
        (b"a," * 2000, "a.csv", "1,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, name, cause):
    with pytest.raises(TfvisError, match=cause):
        read_table(content, name)


@pytest.mark.parametrize("line", [b"so good\n", b"so good\t1\n", b'{"text": "so good"}\n'])
def test_the_row_limit(monkeypatch, line):
    monkeypatch.setattr(opening, "MAX_ROWS", 50)
    assert len(read_table(line * 50, "a.txt").rows) == 50
    with pytest.raises(TfvisError, match="more than 50 rows"):
        read_table(line * 51, "a.txt")


def test_a_workbook_that_unpacks_too_far(monkeypatch):
    monkeypatch.setattr(opening, "MAX_UNPACKED_BYTES", 2**20)
    content = io.BytesIO(SAME_TABLE["cover.xlsx"])
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2**20)
    with pytest.raises(TfvisError, match="unpacks to more than 1 MB"):
        read_table(content.getvalue(), "a.xlsx")


def test_files_that_cannot_be_read(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(opening.MAX_BYTES + 1)
    with pytest.raises(TfvisError, match="larger than 100 MB"):
        read_table_file(tmp_path / "large.csv")
    for path in (tmp_path, tmp_path / "missing.csv"):
        with pytest.raises(TfvisError, match="Cannot read"):
            read_table_file(path)


@pytest.mark.skipif("TFVIS_DATA" not in os.environ, reason="TFVIS_DATA is not set")
@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("uci_sentences/imdb_labelled.txt", 1000),
        ("uci_sentences/amazon_cells_labelled.txt", 1000),
        ("amazon/books.task.test", 400),
    ],
)
@pytest.mark.parametrize("suffix", ["", ".csv"])
def test_public_files(path, count, suffix):
    table = read_table((Path(os.environ["TFVIS_DATA"]) / path).read_bytes(), path + suffix)
    columns = find_columns(table)
    assert len(table.rows) == count
    assert set(labels(table, columns)) == {"0", "1"}
    assert texts(table, columns).str.len().min() > 1
