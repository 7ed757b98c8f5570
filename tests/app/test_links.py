"""The address and the model menu, whatever the page."""

import random
import shutil
from dataclasses import replace

import pytest

import tfvis
from tfvis.folders import DEFAULT_MODEL, shipped
from tfvis.serving import Serving

OLD_LINKS = [
    "?model=sst2-tf-dcnn&text=Not+so+good&layer=conv2&filter=3&position=1&rank=effect",
    "?text=Not+so+good&filter=3&dynamic=off&static=off&mute=on",
    "?model=sst2-tf-mccnn&text=Not+so+good&pin=Good&pin=Not+good&same=on&filter=3",
    "?model=sst2-tf-dcnn&text=Not+so+good&filter=3&details=on&class=positive&versus=sst2-mccnn",
]


@pytest.fixture
def serving(monkeypatch):
    def serve_with(**settings):
        for name, value in Serving(**settings).to_environment().items():
            monkeypatch.setenv(name, value)

    return serve_with


@pytest.mark.parametrize("address", OLD_LINKS)
def test_a_link_with_settings_that_have_gone_opens_its_text_and_filter(open_link, address):
    app = open_link(address)
    assert app.text_input("text").value == "Not so good"
    assert "**Filter 3 " in app.words()


@pytest.mark.parametrize(
    "query",
    [
        *("model=/etc", "model=../checkpoints", "layer=conv9", "filter=9999", "position=x"),
        *("mute=2", "mute=conv1-9999", "words=1", "words=2,2", "words=-1,3", "words=0,99"),
        *("reason=9", "rank=best", "apart=maybe"),
    ],
)
def test_a_bad_link_opens_the_usual_view_and_says_what_it_ignored(open_link, query):
    app = open_link(f"?{query}")
    assert f"s {query.split('=')[0]}" in app.warning[0].value
    assert app.selectbox("model").value == DEFAULT_MODEL
    assert app.charts()


def test_the_next_change_drops_what_was_ignored(open_link):
    app = open_link("?layer=conv9").segmented_control("rank").set_value("activation").run()
    assert app.query_params == {"rank": "activation"}
    assert not app.warning


def test_a_text_too_long_for_a_link_is_drawn_and_said_to_be_so(open_link):
    chance = random.Random(0)
    text = " ".join(f"w{chance.randrange(500):05}" for _ in range(1_400))
    app = open_link().text_input("text").set_value(text).run()
    assert "too long for a link" in app.text_input("text").label
    assert app.charts()


def test_the_menu_lists_a_plain_twin_only_while_a_link_names_it(open_link):
    menu = open_link().selectbox("model")
    assert menu.options[0] == DEFAULT_MODEL
    assert set(menu.options) == {name for name in shipped() if "-tf-" in name}
    app = open_link(model="sst2-mccnn")
    assert app.selectbox("model").value == "sst2-mccnn"
    assert "no tap moves" in app.words()


def test_a_classroom_lists_only_the_models_that_were_named(
    open_link, serving, random_model, tmp_path, monkeypatch
):
    for name in ("private/secret", "named/shown"):
        random_model().save(tmp_path / name)
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path / "private"))
    assert "secret" in open_link().selectbox("model").options
    serving(models=(tmp_path / "named",), classroom=True)
    options = open_link(model="secret").selectbox("model").options
    assert ("shown" in options, "secret" in options) == (True, False)


def test_a_damaged_model_is_reported_and_the_others_load(open_link, serving, tmp_path):
    for name in ("sound", "torn"):
        shutil.copytree(shipped()["sst2-tf-mccnn"], tmp_path / name)
    (tmp_path / "torn/model.safetensors").write_bytes(b"half")
    serving(models=(tmp_path,))
    app = open_link(model="sound")
    assert app.charts()
    assert "torn" not in app.selectbox("model").options
    assert "checksum" in app.warning[0].value


def test_the_card_quotes_no_ignored_phrase(open_link, serving, tmp_path):
    model = tfvis.load("sst2-tf-mccnn")
    replace(model, tokenizer=model.tokenizer.ignoring(["Sent by Maria Lopez"])).save(
        tmp_path / "mine"
    )
    serving(models=(tmp_path,))
    app = open_link(model="mine")
    app.session_state["card"] = True
    assert "#### mine" in app.run().words()
    assert "maria" not in app.words().lower()
