"""tfvis predict and evaluate"""

import io
import subprocess
import sys
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

import tfvis
from tfvis.cli.main import tfvis as commands
from tfvis.errors import TfvisError


@pytest.fixture
def run(tmp_path):
    def command(name, content, *flags):
        if content:
            (tmp_path / "mine").with_suffix(".csv").write_text(content)
        file = next(tmp_path.glob("mine.*"))
        arguments = [name, "sst2-mccnn", str(file), *map(str, flags)]
        return CliRunner().invoke(commands, arguments, catch_exceptions=False)

    return command


def read_back(path):
    sheet = openpyxl.load_workbook(path).active
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    return [list(row) for row in sheet.values]


def test_one_line_says_how_the_file_was_read(run):
    (line,) = run("predict", "My reviews\ntext;label\ngood;pos\nbad;neg\n").stderr.splitlines()
    for fact in ("2 row(s)", "utf-8 [--encoding]", "header in row 2", "labels in 'label'"):
        assert fact in line


def test_explain_adds_the_reasons_that_python_gives(run):
    content = "id,text\n1,It is not funny\n2,\n3,too,wide\n4,Great fun\n"
    table = pd.read_csv(io.StringIO(run("predict", content, "--explain").stdout))
    expected = tfvis.load("sst2-mccnn").explain(["It is not funny", "Great fun"])
    assert list(table) == [*expected.drop(columns=["note", "read_as"]), "problem", "id"]
    assert table["reason_1"].fillna("").tolist()[1:3] == ["", ""]
    assert table["reason_1"].dropna().tolist() == expected["reason_1"].tolist()
    assert table["effect_1"].dropna().tolist() == pytest.approx([*expected["effect_1"]], abs=1e-4)


def test_an_unrelated_column_of_0_and_1_is_not_sentiment(run):
    rows = "a wonderful film,0\na dull film,1\n"
    with pytest.raises(TfvisError, match=r"'verified purchase'.*--map"):
        run("evaluate", "text,verified purchase\n" + rows)
    assert "Accuracy: 0.0% on 2" in run("evaluate", rows).stdout


@pytest.mark.parametrize(
    ("flags", "report"),
    [
        ([], "-1 as negative, 1 as positive"),
        (["--map", "-1="], "0 as negative, 1 as positive"),
        (["--map", "..0=negative", "--map", "1..=positive"], "on 3 texts"),
    ],
)
def test_minus_one_is_a_label_like_any_other(run, flags, report):
    assert report in run("evaluate", "text,label\nawful,-1\nso so,0\nwonderful,1\n", *flags).stdout


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("x.csv", pd.read_csv),
        ("x.TSV", pd.read_table),
        ("x.json", pd.read_json),
        ("x.jsonl", lambda path: pd.read_json(path, lines=True)),
        ("x.parquet", pd.read_parquet),
    ],
)
def test_out_writes_the_format_that_its_name_says(run, tmp_path, name, read):
    run("predict", "text\na wonderful café…\nтак себе фильм\n", "--out", tmp_path / name)
    table = read(tmp_path / name)
    assert table["text"].tolist() == ["a wonderful café…", "так себе фильм"]
    assert table["note"].fillna("").map(bool).tolist() == [False, True]
    assert (tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbf") == ("sv" in name.lower())


@pytest.mark.parametrize(
    ("name", "cause"), [("old.csv", "exists"), ("no/x.csv", "no folder"), ("x.pdf", "a format")]
)
def test_out_is_checked_before_the_file_is_read(run, tmp_path, name, cause):
    (tmp_path / "old.csv").write_text("old")
    with pytest.raises(TfvisError, match=cause):
        run("predict", "\n", "--out", tmp_path / name)
    assert (tmp_path / "old.csv").read_text() == "old"
    run("predict", "text\ngood\n", "--out", tmp_path / "old.csv", "--overwrite")
    assert "positive" in (tmp_path / "old.csv").read_text("utf-8")


def test_a_csv_file_comes_back_whole_as_xlsx(run, tmp_path):
    rows = [
        ["Text", "Label", "phone", "phone", "TFVIS_label"],
        [" =great fun ", "Pos.", "+44 20", "007", "<r><t>a</t></r>"],
        ["dull", "N/A", "=1+1", "1.0", "{=A1}"],
    ]
    run("predict", "\n".join(map(",".join, rows)), "--out", tmp_path / "out.xlsx")
    back = read_back(tmp_path / "out.xlsx")
    assert [row[:5] for row in back] == rows
    assert [row[5] for row in back] == ["tfvis_new_label", "positive", "negative"]


def test_a_workbook_comes_back_with_its_types(run, tmp_path):
    day, formats = datetime(2024, 5, 2, 9), ["dd/mm/yyyy hh:mm", "h:mm", "0%", '"$"0.00']
    rows = [
        ["day", "time", "share", "price", "paid", "text"],
        [day, day.time(), 0.15, 2.5, True, "great fun"],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, shown in zip(book.active[2], formats, strict=False):
        cell.number_format = shown
    book.save(tmp_path / "mine.xlsx")
    run("predict", None, "--out", tmp_path / "out.xlsx")
    assert [row[:6] for row in read_back(tmp_path / "out.xlsx")] == rows
    back = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.number_format for cell in back[:4]] == formats
    with pytest.raises(TfvisError, match="would replace"):
        run("predict", None, "--out", tmp_path / "mine.xlsx", "--overwrite")


def test_a_file_past_a_limit_is_refused_before_torch_is_imported(tmp_path):
    (tmp_path / "wide.csv").write_text("a," * 2000)
    command = [sys.executable, "-X", "importtime", "-m", "tfvis", "predict", "any", "wide.csv"]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "more than 1,000 columns" in errors
    assert " torch\n" not in errors


def test_a_corrected_spelling_is_shown_beside_the_answer_that_rests_on_it(run):
    content = "id,text,label\n1,a terirble film,pos\n2,a fine film,pos\n3,a dull film,neg\n"
    for flags in ([], ["--explain"]):
        table = pd.read_csv(
            io.StringIO(run("predict", content, *flags).stdout), keep_default_na=False
        )
        assert table.iloc[:, -1].tolist() == ["terirble → terrible", "", ""]
    assert "a terirble film [terirble → terrible]" in run("evaluate", content).stdout


def test_a_terminal_is_shown_its_codes_as_text(run, capsys, monkeypatch, tmp_path):
    text = "wonderful lovely \x1b]0;TITLE\x07 food"
    content = f"text,label\n{text},neg\nawful food,neg\ngreat food,pos\n"
    assert r"\x1b]0;TITLE\x07" in run("evaluate", content).stdout
    assert text in run("predict", content).stdout  # A pipe gets the text as it is.
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    commands.main(["predict", "sst2-mccnn", str(tmp_path / "mine.csv")], standalone_mode=False)
    assert "\nwonderful lovely \\x1b]0;TITLE\\x07 food," in capsys.readouterr().out
