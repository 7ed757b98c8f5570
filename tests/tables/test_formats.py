"""What annotation tools, pyarrow and other spreadsheets write."""

import io
import json
import zipfile
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow.parquet
import pytest
import xlsxwriter

from tfvis.errors import TfvisError
from tfvis.tables import MEDIA_TYPES, Rows, read_table, table_bytes

ROWS = [
    ("The tea was hot and the café was warm", "good"),
    ("Nobody came to our table for an hour", "bad"),
    ("We would gladly go there again", "good"),
]
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])


def read(content, name):
    return Rows.of(read_table(content, name))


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
    "spacy with one key": lambda text, label: {"text": text, "cats": {label: 1.0}},
    "argilla": lambda text, label: {
        "text": text,
        "label.responses": [label, "other"],
        "label.responses.status": ["submitted", "discarded"],
        "label.suggestion.score": len(text) / 100,
    },
    "app store": lambda text, label: {
        "title": {"label": "My view"},
        "content": {"label": text, "attributes": {"type": "text"}},
        "im:rating": {"label": label},
    },
    "label studio": label_studio,
    "prodigy": prodigy,
    "replies": lambda text, label: {"text": text, "rating": label, "to": {"text": text[::-1]}},
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_nested_exports(tool):
    records = [EXPORTS[tool](*row) for row in ROWS]
    assert pairs(read(json.dumps(records, indent=1).encode(), "a.json")) == ROWS
    assert pairs(read("\n".join(map(json.dumps, records)).encode(), "a.jsonl")) == ROWS


def test_what_parquet_nests():
    records = [label_studio(*row) for row in ROWS]
    assert pairs(read(pd.DataFrame(records).to_parquet(), "a.parquet")) == ROWS


def test_spacys_pairs_of_a_text_and_its_classes():
    content = json.dumps([(text, cats(label)) for text, label in ROWS]).encode()
    assert pairs(read(content, "a.json")) == ROWS


def test_a_rejected_label_stays_out_though_another_row_has_no_answer():
    records = [prodigy(*row) for row in ROWS]
    records[0]["answer"] = "reject"
    del records[2]["answer"]
    table = read_table("\n".join(map(json.dumps, records)).encode(), "a.jsonl")
    assert Rows.of(table).labels.tolist() == ["", "bad", "good"]


def test_an_empty_list_is_no_label_and_a_longer_one_is_several():
    def labelled(*lists):
        records = [{"text": row[0], "label": each} for row, each in zip(ROWS, lists, strict=True)]
        return read(json.dumps(records).encode(), "a.json")

    assert labelled(["a"], ["b"], []).labels.tolist() == ["a", "b", ""]
    with pytest.raises(TfvisError, match="several labels"):
        labelled(["a"], ["b"], ["c", "d"]).required_labels()
    assert read(b"__label__a __label__b so so\n__label__a it was fine\n", "a.txt").labels is None


def test_a_rejected_label_is_none():
    content = FRAME.assign(answer=["accept", "reject", "ignore"])
    own = read(table_bytes(content, "jsonl"), "a.jsonl")
    assert own.labels.tolist() == ["good", "", ""]
    assert "2 row(s) have no label" in own.summary()
    assert Rows.of(own.table, label="answer").labels.tolist() == ["accept", "reject", ""]


def test_label_studio_counts_what_its_annotators_agree_on():
    def annotation(cancelled=False, **answers):
        results = [{"from_name": q, "value": {"choices": [answers[q]]}} for q in answers]
        return {"was_cancelled": cancelled, "result": results}

    annotations = [
        [annotation(mood="good", topic="tea"), annotation(True, mood="bad")],
        [annotation(mood="good", topic="staff"), annotation(mood="bad", topic="staff")],
        [annotation(True, mood="good")],
    ]
    tasks = [
        {"data": {"text": row[0]}, "annotations": each}
        for row, each in zip(ROWS, annotations, strict=True)
    ]
    table = read_table(json.dumps(tasks).encode(), "a.json")
    assert Rows.of(table).labels is None
    assert Rows.of(table, label="mood").labels.tolist() == ["good", "", ""]
    assert Rows.of(table, label="topic").labels.tolist() == ["tea", "staff", ""]


def parquet(columns, metadata=None):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata=metadata), content)
    return read(content.getvalue(), "a.parquet")


def test_hugging_faces_class_names():
    features = {"text": {"dtype": "string"}, "label": {"names": ["good", "bad"]}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    rows = parquet({"text": FRAME["text"].tolist(), "label": [0, 1, -1]}, metadata)
    assert rows.labels.tolist() == ["good", "bad", ""]
    assert rows.meanings(["-1=", "0=positive"]) == {"good": "positive"}


def test_parquets_values_come_back_as_they_came():
    rows = parquet(
        {
            "text": ["Fine tea"],
            "rating": pyarrow.array([1.1], "float32"),
            "sent": pyarrow.array([pd.Timestamp("2023-11-14 22:13:20")], pyarrow.timestamp("ns")),
            "due": pyarrow.array([3_000_000], "date32"),
            "order": [Decimal(12345678901234567890)],
            "user": pyarrow.array([12345678901234567891], "uint64"),
        }
    )
    assert rows.labels.tolist() == ["1.1"]
    _, back = openpyxl.load_workbook(io.BytesIO(rows.table.to_bytes("xlsx"))).active.values
    assert back[1:4] == (1.1, datetime(2023, 11, 14, 22, 13, 20), "10183-09-21")
    assert back[4:] == ("12345678901234567890", "12345678901234567891")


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
