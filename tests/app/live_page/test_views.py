"""The live page as a student uses it."""

import re
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tfvis import TfvisError, load
from tfvis.corpus.atlas import build_atlas
from tfvis.library import DEFAULT_MODEL
from tfvis.text.vocabulary import Vocabulary
from tfvis.web import live_page

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
PLACES = [
    "view=sentence",
    *(f"view=tour&step={step}" for step in (1, 4, 5, 6)),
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
            expect(page.locator("#joint")).to_contain_text("its plain twin")
        assert page.evaluate("document.documentElement.scrollWidth") == width, place
        violations = Axe().run(page).response["violations"]
        assert [(place, each["id"], each["nodes"][0]["html"]) for each in violations] == []


def test_the_keyboard_is_enough_and_the_address_restores_the_view(open_page, known_model):
    page = open_page(known_model).page
    page.get_by_label("Type a sentence").fill("not so very good")
    expect(page.locator("#account strong")).to_contain_text("negative")
    expect(page.locator("#verdict")).to_contain_text("“not” and “good” act together")
    word = page.locator("#picker").get_by_role("button", name="good")
    word.press("Enter")
    expect(page.locator("#verdict")).to_have_text("Now pick a second word.")
    expect(word).to_be_focused()
    for key in ("Shift+Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_contain_text("“not” and “very” do not act together")
    page.locator("#why button").first.press("Enter")
    expect(page.locator("#why [aria-pressed=true]")).to_be_focused()
    page.get_by_label("Dynamic offsets", exact=True).press("Space")
    expect(page.locator("#verdict")).to_contain_text("“not” and “good” do not act together")
    expect(page).to_have_url(re.compile("words=0%2C3&dynamic=off"))

    page.get_by_role("link", name="How it works").press("Enter")
    page.get_by_role("button", name="A filter slides").press("Enter")
    page.get_by_role("button", name="Next", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_focused()
    page.reload()
    expect(page.locator("[aria-current=step]")).to_have_text("3 Static offsets")
    for _ in range(3):
        page.go_back()
    expect(page.locator("#account")).to_contain_text("This is with dynamic offsets off")

    for text, notice in (("a " * 10_001, "limit of 10,000 tokens"), (" ", "Type a sentence above")):
        page.get_by_label("Type a sentence").fill(text)
        expect(page.get_by_role("status")).to_contain_text(notice)


def test_two_clicks_pull_two_words_apart_and_a_tap_follows(open_page, known_model):
    live = open_page(known_model)
    page = live.page
    live.go(text="it is not good", words="")
    page.locator("#picker").get_by_role("button", name="not").click()
    page.locator("#figure5").get_by_text("good", exact=True).click(force=True)
    page.get_by_role("button", name="Pull apart").click()
    page.get_by_label("Fillers").fill("so | so very | so so so so so so so")
    said = "Filter 0 reads both words in 3 of 4 rows, up to a gap of 2, with a tap that moves"
    expect(page.locator("#line")).to_contain_text(said)
    expect(page.locator("#stacked").get_by_text("gap 7")).to_be_attached()


def test_a_new_text_lets_go_of_the_filter_and_the_most_active_is_a_switch(open_page, known_model):
    known_model.network.conv1.banks[0].weight[1] *= 2
    live = open_page(known_model)
    live.go(text="not good", filter=3)
    assert live.text("#line") == "Filter 3 does not fire on this text."
    live.page.get_by_label("Type a sentence").fill("not so good")
    assert live.text("#line").startswith("Filter 0 reads “not … good”")
    live.page.get_by_label("The most active").check()
    assert live.text("#line").startswith("Filter 1 reads “good”")


def test_negation_keeps_the_readers_sentence_beside_the_presets(open_page, known_model):
    live = open_page(known_model)
    page, box = live.page, live.page.get_by_label("Type a sentence")
    live.go(view="negation", demo="scope", gap=4)  # an old link
    box.fill("it is not so good")
    page.get_by_label("Fillers").fill("very")
    page.get_by_role("button", name="more … than").click()
    assert live.text("#verdict").startswith("“more” and “than” do not act together")
    page.get_by_role("button", name="not … bad").click()
    assert "The model fails" in live.text("#line")
    page.get_by_role("button", name="Your sentence").click()
    expect(box).to_have_value("it is not so good")
    assert "in 2 of 2 rows" in live.text("#line")


def test_a_phrase_of_the_gallery_opens_on_its_two_words(open_page, known_model):
    atlas = build_atlas(known_model, ["it is not so good", "the film is not very good"] * 5)
    live = open_page(replace(known_model, atlas=atlas), own_words=True)
    live.go(view="negation", preset=1)
    phrase = live.page.locator("#gallery").get_by_role("button", name="not … good")
    phrase.click()
    assert re.fullmatch("“not” and “good” act together.*a skip capture.", live.text("#verdict"))


def test_every_filter_has_a_card_whose_words_can_be_found_and_tried(shipped):
    page = shipped.page
    shipped.go(view="filters")
    cards = len(load(DEFAULT_MODEL).atlas.filters)
    assert page.locator("#cards li:has(button)").count() == cards
    assert page.locator("#cards svg").count() == cards
    page.get_by_label("Find a word").fill("don't")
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
    for view, part in (("How it", "#stage"), ("Negation", "#stacked"), ("shapes", "#cards")):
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
