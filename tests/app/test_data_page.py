import re
import shutil
from itertools import product

import pandas as pd
import pytest
import streamlit as st

import tfvis
from tfvis.folders import DEFAULT_MODEL, shipped
from tfvis.model import load
from tfvis.serving import Serving
from tfvis.text.markdown import literal


@pytest.fixture
def serving(monkeypatch):
    def use(**settings):
        for name, value in Serving(**settings).to_environment().items():
            monkeypatch.setenv(name, value)

    return use


def upload(app, path):
    return app.file_uploader[0].set_value((path.name, path.read_bytes(), "text/csv")).run()


def test_the_samples_accuracy_is_the_models(open_link, root):
    sample = pd.read_csv(root / "app/views/data/sample.csv")
    labels = tfvis.load("sst2-tf-dcnn").predict(sample["review"])["label"]
    accuracy = (labels.str[:3] == sample["sentiment"].str.lower()).mean()
    app = open_link("data?model=sst2-tf-dcnn").press("Try a sample")
    assert app.tables()[0]["label"].tolist() == labels.tolist()
    assert f"Right on {accuracy:.1%}" in app.pills("section").set_value("accuracy").run().words()


ODD_FILES = {
    "no words": ["text,label", "...,a", "!!,b", ",a", "?,b"],
    "no labels": ["text", "A good film", "not at all bad", "word " * 12_000],
    "our own column names": ["#,text,label,pattern,effect"]
    + [f"{n},not very {('good', 'bad')[n % 2]} {n},{('Neg', 'Pos')[n % 2]},x,y" for n in range(20)],
}


@pytest.mark.parametrize(
    ("model", "file"), [("sst2-dcnn", "our own column names"), *product([DEFAULT_MODEL], ODD_FILES)]
)
def test_every_section_and_download_works_and_names_no_flag(
    open_link, serving, monkeypatch, tmp_path, model, file
):
    serving(allow_training=True)
    contents, sections = [], set()
    monkeypatch.setattr(st, "download_button", lambda _, make, *a, **k: contents.append(make()))
    (tmp_path / "odd.csv").write_text("\n".join(ODD_FILES[file]))
    app = upload(open_link("data", model=model), tmp_path / "odd.csv")
    for step in app.segmented_control("loop").options:
        app.segmented_control("loop").set_value(step).run()
        for title in app.pills("section").options if app.pills else [None]:
            if title:
                app.pills("section").set_value(title).run()
            assert not app.warning
            assert not re.search(r"\s--\w", app.words())
            sections.add(app.query_params.get("section"))
    assert len(sections) == 9
    assert all(contents) and contents[-1].startswith(b"<!doctype html>")


def test_the_released_offsets_link_compares_the_model_with_its_twin(open_link, root):
    texts = pd.read_csv(root / "app/views/data/sample.csv")["review"]
    ours, twins = (load(name).predict(texts)["label"] for name in ("sst2-tf-mccnn", "sst2-mccnn"))
    app = open_link("data?model=sst2-tf-mccnn&sample=on&section=offsets")
    assert app.tables()[0]["text"].tolist() == texts[ours != twins].tolist()
    assert app.query_params["section"] == "offsets"


def test_a_link_to_a_filter_waits_for_a_file_and_its_rows_open_that_filter(open_link):
    app = open_link("data?model=sst2-tf-dcnn&section=filters&layer=conv2&filter=5")
    assert "conv2, filter 5" in app.words()
    opened = app.press("Try a sample").press("Open").query_params
    assert (opened["layer"], opened["filter"]) == ("conv2", "5")


def test_an_upload_stays_in_its_tab_and_another_task_offers_training(open_link, serving, tickets):
    serving(allow_training=True)
    app = upload(open_link("data"), tickets)
    assert "150 texts scored" in app.words()
    assert "150 texts" not in open_link("data").words()
    assert app.press("Train on this file").query_params["section"] == "train"


def test_next_steps_through_the_rows_with_each_ones_reasons(open_link):
    app = (
        open_link("data?model=sst2-tf-dcnn&sample=on").press("Next").press("Next").press("Previous")
    )
    trace = tfvis.load("sst2-tf-dcnn").trace(app.tables()[0]["text"][1])
    assert "Row 2" in app.words()
    assert f"<bdi>{trace.reasons()['pattern'][0]}</bdi>" in app.words()


def test_a_row_under_a_pattern_opens_the_filter_that_read_it(open_link):
    model = load(shipped()["sst2-tf-dcnn"])
    app = open_link("data?model=sst2-tf-dcnn&sample=on&section=patterns")
    pattern, texts = re.search("have the reason “(.*)”", app.words())[1], app.tables()[1]["text"]

    def reader(text):
        trace = model.trace(text)
        reason = next(r for r in trace.ledger if trace.typed.spell(r.tokens).lower() == pattern)
        firing = max(reason.firings, key=lambda firing: abs(firing.effect))
        return firing.layer, firing.filter

    row = next(row for row, text in enumerate(texts) if reader(text) != reader(texts[0]))
    for _ in range(row):
        app.press("Next")
    opened = app.press("Open").query_params
    assert opened["text"] == texts[row]
    assert (opened.get("layer", "conv1"), int(opened["filter"])) == reader(texts[row])


@pytest.fixture
def downloads(open_link, monkeypatch):
    """The tables that the pages have offered, by name."""
    files = {}

    def keep(label, name, table):
        files[name] = table() if callable(table) else table

    monkeypatch.setattr("ui.figure.table_download", keep)
    return files


def test_every_download_can_be_joined_to_the_predictions(open_link, downloads):
    for section in ("predictions", "accuracy", "patterns", "captures", "filters", "compare"):
        open_link("data?sample=on&filter=1", model="sentiment-tf-mccnn", section=section)
    for name in ("mistakes", "patterns", "captures", "conv1-filter-1", "disagreements"):
        table = downloads[name]
        assert len(table.merge(downloads["predictions"], on=["#", "id", "text"])) == len(table)
    assert "sentiment" in downloads["patterns"] and len(downloads["captures"])


def test_a_download_follows_the_search(open_link, downloads):
    app = open_link("data?sample=on")
    app = (
        next(box for box in app.text_input if box.label == "Text contains").set_value("plot").run()
    )
    assert downloads["matching-predictions"]["text"].tolist() == app.tables()[0]["text"].tolist()


def test_corrections_count_can_be_undone_and_outlast_pages_models_and_closing(open_link, tmp_path):
    rows = [
        f"{('a dull', 'a great')[n % 2]} film no {n},{('Neg', 'Pos')[n % 2]}" for n in range(40)
    ]
    rows[3] = rows[3].replace("Pos", "Neg")
    (tmp_path / "mine.csv").write_text("\n".join(["text,label", *rows]))
    app = upload(open_link("data?section=labels"), tmp_path / "mine.csv")
    assert "0 corrected, 1 kept" in app.press("Keep Neg").words()
    assert "1 corrected, 0 kept" in app.press("Undo").press("Switch to Pos").words()
    app.switch_page("views/evidence/evidence.py").run().switch_page("views/data/data.py").run()
    app.selectbox("model").set_value("sst2-tf-mccnn").run()
    assert app.tables()[0]["decision"].tolist() == ["now Pos"]
    app.segmented_control("loop").set_value("1 Look").run()
    assert app.tables()[0]["true_label"][3] == "Pos"
    assert "not downloaded" in app.press(literal("Close mine.csv")).warning[0].value
    assert not app.press("Discard them").warning


def test_a_search_does_not_carry_over_to_the_next_file(open_link, tickets):
    def search(app):
        return next(box for box in app.text_input if box.label == "Text contains")

    app = search(open_link("data?sample=on")).set_value("plot").run()
    assert app.tables()[0]["text"].str.contains("plot").all()
    assert search(upload(app.press(literal("Close sample.csv")), tickets)).value == ""


def test_a_bad_file_gets_a_message(open_link, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    app = upload(open_link("data"), tmp_path / "broken.xlsx")
    assert "damaged" in app.warning[0].value


def test_a_classroom_has_no_uploads_training_or_unnamed_models(
    open_link, serving, tmp_path, monkeypatch
):
    for name in ("private/secret", "named/shown"):
        shutil.copytree(shipped()["sst2-tf-mccnn"], tmp_path / name)
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path / "private"))
    assert "secret · added here" in open_link().selectbox("model").options
    serving(models=(tmp_path / "named",), classroom=True)
    app = open_link("data")
    assert len(app.selectbox("model").options) == len(shipped()) + 1
    assert "shown · added here" in app.selectbox("model").options
    assert not app.file_uploader
    assert not app.press("Try a sample").segmented_control("loop").set_value("2 Fix").run().pills


@pytest.mark.parametrize(("host", "allowed"), [("127.0.0.1", True), ("0.0.0.0", False)])
def test_training_is_for_loopback(host, allowed):
    assert Serving().can_train(host) == allowed
    assert Serving(allow_training=True).can_train(host)


def test_a_damaged_model_is_reported_and_the_others_load(open_link, serving, tmp_path):
    for name in ("sound", "torn"):
        shutil.copytree(shipped()["sst2-tf-mccnn"], tmp_path / name)
    (tmp_path / "torn/model.safetensors").write_bytes(b"half")
    serving(models=(tmp_path,))
    app = open_link(model="sound")
    assert app.charts()
    assert "torn" not in " ".join(app.selectbox("model").options)
    assert "checksum" in app.warning[0].value
