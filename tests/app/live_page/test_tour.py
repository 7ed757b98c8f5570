"""The tour's numbers are the network's, and change as its text says."""

import re

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

TEXT = "it is not so very good but it is the film"


def scores_of(model, text, index, tap):
    """(tables, tokens): a tap of the first bank on each word, worked out afresh."""
    network, rows = model.network, model.vocabulary.encode(model.tokenizer.split(text))
    tables = torch.stack([network.pretrained.weight[rows], network.words.weight[rows]])
    return (tables @ network.conv1.banks[0].weight[index, :, tap]).numpy()


def test_a_drag_blends_two_words_and_changes_nothing_else(open_page, random_model):
    model = random_model("mccnn", labels=("a", "b"))
    live = open_page(model)
    taps = model.trace(TEXT).view("conv1", 0).taps
    sums = []
    for drag in (0, -0.3, -1, -2.45):
        live.go(view="tour", step=4, text=TEXT, filter=0, drag=drag)
        tap = int(re.search(r"Tap (\d)", live.text("#readout"))[1])
        scores = np.pad(scores_of(model, TEXT, 0, tap), ((0, 0), (1, 1)))
        location, places = taps["location"][tap] + drag, range(-1, scores.shape[1] - 1)
        expected = np.array([np.interp(location, places, table) for table in scores])
        assert float(live.figure("its score")) == pytest.approx(expected.sum(), abs=0.02)
        shown = np.array(live.figure("two sums").split(" and "), float)
        activation = float(live.figure("activation here"))
        assert activation == pytest.approx(shown.clip(min=0).sum(), abs=0.011)
        sums.append(shown - expected)
    assert np.ptp(sums, axis=0).max() < 0.03


def test_the_last_sum_is_the_networks_own(open_page, known_model):
    known_model.network.output.bias[0] = 0.2
    live = open_page(known_model)
    live.go(view="tour", step=6, text="it is not so good")
    assert live.page.locator("#effects > :is(button, .part, .total)").all_text_contents() == [
        "Filter 0, not … good: 1.00 × −5.00−5.0 negative",
        "Filter 1, good: 1.00 × +2.00+2.0 positive",
        "the rest0.0 ",
        "baseline−0.2 negative",
        "together−3.2 negative",
    ]


def test_an_activation_is_one_figure_in_every_step(open_page, random_model):
    live = open_page(random_model("mccnn"))
    live.go(view="tour", step=6, text=TEXT)
    listed = re.findall(r"Filter (\d+), .*?: (\S+) ×", live.text("#effects"))
    assert listed
    for number, activation in listed:
        live.go(view="tour", step=4, text=TEXT, filter=number)
        assert live.figure("highest") == activation


def test_a_tap_follows_a_mouse_a_finger_and_the_arrow_keys(open_page, known_model):
    live = open_page(known_model)
    page = live.page
    page.set_viewport_size({"width": 390, "height": 844})
    live.go(view="tour", step=4, text="it is not so very good")
    tap = page.get_by_role("slider", name="Drag the tap")
    assert (live.figure("reads"), live.figure("answer")[:8]) == ("100% “good”", "negative")

    def middle():
        box = page.locator(".chosen .tap").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    for _ in range(5):
        tap.press("ArrowLeft")
    assert live.figure("reads") == "50% “very” + 50% “good”"
    assert (live.figure("its score"), live.figure("answer")[:8]) == ("+1.00", "positive")
    expect(page).to_have_url(re.compile("step=4.*drag=-0.[45]"))
    (x, y), _ = middle(), page.get_by_role("button", name="Put the tap back").click()
    half_a_word = middle()[0] - x
    assert half_a_word >= 20

    x, y = middle()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 2 * half_a_word, y + 60, steps=4)
    page.mouse.up()
    assert live.figure("reads") == "100% “very”"

    touch = page.context.new_cdp_session(page)
    x, y = middle()
    for kind, across in (
        ("Start", [x]),
        ("Move", [x + 18]),
        ("Move", [x + half_a_word]),
        ("End", []),
    ):
        points = [{"x": each, "y": y} for each in across]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.locator("#readout")).to_contain_text("50% “very” + 50% “good”")

    page.get_by_role("slider", name="Slide the filter").press("ArrowLeft")
    expect(page).to_have_url(re.compile("step=4.*slide=1"))


def test_gradient_steps_climb_from_nearby_and_stay_stuck_from_afar(open_page, known_model):
    live = open_page(known_model)
    live.go(view="tour", step=5, text="it is not so very very good")
    assert (live.figure("slope"), live.figure("its score")) == ("+2.00", "+1.00")
    for button, outlook in (
        ("Take a gradient step", "Uphill is to the right"),
        ("Take a gradient step", "At the top, on “good”"),
        ("Start three words away", "Stuck, short of “good”"),
        ("Take a gradient step", "Stuck, short of “good”"),
        ("Where the model puts it", "At the top, on “good”"),
    ):
        live.page.get_by_role("button", name=button).click()
        assert live.figure("outlook") == outlook


def test_every_step_opens_on_a_word_whatever_the_text(shipped):
    texts = ["Great phone 👍", "The parcel left the depot on Tuesday.", "ok", "so dull, " * 60]
    for text in texts:
        for step in (1, 3, 4):
            shipped.go(view="tour", step=step, text=text)
            nearest = re.search(r"([5-9]\d|100)% “[^.,]+”", shipped.figure("reads"))
            assert nearest, (text, step, shipped.figure("reads"))
    for text in [*texts, "!", "فيلم جيد"]:
        for step in range(1, 7):
            shipped.go(view="tour", step=step, text=text)
            assert not re.search("NaN|undefined", shipped.page.locator("#tour-view").inner_html())
