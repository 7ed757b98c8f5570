"""docs/lesson.md: each slide shows what its caption says, and each claim is true of the model."""

import re
import runpy
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from tfvis import load
from tfvis.library import DEFAULT_MODEL
from tfvis.web.exhibits import slides

SENTENCE = "The characters are not, for one moment, boring."
NOT, BORING = 3, 9  # its tokens
SHOWN = {  # by slide: a part of the page, and what it says
    "A classifier that shows its reasons": ("#account", "^positive.*not … boring skip capture"),
    "A word is a vector": ("#readout", "reads “boring”"),
    "A filter slides": ("#readout", "no offsets negative"),
    "Spreading the taps": ("#remark", "looks for “not … boring”"),
    "Between two words": ("#readout", r"reads [1-8]\d% “\S+” \+ [1-8]\d% “\S+”"),
    "A tap fetches its word": ("#readout", r"(9\d|100)% “boring”.*positive"),
    "From filters to the answer": ("#tour-view", "neutral ±.*not … boring.*positive"),
    "Without the moving taps": ("#account", "^negative.*dynamic offsets off"),
    "A blend has a slope": ("#readout", "Uphill is to the right"),
    "Stuck, three words away": ("#panel", "100% “one”"),
    "A pointer looks further": ("#stage", r"(9\d|100)%"),
    "The growing gap": ("#gaps-verdict", "crosses 4 of the 5 gaps.*for 5 of 6.*twin, 5"),
    "Same words, opposite answers": ("#scope-demo", "model gets both.*second layer can.*taught"),
    "No opinion": ("#account", "^neutral.*no word speaks"),
    "A real failure": ("#account", "^positive"),
}
# The lowest part of each view that a class must see.
LOWEST = "#figure5, #scene > .controls, #effects, #panel, #gaps, #scope-curve"


@pytest.fixture(scope="module")
def model():
    return load(DEFAULT_MODEL)


@pytest.fixture(scope="module")
def twin():
    return load("sentiment-mccnn")


def slide(title):
    return next(each for each in slides() if each.title == title)


def test_the_arrow_keys_step_through_slides_that_fit_a_projector(shipped, root):
    page, lesson = shipped.page, (root / "docs/lesson.md").read_text("utf-8")
    assert [each.title for each in slides()] == re.findall(r"^### \[(.+?)\]", lesson, re.M)
    assert [each.title for each in slides()] == list(SHOWN)
    page.get_by_role("button", name="Start the lesson").click()
    for number, (title, settings, _) in enumerate(slides(), 1):
        part, words = SHOWN[title]
        expect(page.locator("#slide-title")).to_have_text(title)
        expect(page.locator(part)).to_have_text(re.compile(words, re.S))
        assert parse_qsl(page.url.split("#")[1]) == parse_qsl(settings)
        assert settings.startswith(f"lesson={number}&view=")
        bar = page.locator("#lesson").bounding_box()
        for box in (each.bounding_box() for each in page.locator(LOWEST).all()):
            assert not box or box["y"] + box["height"] <= bar["y"], title
        page.keyboard.press("ArrowRight")
    for fragment in re.findall(r"index\.html#(view=[^)]+)", lesson):
        shipped.go(fragment)
        expect(page.locator(f"#{dict(parse_qsl(fragment))['view']}-view")).to_be_visible()


def test_the_arrow_keys_leave_a_tap_and_the_text_alone(shipped):
    page = shipped.page
    shipped.go(lesson=6)
    for taker in (page.locator(".tap.chosen"), page.get_by_label("Type a sentence")):
        taker.press("ArrowLeft")
        expect(page.locator("#slide-count")).to_contain_text("6 of")
    for keys, number in ((["Escape", "ArrowLeft"], 5), (["PageDown"], 6)):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#slide-count")).to_contain_text(f"{number} of")


def test_the_buttons_do_what_the_captions_say(shipped):
    page = shipped.page
    shipped.go(slide("A word is a vector").settings)
    scores = page.locator("#stage .figure").all_text_contents()
    assert max(float(each.replace("−", "-")) for each in scores) == float(scores[BORING])

    shipped.go(slide("Spreading the taps").settings)
    width = len(shipped.cells("#sums")) - 4
    reaching = [
        {spacing for spacing in range(1, 7) if apart % spacing == 0 and apart / spacing < width}
        for apart in (BORING - NOT, BORING - NOT + 1)
    ]
    assert reaching == [{2, 3, 6}, set()]

    shipped.go(slide("A tap fetches its word").settings)
    page.get_by_role("button", name="Widen the gap").click()
    expect(page.get_by_label("Type a sentence")).to_have_value(re.compile("moment, really boring"))
    assert re.search(r"([89]\d|100)% “boring”", shipped.figure("reads"))
    shipped.go(f"{slide('A tap fetches its word').settings}&drag=-1")
    assert float(shipped.figure("here")) < 0.5

    for title, outlook in (
        ("A blend has a slope", "At the top, on"),
        ("Stuck, three words away", "Stuck"),
    ):
        shipped.go(slide(title).settings)
        page.get_by_role("button", name="Take gradient steps").click()
        expect(page.locator("#readout-outlook")).to_contain_text(re.compile(f"{outlook}.*“boring”"))


def test_the_answer_rests_on_both_words_and_on_moving_taps(model):
    lead = model.trace(SENTENCE).reasons().iloc[0]
    assert (lead["tokens"], lead["towards"], lead["skip"]) == ((NOT, BORING), "positive", True)
    for offsets, label in (("all", "positive"), ("static", "negative"), ("none", "negative")):
        assert model.predict(SENTENCE, offsets)["label"][0] == label


def test_every_weight_is_one_or_minus_one_and_a_tap_reaches_16(model):
    negative, positive = model.network.output.weight
    assert (positive - negative).abs().tolist() == pytest.approx([1] * len(positive), abs=0.005)
    assert model.network.config.reach == (16,)


def test_praise_and_blame_cancel(model):
    assert "cancel" in model.trace("Great food, terrible service.").account().doubt


def test_the_failure_is_real(model):
    text = dict(parse_qsl(slide("A real failure").settings))["text"]
    assert model.explain(text).loc[0, ["label", "reason_1"]].tolist() == ["positive", "wonderful"]


def test_the_readmes_animation_is_of_this_model(model, root):
    made = runpy.run_path(root / "docs/images/tap.py")["animation"](model)
    kept = (root / "docs/images/tap.svg").read_text("utf-8")
    answers = r"filter \d+|(?:positive|neutral|negative)(?= \d+%)"
    assert re.findall(answers, kept) == re.findall(answers, made)
