import re

import pytest

import tfvis
from tfvis.corpus.atlas import FIGURE_5_SENTENCES
from tfvis.explain.views import lead_firing
from tfvis.library import DEFAULT_MODEL
from tfvis.networks.checkpoint.shelf import shipped

TEXT = "The plot is not, by any measure, boring."


def test_it_leads_with_the_answer_and_its_reasons_then_the_filter_behind_the_first(open_link):
    app, trace = open_link(text=TEXT), tfvis.load(DEFAULT_MODEL).trace(TEXT)
    lead = trace.account().rows.iloc[0]
    assert trace.answer in app.words()
    assert f"<bdi>{lead['pattern']}</bdi>" in app.words()
    assert f"{lead['effect']:.1f}</span> <bdi>{lead['towards']}" in app.words()
    index = re.match(r"Filter (\d+) reads", app.text[0].value)[1]
    assert ("conv1", int(index)) in lead["filters"]
    assert f"Filter {trace.view().filter} " in open_link(text=TEXT, rank="activation").text[0].value


def test_it_says_when_the_filter_that_it_draws_hardly_counts(open_link):
    plain, quiet = "The meeting is on Tuesday", "No word counts for much here."
    assert not tfvis.load(DEFAULT_MODEL).trace(plain).account().reasons
    assert open_link(text=plain).text[0].value.startswith(quiet)
    assert quiet not in open_link(text=plain, filter="1").words()
    assert quiet not in open_link(text=TEXT).words()


def test_a_muted_filter_changes_the_answer_everywhere(open_link):
    app = open_link(
        model="sst2-tf-dcnn", text=TEXT, filter="1", mute="on", pin="Not good", same="on"
    )
    for text in (TEXT, "Not good"):
        chances = tfvis.load("sst2-tf-dcnn").trace(text, mute=[("conv1", 1)]).probabilities
        drawn = b"".join(part.data.data for part in app.get("vega_lite_chart")[0].proto.datasets)
        assert f"{chances.idxmax()} {chances.max():.1%}".encode() in drawn
    assert app.words().count("Filter 1 is turned off") == 2
    assert "This is with conv1 filter 1 off" in app.words()


def test_a_reason_draws_its_filter_and_offers_its_readers(open_link):
    index = lead_firing(tfvis.load("sst2-tf-dcnn").trace(TEXT).shown_reasons[0]).filter
    app = open_link(model="sst2-tf-dcnn", text=TEXT, reason="1")
    assert f"Filter {index} read" in app.words()
    assert "conv2 reads pooled positions" in app.words()
    reader = app.button("reader_1").label.split(":")[0].title()
    assert f"{reader} read" in app.button("reader_1").click().run().words()
    assert "conv2 reads pooled positions" not in app.words()


def test_the_papers_sentences_join_the_pins_and_any_pin_can_go(open_link):
    app = open_link(model="sst2-tf-dcnn", text=TEXT, pin="Mine").press("The paper's Figure 5")
    assert app.query_params["pin"] == ["Mine", *FIGURE_5_SENTENCES]
    assert "(e) Filter" in app.words()
    assert "so this model has seen them" in app.words()
    assert app.press("Unpin (b) Mine").query_params["pin"] == list(FIGURE_5_SENTENCES)


def test_one_filter_for_all_holds_still_while_the_user_types(open_link):
    app, index = (
        open_link(model="sst2-tf-dcnn", pin=TEXT, same="on", rank="activation"),
        tfvis.load("sst2-tf-dcnn").trace(TEXT).view().filter,
    )
    for text in ("Wonderful", "Too long"):
        assert app.text_input("text").set_value(text).run().words().count(f") Filter {index} ") == 2


@pytest.mark.parametrize("model", shipped())
def test_every_model_draws_the_whole_way(open_link, model):
    layer = "conv1" if "mccnn" in model else "conv2"
    app = open_link(model=model, layer=layer, details="on", rank="effect")
    assert not app.warning
    assert "6. The answer" in app.words()
    assert len(app.charts()) == (2 if "mccnn" in model else 4)


@pytest.mark.parametrize(
    "text", ["good", "so so so so", "👍🏽 🎬", "это 映画 فيلم", "$5 *a* <b>", "!", "dull, " * 600]
)
def test_any_text_draws(open_link, text):
    app = open_link(model="sst2-tf-dcnn", text=text, layer="conv2", details="on")
    assert not app.warning
    assert len(app.charts()) == 4


@pytest.mark.parametrize(
    ("text", "message"), [(" ", "Type a sentence"), ("\u200b", "empty"), ("a " * 10_001, "limit")]
)
def test_text_that_cannot_be_drawn_gets_a_message(open_link, text, message):
    app = open_link().text_input("text").set_value(text).run()
    assert message in app.warning[0].value
    assert not app.charts()


@pytest.mark.parametrize(
    "query",
    ["model=/etc", "model=../checkpoints", "layer=conv9", "filter=9999", "position=x", "mute=2"],
)
def test_a_mangled_link_falls_back_and_says_so(open_link, query):
    app = open_link(f"?{query}")
    assert query.split("=")[0] in app.warning[0].value
    assert app.charts()
    assert set(app.query_params) == {"model"}


def test_a_pin_keeps_a_filter_that_was_chosen(open_link):
    app = open_link(filter="13").press("Pin to compare")
    assert (
        app.text_input("text").set_value("It is never funny.").run().words().count(") Filter 13 ")
        == 2
    )
