import re

import pytest

import tfvis
from tfvis.corpus.atlas import browse
from tfvis.model import load
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL, shipped


@pytest.mark.parametrize("model", shipped())
def test_every_page_works_on_every_model(open_link, model):
    pages = ("negation", "negation?demo=gap", "shapes?filter=0", "tour?step=6", "data?sample=on")
    for address in pages:
        app = open_link(address, model=model)
        assert app.selectbox("model").value == model
        assert not app.warning
        assert not re.search(r"[\s`(]--[a-z]+\b(?![:)])", app.words())  # a shell's flag


@pytest.mark.parametrize("model", [DEFAULT_MODEL, "sst2-tf-mccnn"])
@pytest.mark.parametrize("adjective", ["good", "bad"])
def test_a_filter_carries_not_across_the_gap(open_link, model, adjective):
    frame, fillers = f"the film is not ___ {adjective}", ["so", "all that", ", to be fair,"]
    words = open_link("negation", model=model, frame=frame, fillers="|".join(fillers)).words()
    carrier = re.search(rf"Filter (\d+) reaches from “not” to “{adjective}” across (\d) of", words)
    assert carrier, words
    traces = [tfvis.load(model).trace(frame.replace("___", filler)) for filler in fillers]
    drawn = [trace.view(filter=int(carrier[1])).pattern for trace in traces]
    assert sum(bool(re.match(f"not .*{adjective}$", read)) for read in drawn) == int(carrier[2])


def test_negation_opens_on_a_sentence_that_moving_taps_win(open_link):
    words = open_link("negation").words()
    assert re.search(r"Moving taps: .*✓ right", words)
    assert re.search(r"Plain twin: .*✗ wrong", words)
    assert "Its plain twin does worse" in words


def test_the_stack_grows_to_four_rows_and_ends_at_the_sliders_gap(open_link):
    app = open_link("negation?gap=0")
    alone = app.charts()[0]["height"]
    assert app.select_slider("gap").set_value(2).run().charts()[0]["height"] == 3 * alone
    app.text_input("fillers").set_value("a|a b|a b c|a b c d e f g").run()
    assert app.charts()[0]["height"] == 4 * alone
    opened = app.press("Open the last row").text_input("text").value
    assert opened == "the film is not a b c d e f g good"


def test_a_frame_needs_a_blank(open_link):
    assert "one blank" in open_link("negation", frame="no blank here").warning[0].value


@pytest.mark.parametrize("setting", ["sweep=on", "demo=scope"])
def test_tests_of_sentiment_say_when_they_do_not_apply(open_link, setting):
    assert "tells good from bad" in open_link(f"negation?{setting}&model=trec-tf-dcnn").words()


@pytest.mark.parametrize("layer", ["paper", "conv2", "pool1"])
def test_every_layers_shapes_can_be_browsed(open_link, layer):
    app = open_link("shapes", model="sst2-tf-dcnn", shapes=layer, sheet="2")
    assert not app.warning
    assert len(app.charts()) == 2
    assert "low layers dilate more" in app.words()


def test_the_atlas_has_a_card_for_each_filter_that_matters(open_link):
    entries = load(DEFAULT_MODEL).atlas.filters
    app = open_link("shapes", model=DEFAULT_MODEL, idle="on")
    cards = re.findall(r"<span>(\w+) <b>(\d+)</b>", app.words())
    assert set(cards) == {(e.layer, str(e.filter)) for e in entries if e.strong >= 0.01} != set()
    assert len(app.tables()[0]) == min(len(entries), 100)


def test_the_atlas_finds_a_word(open_link):
    found = open_link("shapes?model=sst2-tf-dcnn&word=BORING!").tables()[0]
    assert found["response"].astype(float).is_monotonic_decreasing
    assert "negative" in set(found["favours"].head(3))
    assert "1" in set(found.query("layer == 'conv1'")["filter"])  # it reads "not … boring"
    missed = open_link("shapes?word=zzzzqq").words()
    assert "No filter responds" in missed
    assert "It fires on" not in missed


def test_the_search_finds_every_word_on_a_card():
    model = load(DEFAULT_MODEL)
    for entry in [entry for entry in model.atlas.filters if entry.matters][:6]:
        for word in model.tokenizer.split(entry.typical[0].words.replace("…", "")):
            assert entry.filter in browse.search(model, model.atlas, word)["filter"].tolist()


def test_an_older_atlas_opens_and_says_how_to_renew_it(open_link, root, monkeypatch):
    monkeypatch.setenv("TFVIS_MODELS", str(root / "tests/checkpoint/version1"))
    words = open_link("shapes?model=dcnn-conv&filter=0&idle=on").words()
    assert "`tfvis atlas FOLDER [FILE]` renews it" in words
    assert "data-card" in words
