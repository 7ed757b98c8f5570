from types import SimpleNamespace

import pytest

from tfvis.checkpoint import read_manifest
from tfvis.folders import DEFAULT_MODEL, shipped
from tfvis.library import Library
from tfvis.serving import Serving


def serve(monkeypatch, **settings):
    for name, value in Serving(**settings).to_environment().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def folders(open_link, monkeypatch):
    """The server holds a finished run, which made these."""
    from views.data.fix.progress import SLOT

    notes = ["“secret” starts as “positive”."]
    made = [shipped()[name] for name in ("sst2-tf-mccnn", "sst2-mccnn")]
    monkeypatch.setattr(SLOT, "run", SimpleNamespace(running=False, folders=made, notes=notes))
    return made


def test_any_tab_sees_the_result_with_its_twins_and_can_use_it(open_link, folders, monkeypatch):
    serve(monkeypatch, allow_training=True)
    app = open_link("data")
    model, twin = (read_manifest(folder).metrics["test_accuracy"] for folder in folders)
    assert f"is ready: {model}%" in app.words()
    assert f"gets {twin}%" in app.words()
    assert "secret" not in app.words()
    assert app.press("Use this model").selectbox("model").value == "sst2-tf-mccnn"
    assert "is ready" not in open_link("data").words()


def test_a_model_that_loses_to_the_majority_is_not_ready(open_link, folders, monkeypatch):
    serve(monkeypatch, allow_training=True)
    monkeypatch.setitem(Library([]).open(folders[0].name).metrics, "test_majority", 99.0)
    app = open_link("data")
    assert "no better than" in app.warning[0].value
    assert "is ready" not in app.words()


def test_a_tab_that_may_not_train_sees_no_run(open_link, folders, monkeypatch):
    serve(monkeypatch, classroom=True)
    assert "is ready" not in open_link("data").words()


def test_a_sentiment_file_starts_from_the_default_model(open_link, monkeypatch):
    serve(monkeypatch, allow_training=True)
    boxes = open_link("data?sample=on&section=train").selectbox
    assert [box.value for box in boxes if box.label == "Start from"] == [DEFAULT_MODEL]
