import csv
import gzip
import io
import json
import os
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfvis import TfvisError
from tfvis.tables import ReadOptions, Rows, read_table
from tfvis.tables.table import DELIMITERS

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


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def cells(table):
    return table.cells.to_numpy().tolist()


def notes(table):
    return "; ".join(table.notes)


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
    "comma_title.csv": b"Reviews, May\n" + saved([HEADER, *ROWS]),
    "packed.csv.gz": gzip.compress(saved([HEADER, *ROWS])),
    "columns.json": pd.DataFrame(ROWS, columns=HEADER).to_json().encode(),
    "index.json": pd.DataFrame(ROWS, columns=HEADER).to_json(orient="index", indent=1).encode(),
    "wrapped.json": json.dumps(
        {"count": 6, "reviews": [dict(zip(HEADER, row, strict=True)) for row in ROWS]}
    ).encode(),
    "codebook.xlsx": workbook(key=[["id", "description"], ["text", "Said"]], data=[HEADER, *ROWS]),
    "feed.json": json.dumps(
        {
            "feed": {
                "links": [{"to": "a"}] * 9,
                "entry": [dict(zip(HEADER, row, strict=True)) for row in ROWS],
            }
        }
    ).encode(),
    "page.json": json.dumps(
        [{"title": "My reviews", "rows": [dict(zip(HEADER, row, strict=True)) for row in ROWS]}]
    ).encode(),
    "export.zip": zipped({"__MACOSX/._all.csv": "x" * 999, "all.csv": saved([HEADER, *ROWS])}),
    "cover.xlsx": workbook(about=[["Made in May"]], data=[HEADER, *ROWS]),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_files_as_people_save_them(name):
    table = read_table(SAME_TABLE[name], name)
    assert list(table.cells.columns) == HEADER
    assert cells(table) == ROWS
    assert table.problems.tolist() == [""] * len(ROWS)


def test_notes_say_what_was_left_out():
    said = {name: notes(read_table(content, name)) for name, content in SAME_TABLE.items()}
    assert "skipped" not in said["clean.csv"]
    assert "encoding iso8859-1 [--encoding]; semicolon-separated" in said["excel.csv"]
    assert "header in row 4 [--header-row]; 2 row(s) above row 5 skipped" in said["title.csv"]
    assert "1 repeat(s) of the header" in said["joined.csv"]
    assert "sheet 'data', and not 'about'" in said["cover.xlsx"]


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
    assert list(table.cells.columns) == ["column 1", "column 2"]
    assert cells(table) == rows
    assert "no header" in notes(table)


def test_a_title_with_no_header():
    assert cells(read_table(saved([["May export"], *ROWS], "\t"), "a.tsv")) == ROWS


def test_an_unusual_header_is_guessed_and_can_be_overruled():
    content = saved([["Meinung", "Urteil"], *ROWS])
    assert list(read_table(content, "a.csv").cells.columns) == ["Meinung", "Urteil"]
    assert cells(read_table(content, "a.csv", ReadOptions(header=False))) == [
        ["Meinung", "Urteil"],
        *ROWS,
    ]
    assert cells(read_table(saved(ROWS), "a.csv", ReadOptions(header=True))) == ROWS[1:]


def test_column_names_are_unique():
    table = read_table(b",text,text\n0,a,b\n", "a.csv")
    assert list(table.cells.columns) == ["column 1", "text", "text (2)"]


def test_plain_text_is_never_split():
    lines = ["Thanks, review", '"Slow, but sure', 'Odd\u2028yet fine, really"', "Well, no\tnever"]
    table = read_table("\n\n".join(lines).encode(), "a.txt")
    assert table.cells.to_dict("list") == {"text": lines}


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
    "text",
    [
        "Hi,Sam\nthanks",
        "Hi,\nRegards,\nSam",
        "Hello,\nthanks",
        "It cost 1,500\nin all",
        "Hi\nslow, sadly\nbye",
    ],
)
@pytest.mark.parametrize("label", ["1", ""])
def test_quoted_lines_that_resemble_rows_stay_one_cell(text, label):
    rows = [["Too dull", "0"], ["Not sure", ""], [text, label]]
    assert cells(read_table(saved([HEADER, *rows]), "a.csv")) == rows


@pytest.mark.parametrize(
    "text",
    ["Привет, мир", "£5 €6", "好极了", "👍👍👍 !!! ??? $$$ ###", "naïve “so” €5"],
)
def test_utf8_is_read_as_utf8(text):
    assert cells(read_table(saved([HEADER, [text, "pos"]]), "a.csv")) == [[text, "pos"]]


def test_a_row_with_too_many_cells_keeps_its_place():
    table = read_table(b"text,label\ngood,pos\nbad, sadly,neg\nso so\n", "a.csv")
    assert table.cells["text"].tolist() == ["good", "bad", "so so"]
    assert table.cells["label"][1] == "sadly,neg"
    assert [bool(problem) for problem in table.problems] == [False, True, False]
    assert "too many cells" in table.problems[1]


@pytest.mark.parametrize(
    "row", [b"2,Nice room, but rude staff,", b"2,It cost 1,500,", b"2,Nice, sadly,"]
)
def test_a_comma_in_a_text_with_no_label_makes_no_label(row):
    rows = Rows.of(
        read_table(
            b"id,text,label\n1,Fine,pos\n%b\n3,Good,pos\n4,Bad,neg,\n5,Dull,neg" % row, "a.csv"
        )
    )
    assert rows.labels.tolist() == ["pos", "", "pos", "neg", "neg"]
    assert rows.problems.map(bool).tolist() == [False, True, False, False, False]


def test_a_quoted_cell_stays_whole_though_its_line_begins_like_a_row():
    for after, mark in ((" see you", ","), ("see you", ","), (" see you", ";")):
        rows = [["Ann", f"Thanks a lot\nAnn{mark}{after}"], ["Bob", "Poor food here today"]]
        assert cells(read_table(saved([["author", "text"], *rows], mark), "a.csv")) == rows


def test_a_quotation_over_several_rows_swallows_none():
    texts = ["Fine", '"We left at dawn,', "Cold soup", 'and came home."', '"Come in" she said']
    rows = [[str(number), text, str(number % 2)] for number, text in enumerate(texts)]
    assert cells(read_table("\n".join(map("\t".join, rows)).encode(), "a.tsv")) == rows


def test_merged_cells_fill_their_rows_and_errors_stay():
    book = openpyxl.Workbook()
    for row in [["Reviews"], HEADER, ["Fine", "pos"], ["Good"], ["Odd", "#N/A"], ["Bad", "neg"]]:
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("B3:B4")
    rows = Rows.of(read_table(packed(book), "a.xlsx"))
    assert rows.labels.tolist() == ["pos", "pos", "", "neg"]
    assert rows.table.cells["label"][2] == "#N/A"


def test_json_lines():
    content = b'{"text": "007", "label": 1.0}\n\n{"text": \n{}\n{"label": null, "text": "\\ud83d"}'
    table = read_table(content, "a.jsonl")
    assert cells(table) == [["007", "1"], ["", ""], ["?", ""]]
    assert table.problems.tolist() == ["", "item 3 is no JSON object", ""]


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
        (b"\xd0\xcf\x11\xe0", "a.xls", "damaged"),
        (b"PAR1\x15 cut short", "a.parquet", "Parquet file is damaged"),
        (b"{broken\n", "a.jsonl", "line 1"),
        (b'{"text": ["a", "b"], "label": [1]}', "a.json", "Give JSON Lines"),
        (gzip.compress(b"text\n" * 99)[:-9], "a.csv.gz", "archive is damaged"),
        (b'["a"]\n["b"]', "a.json", "Give JSON Lines"),
        (b"a," * 2000, "a.csv", "1,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, name, cause):
    with pytest.raises(TfvisError, match=cause):
        read_table(content, name)


@pytest.mark.parametrize("mark", [",", "\t"])
def test_valid_csv_is_never_second_guessed(mark):
    rows = [["Too dull", "1"], [f"Cast{mark}4\nMusic{mark}2\nFine", "3"]]
    assert cells(read_table(saved([HEADER, *rows], mark), "a.csv")) == rows


def test_a_title_with_a_comma_hides_no_header():
    table = read_table(b"Reviews, May\n" + saved([["review", "team"], *ROWS]), "a.csv")
    assert (list(table.cells), cells(table)) == (["review", "team"], ROWS)


def test_a_lone_quote_leaves_the_other_quoted_cells_whole():
    table = read_table(saved([HEADER, *ROWS]) + b'"Wow" I said,pos', "a.csv")
    assert cells(table) == [*ROWS, ['"Wow" I said', "pos"]]


@pytest.mark.parametrize(
    "lines",
    [
        ["Fine", "Slow", "No feedback", "It came late"],
        ["Yes, it works.", "No, it broke.", "Yes, and it is cheap.", "No, never again."],
        ["well, it was fine", "well, I slept", "no, not again", "well, who knows"],
        ["Great", "Bad", "Comment", "It came late"],
        ["1 Fine tea", "2 Cold toast", "3 Warm bread", "4 Late bus"],
        ["Thanks @ann", "Sorry @ann", "Hello @bob", "Fine @bob"],
        ["Slow, sadly.", "Quick, happily.", "Dull, sadly."],
    ],
)
def test_a_list_of_answers_loses_nothing(lines):
    assert cells(read_table("\n".join(lines).encode(), "a.csv")) == [[line] for line in lines]


@pytest.mark.parametrize(
    "line",
    [
        "__label__{1} {0}",
        "{0} __label__{1}",
        "{0};{1}",
        "{1}|{0}",
        "{0}, {1}",
        "{0}@{1}",
        "{1} {0}",
        "{0} {1}",
        "{1}: {0}",
        "[{1}] {0}",
        "{0} ({1})",
        "{0} ### {1}",
        "__label__{1} {0} __comment__unsure about it",
    ],
)
def test_a_label_in_a_text_file_is_split_off(line):
    rows = [[f"it took {n} long days", "neg" if n > 2 else "pos"] for n in range(6)]
    table = read_table("\n".join(line.format(*row) for row in rows).encode(), "a.txt")
    own = Rows.of(table)
    assert [[*row] for row in zip(own.texts, own.labels, strict=True)] == rows


@pytest.mark.parametrize("index", [True, False])
def test_the_numbers_that_pandas_gives_to_columns_are_a_header(index):
    table = read_table(pd.DataFrame(ROWS).to_csv(index=index).encode(), "a.csv")
    assert table.cells[["0", "1"]].to_numpy().tolist() == ROWS


def test_a_surveys_further_header_rows_are_skipped():
    headers = [
        ["Began", "Progress", "Q1"],
        ["Start", "Progress", "Say why."],
        ['{"ImportId":"x"}'] * 3,
    ]
    rows = [[f"2024-05-0{day}", "100", f"Answer {day}"] for day in range(1, 7)]
    table = read_table(saved(headers + rows), "a.csv")
    assert (list(table.cells), cells(table)) == (headers[0], rows)


def test_each_finding_can_be_overruled():
    content = saved([["a", "b"], ["c", "d"], ["e", "f"], ['"é', "h"]], ";", "mac-roman")
    reading = ReadOptions("mac-roman", "semicolon", quotes=False, header_row=2, first_row=4)
    assert read_table(content, "a.csv", reading).cells.to_dict("list") == {
        "c": ['"""é"'],
        "d": ["h"],
    }
    months = workbook(May=[HEADER, *ROWS[:2]], June=[HEADER, *ROWS[2:]])
    assert cells(read_table(months, "a.xlsx", ReadOptions(sheet="June"))) == ROWS[2:]
    with pytest.raises(TfvisError, match="The sheets are 'May', 'June'"):
        read_table(months, "a.xlsx", ReadOptions(sheet="July"))
    with pytest.raises(TfvisError, match="'latin-99' is not an encoding"):
        read_table(content, "a.csv", ReadOptions("latin-99"))


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_one_stray_byte_does_not_spoil_the_other_rows(start):
    content = start + "text\nIt isn’t bad\n".encode() + b"caf\xe9\n"
    assert read_table(content, "a.csv").cells["text"][0] == "It isn’t bad"


def test_one_stray_byte_does_not_spoil_emoji():
    texts = ["Thanks a lot 😁", "Have a slice on me 🍰", "She said “never again” 🤔", "So hot 🔥"]
    content = "\n".join(["text", *texts, ""]).encode() + b"caf\xe9\n"
    assert read_table(content, "a.csv").cells["text"].tolist()[:-1] == texts


def test_naming_utf8_costs_only_the_stray_byte():
    content = "text\nA good crêpe\n".encode() + b"Caf\xe9\n"
    table = read_table(content, "a.csv", ReadOptions("utf-8"))
    assert cells(table) == [["A good crêpe"], ["Caf\ufffd"]]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "It isn’t worth £5"),
        ("mac-roman", "The café wasn’t open"),
        ("cp1251", "Доставка была очень быстрой, спасибо"),
        ("cp932", "配達がとても早くて助かりました"),
        ("gbk", "送货很快，质量也非常好"),
        ("cp949", "배송이 정말 빠르고 좋았어요"),
        ("big5", "送貨很快，品質也非常好"),
        ("utf-16-le", "Quick, and cheap"),
    ],
)
def test_what_spreadsheets_write_in_each_country(encoding, text):
    assert cells(read_table(saved([HEADER, [text, "pos"]], ",", encoding), "a.csv")) == [
        [text, "pos"]
    ]


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("order", [1, -1])
def test_two_lone_quotes_that_make_valid_csv_swallow_no_rows(mark, order):
    rows = [['"Fine tea', "pos"], ["Cold toast", "neg"], ['A gap of 2"', "neg"], ["Meh", "neg"]]
    rows = [row[::order] for row in rows]
    content = "\n".join(mark.join(row) for row in [HEADER[::order], *rows])
    assert cells(read_table(content.encode(), "a.csv")) == rows


def test_overflow_into_unnamed_columns_is_flagged_and_kept():
    table = read_table(b"label,text,,\npos,Fine,,\nneg,Slow,,\nneg,Well, no, never\n", "a.csv")
    assert cells(table)[2] == ["neg", "Well, no, never"]
    assert [bool(problem) for problem in table.problems] == [False, False, True]


def test_overflow_in_most_rows_is_still_no_column():
    table = read_table(b"label,text,\npos,Fine,\nneg,Slow, sadly\nneg,Well, no\n", "a.csv")
    assert table.cells["text"].tolist() == ["Fine", "Slow, sadly", "Well, no"]


def test_few_labels_and_no_header_is_no_overflow():
    assert not read_table(b"Fine\t\nSlow\t\nOdd\tneg\n", "a.tsv").problems.any()


def test_a_remark_in_an_unnamed_column_is_no_overflow():
    table = read_table(b"text,label,\nFine,pos,\nSlow,neg,\nOdd,neg,check this\n", "a.csv")
    assert cells(table)[2] == ["Odd", "neg", "check this"]
    assert not table.problems.any()


@pytest.mark.parametrize(
    ("foot", "skipped"),
    [
        ([["Mean", "3.3"], ["TOTAL:", "10"]], "last row 'TOTAL:' skipped; last row 'Mean' skipped"),
        ([["Average", "3"]], ""),
        ([["Total rubbish", "1"]], ""),
    ],
)
def test_totals_are_skipped_and_named(foot, skipped):
    rows = [["Fine", "5"], ["Slow", "2"], ["So so", "3"]]
    table = read_table(saved([["review", "stars"], *rows, *foot]), "a.csv")
    assert cells(table) == (rows if skipped else rows + foot)
    assert skipped in notes(table)


@pytest.mark.parametrize(
    ("second", "kept"),
    [
        (["Start date", "Your rating?", "Say why."], False),
        (["2024-05-09", "unsure", "Why not?"], True),
        (["", "", "Why not?"], True),
    ],
)
def test_a_second_row_of_headings(second, kept):
    rows = [[f"2024-05-0{day}", str(day % 2), f"It was answer {day}"] for day in range(1, 7)]
    table = read_table(saved([["Began", "Q1", "Q2"], second, *rows]), "a.csv")
    assert cells(table) == [second] * kept + rows


def by_pandas(rows, delimiter):
    return pd.DataFrame(rows[1:], columns=rows[0]).to_csv(sep=delimiter, index=False).encode()


# A leading apostrophe may be our guard against formulas, which has a test of its own.
PARTS = st.sampled_from([*" ,;|\t\n\"'\\é好0-", "NA", "text", "1.0"])
CELLS = st.lists(PARTS, max_size=6).map(lambda parts: "".join(parts).lstrip("'"))
GRIDS = st.integers(1, 4).flatmap(
    lambda width: st.lists(
        st.lists(CELLS, min_size=width, max_size=width).filter(lambda row: "".join(row).strip()),
        min_size=2,
        max_size=6,
        unique_by=tuple,  # A repeat of the header is dropped, and so is an empty row.
    ).filter(
        lambda rows: all(map(str.strip, rows[0]))
    )  # What stands under no name may be overflow.
)


@pytest.mark.parametrize("write", [saved, by_pandas])
@settings(max_examples=40, deadline=None, derandomize=True)
@given(GRIDS, st.sampled_from(["comma", "semicolon", "tab", "bar"]))
def test_any_table_comes_back_cell_for_cell(write, rows, delimiter):
    reading = ReadOptions(delimiter=delimiter, quotes=True, header_row=1)
    table = read_table(write(rows, DELIMITERS[delimiter]), "a.csv", reading)
    assert table.source == rows
    assert not table.problems.any()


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
    own = Rows.of(table)
    assert len(table.cells) == count
    assert set(own.labels) == {"0", "1"}
    assert own.texts.str.len().min() > 1
