"""What annotation tools, pyarrow and other spreadsheets write."""

import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from tfvis.errors import TfvisError
from tfvis.tables import MEDIA_TYPES, OwnTexts, find_columns, read_table, table_bytes

ROWS = [
    ("The tea was hot and the café was warm", "good"),
    ("Nobody came to our table for an hour", "bad"),
    ("We would gladly go there again", "good"),
]
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])


def read(content, name):
    table = read_table(content, name)
    return OwnTexts.of(table, find_columns(table))


def pairs(own):
    return list(zip(own.texts, own.required_labels(), strict=True))


def label_studio(text, label):
    result = {"id": "x1", "type": "choices", "to_name": "text", "value": {"choices": [label]}}
    annotation = {"id": 4, "was_cancelled": False, "result": [result], "lead_time": 2.5}
    return {"id": 1, "annotations": [annotation] * 2, "data": {"text": text}, "drafts": []}


def prodigy(text, label):
    options = [{"id": name, "text": f"It was {name} on the whole"} for name in ("good", "bad")]
    tokens = [{"text": word, "id": n} for n, word in enumerate(text.split())]
    rest = {"accept": [label], "answer": "accept", "meta": {"score": len(text)}}
    return {"text": text, "options": options, "tokens": tokens} | rest


def cats(label):
    return {"cats": {name: float(name == label) for name in ("good", "bad")}}


EXPORTS = {
    "doccano": lambda text, label: {"id": 1, "text": text, "label": [label], "Comments": []},
    "doccano with notes": lambda text, label: {
        "text": text,
        "label": [label],
        "Comments": [f"I was not sure about this one at all, {len(text)} times over"],
    },
    "spacy": lambda text, label: {"text": text} | cats(label),
    "label studio": label_studio,
    "prodigy": prodigy,
    "replies": lambda text, label: {"text": text, "rating": label, "to": {"text": text[::-1]}},
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_nested_exports(tool):
    records = [EXPORTS[tool](*row) for row in ROWS]
    assert pairs(read(json.dumps(records, indent=1).encode(), "a.json")) == ROWS
    assert pairs(read("\n".join(map(json.dumps, records)).encode(), "a.jsonl")) == ROWS
    assert pairs(read(pd.DataFrame(records).to_parquet(), "a.parquet")) == ROWS


def test_spacys_pairs_of_a_text_and_its_classes():
    content = json.dumps([(text, cats(label)) for text, label in ROWS]).encode()
    assert pairs(read(content, "a.json")) == ROWS


def test_a_rejected_label_stays_out_though_another_row_has_no_answer():
    records = [prodigy(*row) for row in ROWS]
    records[0]["answer"] = "reject"
    del records[2]["answer"]
    table = read_table("\n".join(map(json.dumps, records)).encode(), "a.jsonl")
    assert OwnTexts.of(table, find_columns(table)).labels.tolist() == ["", "bad", "good"]


def test_an_empty_list_is_no_label_and_a_longer_one_is_several():
    def labelled(*lists):
        records = [{"text": row[0], "label": each} for row, each in zip(ROWS, lists, strict=True)]
        return read(json.dumps(records).encode(), "a.json")

    assert labelled(["a"], ["b"], []).labels.tolist() == ["a", "b", ""]
    with pytest.raises(TfvisError, match="one label a text"):
        labelled(["a"], ["b"], ["c", "d"]).required_labels()
    assert read(
        b"__label__a __label__b it was only so so\n__label__a it was fine on the whole\n", "a.txt"
    ).refusal


def test_a_rejected_label_is_none():
    content = FRAME.assign(answer=["accept", "reject", "ignore"])
    own = read(table_bytes(content, "jsonl"), "a.jsonl")
    assert own.labels.tolist() == ["good", "", ""]
    assert "2 row(s) left without a label, since 'answer'" in own.summary()
    with pytest.raises(TfvisError, match="choose 'answer' instead"):
        read(table_bytes(content.assign(label="good"), "jsonl"), "a.jsonl").required_labels()


@pytest.mark.parametrize("kind", MEDIA_TYPES)
def test_what_is_written_is_read(kind):
    assert pairs(read(table_bytes(FRAME, kind), f"a.{kind}")) == ROWS


@pytest.mark.parametrize("name", ["reviews.xls", "reviews.ods"])
def test_other_workbooks(name):
    """These hold FRAME, and were written by xlwt and odfpy."""
    assert pairs(read((Path(__file__).parent / "workbooks" / name).read_bytes(), name)) == ROWS


def rewritten(content, old, new):
    source, changed = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    assert any(old in source.read(path) for path in source.namelist())
    with zipfile.ZipFile(changed, "w") as archive:
        for path in source.namelist():
            archive.writestr(path, source.read(path).replace(old, new))
    return changed.getvalue()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'<fill><patternFill patternType="none"/></fill>', b"<fill/>"),
        (b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"),
    ],
    ids=["empty fill", "strict"],
)
def test_xlsx_as_other_programs_write_it(old, new):
    assert pairs(read(rewritten(table_bytes(FRAME, "xlsx"), old, new), "a.xlsx")) == ROWS


def test_escapes_read_as_excel_shows_them():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet().write_column(0, 0, ["text", "logo_x0720_b", "SMILE"])
    content = rewritten(content.getvalue(), b"SMILE", b"_xD83D__xDE42_")
    assert read_table(content, "a.xlsx").cells["text"].tolist() == ["logo_x0720_b", "🙂"]


def test_cells_are_replaced_in_the_rows_and_in_the_table_as_it_came():
    table = read_table(b",text,label\n,Fine ,pos\n,Slow\n", "a.csv").with_cells("label", {1: "neg"})
    assert table.cells["label"].tolist() == ["pos", "neg"]
    assert table.source[1:] == [["", "Fine ", "pos"], ["", "Slow", "neg"]]
