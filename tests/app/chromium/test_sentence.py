"""What only a browser can show of the Sentence page: clicks, keys, the address and files."""

import io
import re
import subprocess
import sys
from urllib.parse import urlencode

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import tfvis
from tfvis.folders import DEFAULT_MODEL

TEXT = "The plot isn't very convincing, but the acting is superb"
DCNN = "sst2-tf-dcnn"
CHARTS = {  # by the start of their names for a screen reader
    "figure5": "One filter's activation",
    "apart": "One filter's taps",
    "joint": "The two words' joint effect",
    "network": "The whole network",
}


@pytest.fixture
def visit(page, address, settle):
    def go(**settings):
        page.goto(f"{address}/?{urlencode(settings)}")
        expect(chart(page, "network")).to_contain_text("answer")
        settle()

    return go


def chart(page, name="figure5"):
    return page.locator(f'[role=graphics-document][aria-label^="{CHARTS[name]}"]')


def drawn_word(page, word, name="figure5"):
    return chart(page, name).get_by_text(word, exact=True)


def word(page, name):
    return page.get_by_role("toolbar", name="Pick two words").get_by_role("button", name=name)


def click_on(page, mark):
    """A transparent mark lies over each word and box, and takes the click."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def expect_setting(page, name, value):
    expect(page).to_have_url(re.compile(rf"[?&]{re.escape(urlencode({name: value}))}(&|$)"))


def expect_verdict(page, first, second):
    verdict = tfvis.load(DEFAULT_MODEL).trace(TEXT).pair(first, second).verdict
    expect(page.locator(".verdict")).to_contain_text(verdict)


def test_typing_redraws_the_figure_and_markup_stays_text(page, visit):
    visit()
    text, box = "$5 and $10 *stars* <b>wow</b> 🎬", page.get_by_label("Type a sentence")
    box.fill("")
    box.press_sequentially(text, delay=60)
    expect(drawn_word(page, "🎬")).to_be_visible()
    expect(box).to_have_value(text)
    expect(page.get_by_role("toolbar", name="Pick two words")).to_have_text(text)
    expect(page.locator(".katex")).to_have_count(0)


def test_two_clicked_words_are_pulled_apart_and_a_reload_restores_them(page, visit):
    visit(text=TEXT)
    word(page, "superb").click()
    expect(page.locator(".verdict")).to_have_text("Now pick a second word.")
    word(page, "isn't").click()
    expect_verdict(page, 3, 11)
    page.get_by_text("Pull apart", exact=True).click()
    expect_setting(page, "apart", "on")
    page.reload()
    expect(drawn_word(page, "superb", "apart")).to_have_count(6)
    expect_verdict(page, 3, 11)


def test_what_is_typed_or_chosen_after_a_click_is_in_the_link_and_back_undoes_it(page, visit):
    visit(text=TEXT, words="3,11")
    box, typed = page.get_by_label("Type a sentence"), f"{TEXT} and never dull"
    box.press("End")
    box.press_sequentially(" and never dull", delay=150)
    expect_setting(page, "text", typed)
    assert "words" not in page.url
    word(page, "never").click()
    word(page, "dull").click()
    expect_setting(page, "words", "13,14")
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name=DCNN, exact=True).click()
    expect(page).to_have_url(re.compile(re.escape(urlencode({"text": typed, "model": DCNN})) + "$"))
    page.go_back()
    expect(page.get_by_role("combobox", name="Model")).to_have_value(DEFAULT_MODEL)
    page.reload()
    expect(box).to_have_value(typed)
    expect(word(page, "never")).to_have_attribute("aria-pressed", "true")


def test_words_are_picked_by_keyboard_and_are_one_stop_for_tab(page, visit):
    visit(text=TEXT)
    word(page, "plot").focus()
    for key in ("Enter", "Escape", "Home", "Space", "End", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect_verdict(page, 0, 10)
    expect(page.locator("[data-token='10']")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("[data-reason='0']")).to_be_focused()


def test_a_click_on_a_word_of_the_figure_moves_the_filter_and_back_undoes_it(page, visit):
    visit(text=TEXT, model="sst2-mccnn", rank="activation")
    view = tfvis.load("sst2-mccnn").trace(TEXT).view()
    click_on(page, drawn_word(page, "The"))
    expect_setting(page, "filter", view.filter)
    switch = page.get_by_role("radio", name="The most active filter")
    expect(switch).not_to_be_checked()
    page.go_back()
    expect(switch).to_be_checked()


def test_a_reason_lights_its_path_and_a_firing_draws_its_taps(page, visit):
    visit(text=TEXT, model=DCNN)
    dimmed = chart(page, "network").locator("text[opacity='0.5']")
    expect(dimmed).to_have_count(0)
    reason = page.locator("[data-reason='1']")
    reason.press("Enter")
    expect(reason).to_have_attribute("aria-pressed", "true")
    expect(reason).to_be_focused()
    expect(dimmed.first).to_be_attached()

    box = chart(page, "network").get_by_text(re.compile(r"^filter \d+$")).first
    index = box.text_content().split()[1]
    click_on(page, box)
    expect_setting(page, "filter", index)
    expect(page.get_by_role("strong").filter(has_text=f"Filter {index} ")).to_be_visible()


def test_the_text_and_the_model_carry_over_between_pages(page, visit, settle):
    visit(text=TEXT, model=DCNN)
    page.get_by_role("link", name="Negation").click()
    expect(chart(page, "joint")).to_contain_text(DCNN)
    expect(page.get_by_label("Dynamic offsets")).to_be_checked()
    settle()
    page.get_by_role("link", name="Sentence").click()
    expect(page.get_by_label("Type a sentence")).to_have_value(TEXT)
    expect_setting(page, "text", TEXT)
    expect_setting(page, "model", DCNN)


def test_a_preset_opens_on_the_sentence_page_with_a_link_of_its_own(page, address):
    page.goto(f"{address}/negation?model={DCNN}")
    page.get_by_role("button", name="Change this sentence").click()
    expect(page.get_by_label("Type a sentence")).to_have_value("The film is not good.")
    page.reload()
    expect(word(page, "not")).to_have_attribute("aria-pressed", "true")
    expect(chart(page, "joint")).to_contain_text(DCNN)


def test_downloads_open(page, visit):
    visit(model=DCNN, text=TEXT, filter=3)
    page.get_by_role("button", name="Download").press("Enter")
    expect(page.get_by_text("A live page")).to_be_visible()
    files = {}
    for kind in ("SVG", "PNG", "PDF", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind, exact=True).first.press("Enter")
        files[kind] = download.value.path().read_bytes()
    assert b"sst2-tf-dcnn, with all offsets on" in files["SVG"]
    assert Image.open(io.BytesIO(files["PNG"])).convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert files["PDF"].startswith(b"%PDF")
    taps = tfvis.load(DCNN).trace(TEXT).view(filter=3).taps
    numbers = pd.read_csv(io.BytesIO(files["CSV"]))
    assert numbers["location"].dropna().tolist() == pytest.approx(list(taps["location"]), abs=1e-4)


def test_the_figure_is_on_the_first_screen_and_an_embedded_page_stays_so(page, visit):
    visit()
    expect(drawn_word(page, "boring")).to_be_in_viewport(ratio=1)
    visit(embed="true")
    page.get_by_text("Static offsets").click()
    expect_setting(page, "static", "off")
    expect_setting(page, "embed", "true")


def test_a_wheel_runs_from_another_folder(page, serve, root, tmp_path):
    site, pip = tmp_path / "site", [sys.executable, "-m", "pip", "install", "--quiet"]
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=root, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 100 * 2**20  # PyPI's limit
    subprocess.run([*pip, "--no-deps", "--target", site, wheel], check=True)
    check = "import sys, tfvis.cli.main as m; assert 'site' in m.__file__.split('/'); m.main()"
    with serve(command=[sys.executable, "-c", check], cwd=site) as url:
        page.goto(url)
        expect(drawn_word(page, "The")).to_be_visible()
    assert (site / "tfvis/app/.streamlit/config.toml").exists()
