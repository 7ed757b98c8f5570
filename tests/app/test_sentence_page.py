"""The Sentence page against the Python calls that it shows. Clicks are tested in Chromium."""

from html import escape

import pytest

import tfvis
from tfvis.folders import DEFAULT_MODEL, shipped
from tfvis.negation import opening_pair
from tfvis.web import wording

TEXT = "The characters are not, for one moment, boring."


@pytest.fixture(scope="module")
def trace():
    return tfvis.load(DEFAULT_MODEL).trace(TEXT)


def drawn(app):
    """The filter that the line above Figure 5 names."""
    return int(app.words().split("**Filter ")[1].split()[0])


def test_a_newcomer_gets_a_purpose_a_citation_terms_and_examples(open_link):
    app = open_link()
    for words in (
        wording.PURPOSE,
        wording.CITATION,
        *map(wording.TERMS.get, ("tap", "skip capture")),
    ):
        assert words in app.words()
    app.pills("example").set_value(wording.EXAMPLES[1]).run()
    assert app.text_input("text").value == wording.EXAMPLES[1]


def test_it_opens_on_a_capture_and_draws_the_filter_that_does_most_of_it(open_link, trace):
    app, pair = open_link(text=TEXT), opening_pair(trace)
    assert escape(pair.verdict) in app.words()
    assert drawn(app) == pair.filter


def test_two_words_that_do_not_act_together_are_said_not_to(open_link):
    app = open_link(text="the cat sat down on the mat", words="2,6")
    assert "“sat” and “mat” do not act together" in app.words()
    assert "The two words' filter" not in app.segmented_control("rank").options


def test_the_switch_draws_the_most_active_filter_or_the_main_reasons(open_link, trace):
    app = open_link(text=TEXT, filter="0")
    assert drawn(app.segmented_control("rank").set_value("activation").run()) == trace.view().filter
    app.segmented_control("rank").set_value("reason").run()
    assert ("conv1", drawn(app)) in trace.reasons()["filters"][0]


def test_not_good_is_one_click_from_being_pulled_apart(open_link):
    app = open_link(text="not good").toggle("apart").set_value(True).run()
    assert app.query_params == {"text": "not good", "words": "0,1", "apart": "on"}
    assert "reads both words" in app.words()
    assert app.downloads()[:1] == ["apart.svg"]


def test_a_users_own_fillers_are_used_and_too_many_can_be_taken_back(open_link):
    app = open_link(text="not good", apart="on")
    app.text_input("fillers").set_value("so | all that").run()
    assert " of 3 rows" in app.words()
    app.text_input("fillers").set_value("|".join("abcdefghij")).run()
    assert "limit" in app.warning[0].value
    assert " of 6 rows" in app.text_input("fillers").set_value("").run().words()


def test_a_switch_keeps_the_words_and_the_filter(open_link):
    app = open_link(text=TEXT)
    before = drawn(app)
    app.toggle("dynamic").set_value(False).run()
    assert drawn(app) == before
    without = tfvis.load(DEFAULT_MODEL).trace(TEXT, offsets="static")
    assert escape(without.pair(3, 9).verdict) in app.words()


def test_a_filter_that_is_off_stays_off_until_it_is_turned_on(open_link, trace):
    index = trace.view().filter
    app = open_link(text=TEXT, rank="activation")
    app.session_state["filters"] = True
    app.run().toggle("is_off").set_value(True).run()
    assert f"Filter {index} is turned off" in app.words()
    app.segmented_control("rank").set_value("reason").run()
    assert drawn(app) != index
    assert f"filter {index} off" in app.words()
    assert " off" not in app.press(f"Turn filter {index} back on").words()


@pytest.mark.parametrize(
    "change", [("text_input", "text", "Dull"), ("selectbox", "model", "trec-tf-dcnn")]
)
def test_a_new_text_or_model_lets_go_of_the_filter_and_the_words(open_link, change):
    kind, key, value = change
    app = open_link(text=TEXT, filter="8", position="2", words="0,1", static="off")
    getattr(app, kind)(key).set_value(value).run()
    assert set(app.query_params) <= {"text", "model", "static"}
    assert app.query_params["static"] == "off"


def test_any_filter_of_any_layer_can_be_chosen_from_the_menu(open_link):
    app = open_link(model="sst2-tf-dcnn", text=TEXT)
    for kind, key, value in (
        ("segmented_control", "layer", "conv2"),
        ("selectbox", "filter", 5),
        ("select_slider", "position", 1),
    ):
        app.session_state["filters"] = True
        getattr(app.run(), kind)(key).set_value(value)
        app.session_state["filters"] = True
        app.run()
    assert app.query_params.items() >= {"layer": "conv2", "filter": "5", "position": "1"}.items()
    assert drawn(app) == 5


@pytest.mark.parametrize("model", shipped())
def test_every_model_draws_every_picture(open_link, model):
    app = open_link(model=model, words="3,9")
    assert (len(app.charts()), len(app.warning)) == (2, 0)
    app.toggle("apart").set_value(True).run()
    assert (len(app.charts()), len(app.warning)) == (3, 0)


@pytest.mark.parametrize(
    "text", ["good", "so so so so", "👍🏽 🎬", "это 映画 فيلم", "$5 *a* <b>", "!", "dull, " * 600]
)
def test_any_text_draws(open_link, text):
    app = open_link(model="sst2-tf-dcnn", text=text, layer="conv2")
    assert (len(app.charts()), len(app.warning)) == (2, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "Type a sentence"), ("\u200b", "empty"), ("a " * 10_001, "limit")],
    ids=["blank", "invisible", "too long"],
)
def test_text_that_cannot_be_drawn_gets_a_message(open_link, text, message):
    app = open_link().text_input("text").set_value(text).run()
    assert message in app.warning[0].value
    assert not app.charts()


def test_one_menu_has_every_download(open_link):
    app = open_link(model="sst2-tf-mccnn")
    assert not app.get("download_button")
    stems = {name.rpartition(".")[0] for name in app.downloads()}
    assert stems == {"figure5", "network", "reasons", "sst2-tf-mccnn"}
    assert not app.checkbox
    assert not any(name.endswith("html") for name in open_link(model="sst2-tf-dcnn").downloads())
