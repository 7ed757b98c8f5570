"""docs/lesson.md: each link opens the view that it names, and each claim is true of the model."""

import re
from pathlib import Path

import pytest

from tfvis.explain.views import lesson
from tfvis.explain.views.filter_view import filter_view
from tfvis.model import load
from tfvis.negation.frames import PRESETS, fill, gap_curves
from tfvis.negation.scope import scope_accuracy
from tfvis.negation.scope_summary import typical_pair
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL

LESSON = (Path(__file__).parents[2] / "docs/lesson.md").read_text("utf-8")
SENTENCE = "The characters are not, for one moment, boring."
NOT, BORING = 3, 9  # its tokens
OWN = f"model={DEFAULT_MODEL}"
SHOWN = {
    f"/tour?{OWN}&step=1": "Slide the filter, and it traces",
    f"/tour?{OWN}&step=3": "With this filter dilated",
    f"/tour?{OWN}&step=5": r"reads .*9\d% “boring”",
    f"/tour?{OWN}&step=5&drag=-0.5": r"reads [45]\d% “,” \+ [45]\d% “boring”",
    f"/tour?{OWN}&step=6": "= effect",
    "/": "not … boring",
    f"/?{OWN}&dynamic=off": "dynamic offsets off",
    f"/negation?{OWN}&gap=0": r"carries “not … good”: a tap crosses 4 of the 5 gaps",
    f"/negation?{OWN}&demo=scope": "twin does worse.+A second layer can.+These taps were taught",
    f"/?{OWN}&text=I+expected+a+wonderful+film.": "wonderful",
    "/negation?model=sst2-tf-dcnn-paper&sweep=on": r"Right on [56]\d\.\d%",
    f"/negation?{OWN}": "carries “not … good”",
    f"/shapes?{OWN}": r"\*\*(1?\d|2[0-4]) of the \d+ filters matter",
}


@pytest.fixture(scope="module")
def model():
    return load(DEFAULT_MODEL)


@pytest.fixture(scope="module")
def twin():
    return load("sentiment-mccnn")


def label_of(trace):
    return trace.labels[trace.predicted]


def test_every_link_is_listed_here():
    assert re.findall(r"\(http://localhost:8501(\S+?)\)", LESSON) == list(SHOWN)


@pytest.mark.parametrize("address", SHOWN)
def test_a_link_shows_what_the_lesson_says(open_link, address):
    app = open_link(address)
    assert not app.warning
    assert re.search(SHOWN[address], app.words(), re.S)
    if address.startswith("/tour"):
        assert app.text_input("text").value == SENTENCE


def test_the_plain_filter_finds_only_one_of_the_words(model):
    trace = model.trace(SENTENCE, offsets="none")
    words = filter_view(trace, index=lesson.opening_filter(trace)).pattern.split()
    assert len({"not", "boring"}.intersection(words)) == 1


def test_a_spacing_suits_only_some_gaps(model):
    def spacings(text):
        plain = model.trace(text, offsets="none")
        index, found = lesson.followed_filter(plain), set()
        pair = {plain.typed.tokens.index(word) for word in ("not", "boring")}
        for spacing in range(2, 7):
            trace = lesson.dilated(plain, index, spacing)
            for position in lesson.window_positions(trace, index, wide=True):
                if pair <= set(filter_view(trace, None, index, position).taps["location"]):
                    found.add(spacing)
        return found

    assert spacings(SENTENCE) == {2, 3, 6}
    assert spacings(SENTENCE.replace("one", "one single")) == set()


def test_one_tap_holds_not_and_another_leaves_the_window_for_boring(model):
    trace = model.trace(SENTENCE)
    view = filter_view(trace, index=lesson.followed_filter(trace))
    strongest = view.taps.nlargest(2, "score").sort_values("location")
    assert strongest["location"].round().tolist() == [NOT, BORING]
    assert strongest["kind"].tolist() == ["static", "dynamic"]
    assert view.taps["base"].max() < BORING


def test_every_weight_is_one_or_minus_one(model):
    negative, positive = model.network.output.weight
    assert (positive - negative).abs().tolist() == pytest.approx([1] * len(positive), abs=0.005)


def test_the_answer_rests_on_both_words_and_flips_without_dynamic_offsets(model):
    trace = model.trace(SENTENCE)
    assert label_of(trace) == "positive"
    assert {NOT, BORING} <= set(trace.ledger[0].tokens)
    assert label_of(trace.changed(offsets="static")) == "negative"


def test_the_twin_gets_most_of_the_growing_gap_right(model, twin):
    frame, fillers = next(iter(PRESETS.values()))
    filled = fill(frame, fillers.split("|"), model.tokenizer)
    label, curves = gap_curves(model, twin, filled, filled[0].before)
    assert label == "negative"
    assert curves.query("series == 'plain twin'")["kept"].mean() > 0.5


def test_only_the_model_follows_not_from_clause_to_clause(model, twin):
    texts, positive = zip(*typical_pair(6, model, twin), strict=True)
    assert tuple(label_of(model.trace(text)) == "positive" for text in texts) == positive
    assert len({label_of(twin.trace(text)) for text in texts}) == 1
    assert scope_accuracy(twin, positive=1, gaps=[6])[6] == pytest.approx(100 * 2 / 3, abs=3)


def test_the_failure_is_real(model):
    trace = model.trace("I expected a wonderful film.")
    assert label_of(trace) == "positive"
    assert "wonderful" in trace.typed.spell(trace.ledger[0].tokens)


def test_the_reach(model):
    assert model.network.config.reach == (16,)
    assert "can move 16 tokens at most" in LESSON
