import re
import shutil

import pandas as pd
import pytest

import tfvis
from tfvis.model import load
from tfvis.networks.checkpoint.shelf import shipped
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
    assert f"Right on {accuracy:.1%}" in open_link("data?sample=on&section=accuracy").words()


@pytest.mark.parametrize(("section", "tables"), [("patterns", 3), ("offsets", 1)])
def test_the_other_sections_have_rows(open_link, section, tables):
    frames = open_link("data?sample=on", section=section).tables()
    assert [len(frame) > 0 for frame in frames] == [True] * tables


def test_an_upload_stays_in_its_tab_and_another_task_offers_training(open_link, serving, tickets):
    serving(allow_training=True)
    app = upload(open_link("data?section=accuracy"), tickets)
    assert "150 texts scored" in app.words()
    assert "150 texts" not in open_link("data").words()
    assert app.press("Train on this file").query_params["section"] == "train"


def test_next_steps_through_the_rows_with_each_ones_reasons(open_link):
    app = open_link("data?sample=on").press("Next").press("Next").press("Previous")
    trace = tfvis.load("sst2-tf-dcnn").trace(app.tables()[0]["text"][1])
    assert "Row 2" in app.words()
    assert f"<bdi>{trace.reasons()['pattern'][0]}</bdi>" in app.words()


def test_a_row_under_a_pattern_opens_the_filter_that_read_it(open_link):
    model = load(shipped()["sst2-tf-dcnn"])
    app = open_link("data?sample=on&section=patterns")
    pattern, texts = re.search("have the reason “(.*)”", app.words())[1], app.tables()[2]["text"]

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


def test_every_download_can_be_joined_to_the_predictions(open_link, monkeypatch):
    files = {}
    monkeypatch.setattr(
        "ui.figure.table_download", lambda _, name, table: files.update({name: table()})
    )
    for section in ("predictions", "patterns", "offsets"):
        open_link("data?sample=on", section=section)
    predictions = files.pop("predictions")
    assert list(files) == ["patterns", "offsets"]
    for table in files.values():
        assert len(table.merge(predictions, on=["#", "id", "text"])) == len(table) >= 40


def test_a_search_does_not_carry_over_to_the_next_file(open_link, tickets):
    def search(app):
        return next(box for box in app.text_input if box.label == "Text contains")

    app = search(open_link("data?sample=on")).set_value("plot").run()
    assert app.tables()[0]["text"].str.contains("plot").all()
    assert search(upload(app.press(literal("Close sample.csv")), tickets)).value == ""


def test_a_bad_file_gets_a_message(open_link, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    app = upload(open_link("data"), tmp_path / "broken.xlsx")
    assert "damaged workbook" in app.warning[0].value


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
    assert "Train" not in app.press("Try a sample").segmented_control("section").options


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
