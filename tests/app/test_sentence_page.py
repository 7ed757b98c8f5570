import pytest

import tfvis
from tfvis.atlas.paper_choices import FIGURE_5_SENTENCES
from tfvis.checkpoint.shelf import shipped

TEXT = "The plot is not, by any measure, boring."


def test_it_opens_on_the_most_active_filter(open_link):
    app, model = open_link(text=TEXT), tfvis.load("sst2-tf-dcnn")
    taps = model.trace(TEXT).taps().query("layer == 'conv1'")
    assert f"Filter {taps['filter'][taps['activation'].idxmax()]} read" in app.words()
    assert f"positive {model.predict(TEXT)['p_positive'][0]:.1%}" in app.words()


def test_a_switch_shows_both_predictions_and_joins_the_link(open_link):
    app, model = open_link(text=TEXT), tfvis.load("sst2-tf-dcnn")
    app.toggle("dynamic").set_value(False).run()
    for offsets in ("all", "static"):
        assert f"positive {model.predict(TEXT, offsets)['p_positive'][0]:.1%}" in app.words()
    assert app.query_params == {"text": TEXT, "dynamic": "off"}
    assert "and filter" in app.toggle("mute").set_value(True).run().words()


def test_a_chip_selects_its_filter(open_link):
    strongest = tfvis.load("sst2-tf-dcnn").trace(TEXT).captures().iloc[0]
    app = open_link(text=TEXT, layer="conv2").button("chip_0").click().run()
    assert app.selectbox("filter").value == strongest["filter"]
    assert f"Filter {strongest['filter']} read" in app.words()


def test_the_papers_sentences_stack(open_link):
    app = open_link().press("The paper's Figure 5")
    assert app.query_params["pin"] == list(FIGURE_5_SENTENCES)
    assert "(c) Filter" in app.words()
    assert "train split, so this model has seen them" in app.words()
    app.selectbox("filter").set_value(3).run().toggle("same").set_value(True).run()
    assert app.words().count(") Filter 3 ") == 3


@pytest.mark.parametrize("model", shipped())
def test_every_model_draws_the_whole_way(open_link, model):
    layer = "conv1" if "mccnn" in model else "conv2"
    app = open_link(model=model, layer=layer, details="on", rank="effect")
    assert not app.warning
    assert "5. The answer" in app.words()
    assert len(app.charts()) == (2 if "mccnn" in model else 4)


@pytest.mark.parametrize(
    "text", ["good", "so so so so", "👍🏽 🎬", "это 映画 فيلم", "$5 *a* <b>", "!", "dull, " * 600]
)
def test_any_text_draws(open_link, text):
    for layer in ("conv1", "conv2"):
        app = open_link(text=text, layer=layer, details="on")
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
    assert app.query_params == {}


def test_a_pin_keeps_a_filter_that_was_chosen(open_link):
    app = open_link(filter="13").press("Pin to compare")
    assert (
        app.text_input("text").set_value("It is never funny.").run().words().count(") Filter 13 ")
        == 2
    )
