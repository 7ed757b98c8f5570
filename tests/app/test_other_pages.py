import re

import pytest

import tfvis
from tfvis.checkpoint.shelf import shipped
from tfvis.negation.frames import PRESETS


@pytest.mark.parametrize("model", shipped())
def test_every_page_works_on_every_model(open_link, model):
    for address in ("negation?sweep=on", "shapes", "tour?step=5", "data?sample=on"):
        app = open_link(address, model=model)
        assert app.selectbox("model").value == model
        assert not app.warning


@pytest.mark.parametrize("preset", PRESETS)
def test_a_named_carrier_really_reads_the_pair(open_link, preset):
    frame, fillers = PRESETS[preset]
    words = open_link("negation", frame=frame, fillers=fillers).words()
    carrier = re.search(r"Filter (\d+) (?:carries|only sometimes catches) “(.+?)”", words)
    if carrier is None:
        assert "No filter captures" in words
        return
    model = tfvis.load("sst2-tf-dcnn")
    found = {
        (row.filter, row.pattern)
        for filler in fillers.split("|")
        for row in model.trace(frame.replace("___", filler)).captures().itertuples()
    }
    assert (int(carrier[1]), carrier[2]) in found


def test_a_plain_model_has_no_carrier(open_link):
    assert "No filter captures “not … good”" in open_link("negation", model="sst2-dcnn").words()


def test_the_slider_grows_the_stack(open_link):
    app = open_link("negation?gap=0")
    alone = app.charts()[0]["height"]
    assert app.select_slider("gap").set_value(2).run().charts()[0]["height"] == 3 * alone
    assert "plain twin" in app.words()


def test_a_frame_needs_a_blank(open_link):
    assert "one blank" in open_link("negation", frame="no blank here").warning[0].value


def test_the_sweep_says_when_it_does_not_apply(open_link):
    assert "tells good from bad" in open_link("negation?sweep=on&model=trec-tf-dcnn").words()


@pytest.mark.parametrize("layer", ["conv1", "conv2", "pool1", "pool2"])
def test_every_layers_shapes_can_be_browsed(open_link, layer):
    app = open_link("shapes", shapes=layer, sheet="2")
    assert not app.warning
    assert len(app.charts()) == 5
    assert "low layers dilate more" in app.words()


def test_the_atlas_finds_a_word(open_link):
    found = open_link("shapes?word=boring").dataframe[1].value
    assert found["response"].is_monotonic_decreasing
    assert "negative" in set(found["favours"].head(3))
    assert "No filter responds" in open_link("shapes?word=zzzzqq").words()


@pytest.mark.parametrize("text", ["It is not at all good.", "good"])
def test_next_walks_the_tour_and_ends_on_the_sentence(open_link, text):
    app = open_link("tour", text=text)
    for step in range(2, 6):
        assert app.press("Next").query_params["step"] == str(step)
        assert len(app.charts()) == 1
    assert "The activation goes from" in app.slider("drag").set_value(-1.5).run().words()
    assert app.press("Explore this sentence").text_input("text").value == text
    assert "Prediction" in app.words()
