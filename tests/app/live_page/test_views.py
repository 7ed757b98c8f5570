"""The live page as a student uses it."""

import re
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tfvis import TfvisError
from tfvis.text.vocabulary import Vocabulary
from tfvis.web import live_page

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
PLACES = [
    "view=sentence",
    *(f"view=tour&step={step}" for step in (1, 3, 5, 6, 7)),
    "view=negation&demo=gap",
    "view=negation",
    "view=filters",
    "lesson=1",
]


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1280, "light")])
def test_every_view_fits_and_passes_axe(shipped, width, scheme):
    page = shipped.page
    page.set_viewport_size({"width": width, "height": 720})
    page.emulate_media(color_scheme=scheme)
    for place in PLACES:
        shipped.go(place)
        if "negation" in place:
            expect(page.locator(".sentences:visible")).to_contain_text("Its plain twin")
        assert page.evaluate("document.documentElement.scrollWidth") == width, place
        violations = Axe().run(page).response["violations"]
        assert [(place, each["id"], each["nodes"][0]["html"]) for each in violations] == []


def test_the_keyboard_is_enough_and_the_address_restores_the_view(open_page, known_model):
    page = open_page(known_model).page
    page.get_by_label("Type a sentence").fill("not so very good")
    expect(page.locator("#account strong")).to_contain_text("negative")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#account [aria-pressed=true]")).to_be_focused()
    page.get_by_label("Dynamic offsets", exact=True).press("Space")
    expect(page.locator("#line")).to_have_text("Filter 0 does not fire on this text.")
    expect(page).to_have_url(re.compile("dynamic=off&filter=0"))

    page.get_by_role("link", name="Tour").press("Enter")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Next", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_focused()
    page.reload()
    expect(page.locator("[aria-current=step]")).to_have_text("3 Dilation")
    for _ in range(3):
        page.go_back()
    expect(page.locator("#account")).to_contain_text("This is with dynamic offsets off")

    for text, notice in (("a " * 10_001, "limit of 10,000 tokens"), (" ", "Type a sentence above")):
        page.get_by_label("Type a sentence").fill(text)
        expect(page.get_by_role("status")).to_contain_text(notice)


def test_negation_takes_a_frame_and_counts_the_arcs_that_it_draws(open_page, known_model):
    live = open_page(known_model)
    page = live.page
    live.go(preset=1)  # a link from before there were views
    page.get_by_label("Frame").fill("it is not ___ good")
    page.get_by_label("Fillers").fill("so | so very | so so so so so so so")
    expect(page.locator("#gaps-verdict")).to_contain_text("A tap crosses 2 of the 3 gaps")
    expect(page.locator("#gaps .arc")).to_have_count(2)
    page.get_by_role("button", name=re.compile("so very")).click()
    assert live.figure("reads") == "100% “good”"
    page.go_back()
    page.get_by_label("Frame").fill("no blank")
    expect(page.locator("#gaps-verdict")).to_contain_text("exactly one blank")


def test_a_click_on_a_pattern_tries_it(shipped):
    page = shipped.page
    shipped.go(view="filters")
    word = page.locator("#cards button").first.text_content().split()[0]
    cards = page.locator("#cards li").count()
    page.get_by_label("Find a word").fill(word)
    assert 0 < page.locator("#cards li").count() < cards
    pattern = page.locator("#cards button").first
    number, example = pattern.get_attribute("name"), pattern.get_attribute("value")
    pattern.click()
    expect(page.get_by_label("Type a sentence")).to_have_value(example)
    expect(page.locator("#line")).to_contain_text(f"Filter {number} reads")


def test_text_stays_text_in_a_frame_that_can_ask_for_nothing(page, tmp_path, random_model):
    model = random_model("mccnn", labels=(HOSTILE[:30] + '\\"', '\\"\n'))
    words = Vocabulary([HOSTILE, *model.vocabulary.words[3:]])
    model = replace(model, name=HOSTILE, vocabulary=words, recipe={"description": HOSTILE})
    (tmp_path / "page.html").write_text(live_page(model, text=HOSTILE), "utf-8")
    (tmp_path / "site.html").write_text('<iframe sandbox="allow-scripts" src="page.html">')
    requests = []
    page.on("request", lambda request: requests.append(request.url.rsplit("/")[-1]))
    page.goto((tmp_path / "site.html").as_uri())
    frame = page.frames[1]
    expect(frame.get_by_label("Type a sentence")).to_have_value(HOSTILE)
    expect(frame.locator("#card")).to_contain_text("<img src=x")
    frame.get_by_label("Type a sentence").fill("<b> good")
    expect(frame.locator("#figure5").get_by_text("good", exact=True)).to_be_attached()
    labels = "async () => Object.keys((await tfvis.explain('good')).probabilities)"
    assert frame.evaluate(labels) == list(model.labels)
    for view, part in (("Tour", "#stage"), ("Negation", "#gaps"), ("Filters", "#cards")):
        frame.get_by_role("link", name=view).press("Enter")
        expect(frame.locator(part)).not_to_be_empty()
    assert frame.locator("img").count() == 0
    assert frame.evaluate("fetch('data:,').then(() => 'allowed', () => 'refused')") == "refused"
    assert requests == ["site.html", "page.html"]


def test_a_browser_that_is_too_old_is_told_so(browser, tmp_path, known_model, open_page):
    open_page(known_model)
    with browser.new_page() as old:
        old.add_init_script("delete Intl.Segmenter")
        old.goto((tmp_path / "page.html").as_uri())
        expect(old.get_by_role("status")).to_contain_text("this browser too old")


def test_a_dcnn_is_told_what_can_be_exported(random_model):
    with pytest.raises(TfvisError, match=r"is a DCNN.*Any MCCNN can be exported"):
        live_page(random_model("dcnn"))
