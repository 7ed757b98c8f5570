"""What the address holds, whatever the page."""

import random
from urllib.parse import urlencode

import streamlit as st

from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL, shipped


def words(count):
    chance = random.Random(0)
    return " ".join(f"w{chance.randrange(500):05}" for _ in range(count))


def test_a_link_names_its_model_even_if_it_is_the_default(open_link):
    assert open_link("data").query_params == {"model": DEFAULT_MODEL}
    assert open_link("data?sample=on").query_params == {"model": DEFAULT_MODEL, "sample": "on"}


def test_the_picker_says_what_each_model_is_for_and_lists_twins_last(open_link):
    options = open_link("data").selectbox("model").options
    twins = [option.split()[-1] for option in options if option.startswith("Plain twin")]
    assert twins == [name for name in shipped() if "-tf-" not in name]
    assert all(" · " in option for option in options[: -len(twins)])
    assert options[0].startswith(f"{DEFAULT_MODEL} · ")
    assert "added here" not in " ".join(options)


def test_a_long_text_survives_a_reload_unless_its_link_is_cut_short(open_link):
    text = words(1_400)
    address = dict(open_link(text=text).query_params)
    assert len(urlencode(address)) <= 8_000
    assert open_link(**address).text_input("text").value == text
    cut = open_link(**address | {"packed": address["packed"][:400]})
    assert "cut short" in cut.warning[0].value


def test_a_text_too_long_for_any_link_is_said_to_be_so_at_the_top(open_link):
    app = open_link(text=random.Random(0).randbytes(9_000).hex())
    assert set(app.query_params) == {"model"}
    kinds = [element.type for element in app.main]
    assert kinds.index("warning") < kinds.index("text_input")
    assert "too long for a link" in app.warning[0].value


def test_emptying_the_box_keeps_the_pins(open_link):
    app = open_link(text="Good", pin="Not good")
    assert app.text_input("text").set_value("").run().query_params["pin"] == "Not good"


def test_a_change_restores_the_settings_that_it_outdates(open_link):
    app = open_link(text="Not good", filter="3")
    app.selectbox("model").set_value("sst2-tf-mccnn").run()
    assert app.query_params == {"model": "sst2-tf-mccnn", "text": "Not good"}


def test_the_text_survives_a_page_that_was_left_before_it_was_drawn(open_link, monkeypatch):
    app = open_link(text="Not bad at all")
    with monkeypatch.context() as cut_short:
        cut_short.setattr("ui.link.finish", lambda whole: st.stop())
        app.switch_page("views/tour/tour.py").run()
    box = app.switch_page("views/sentence/sentence.py").run().text_input("text").proto
    # The browser's box is new, so it stays blank unless it is sent the text.
    assert (box.set_value, box.value) == (True, "Not bad at all")
