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
from tfvis.explain.views import lead_firing

TEXT = "The acting is not, in truth, very convincing"


def chart(page):
    return page.locator(".st-key-chart_figure5 svg.marks")


def words(page):
    return chart(page).locator(".role-mark text[font-style]")


def click_above(page, word):
    expect(page.get_by_role("button", name="Download the figure")).to_be_visible()
    mark = words(page).filter(has_text=word)
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] - 20)


def expect_the_dot_over(page, word):
    expect(page).to_have_url(re.compile("position="))
    # Both are looked up afresh, since the words move when the chart is drawn again.
    page.wait_for_function(
        """word => {
            const marks = [...document.querySelectorAll(".st-key-chart_figure5 .role-mark > *")];
            const x = mark => mark?.getAttribute("transform")?.split(",")[0].slice(0, 13);
            const dots = marks.filter(mark => mark.matches("path[fill='#e0452b'][transform]"));
            return dots.map(x).includes(x(marks.find(mark => mark.textContent === word)));
        }""",
        arg=word,
    )


def headline(page):
    return page.locator(".st-key-headline")


def test_typing_redraws_the_chart_with_taps_where_the_model_read(page, address):
    page.goto(f"{address}/?model=sst2-tf-dcnn&rank=activation")
    expect(words(page).first).to_have_text("The")
    box = page.get_by_label("Type a sentence")
    box.fill("")
    box.press_sequentially(TEXT, delay=60)
    expect(words(page)).to_have_text(re.findall(r"\w+|,", TEXT))
    expect(box).to_have_value(TEXT)

    def x(mark):
        return float(re.match(r"translate\(([^,]+)", mark.get_attribute("transform"))[1])

    first, second = (x(words(page).nth(index)) for index in (0, 1))
    arrows = chart(page).locator("line[stroke='#2f86d6']").all()
    heads = [x(arrow) + float(arrow.get_attribute("x2")) for arrow in arrows]
    taps = tfvis.load("sst2-tf-dcnn").trace(TEXT).view().taps
    drawn = [(head - first) / (second - first) for head in heads]
    assert drawn == pytest.approx(list(taps["location"]), abs=0.01)


def test_markup_stays_text(page, address):
    page.goto(f"{address}/?{urlencode({'text': '$5 and $10 *stars* <b> 🎬', 'details': 'on'})}")
    expect(words(page)).to_have_text("$ 5 and $ 10 * stars * < b > 🎬".split())
    expect(page.get_by_text("The answer, beside others")).to_be_visible()
    expect(page.locator(".katex, [data-testid=stMain] :is(b, em)")).to_have_count(0)


def test_a_click_on_the_chart_moves_the_filter(page, address):
    page.goto(f"{address}/?{urlencode({'text': TEXT})}")
    click_above(page, "acting")
    expect_the_dot_over(page, "acting")


def test_a_reason_opens_its_filter_by_click_or_key_until_the_text_changes(page, address):
    long = "We went on a Tuesday. " * 30 + "The ending was not good at all. " + "Then we left. " * 9
    page.goto(f"{address}/?{urlencode({'text': long, 'model': 'sst2-tf-dcnn'})}")
    _, layer, index, *_ = lead_firing(tfvis.load("sst2-tf-dcnn").trace(long).shown_reasons[0])
    pooled = page.get_by_text(f"{layer} reads pooled positions")
    reason = page.locator("[data-reason='0']")
    expect(reason).to_contain_text("not good")
    reason.press("Enter")
    expect(pooled).to_be_visible()
    expect(headline(page)).to_contain_text(f"Filter {index} reads")
    expect(reason).to_have_attribute("aria-pressed", "true")
    expect(reason).to_be_focused()
    page.locator(".st-key-reader_1 button:visible").click()
    expect(pooled).to_be_hidden()
    expect(words(page).filter(has_text="good")).to_have_count(1)
    reason.click()
    expect(pooled).to_be_visible()
    page.get_by_label("Type a sentence").fill(TEXT)
    expect(pooled).to_be_hidden()


def test_a_click_on_a_pinned_row_brings_it_into_the_box(page, address):
    page.goto(f"{address}/?{urlencode({'text': 'It is dull', 'pin': TEXT})}")
    click_above(page, "acting")
    expect(page.get_by_label("Type a sentence")).to_have_value(TEXT)
    expect_the_dot_over(page, "acting")
    expect(chart(page)).to_contain_text("dull")


def test_a_link_restores_the_view_in_a_new_tab(page, address):
    page.goto(f"{address}/?model=sst2-tf-dcnn-paper&filter=7")
    page.get_by_label("Type a sentence").fill(TEXT)
    expect(words(page).last).to_have_text("convincing")
    page.get_by_text("Choose a filter, or turn offsets off").click()
    page.get_by_text("Static offsets", exact=True).click()
    expect(page).to_have_url(re.compile("static=off"))
    expect(page.get_by_text("with static offsets off")).to_be_visible()
    other = page.context.new_page()
    other.goto(page.url)
    expect(headline(other)).to_contain_text("Filter 7")
    expect(headline(page)).to_have_text(headline(other).text_content())
    expect(other.get_by_text("with static offsets off")).to_be_visible()


def test_the_text_and_the_model_carry_over_between_pages(page, address):
    page.goto(f"{address}/?{urlencode({'text': TEXT, 'model': 'sst2-tf-mccnn'})}")
    expect(words(page).last).to_have_text("convincing")
    signs = {
        "How it works": page.get_by_title("The tour"),
        "Sentence": page.get_by_text("Pin to compare", exact=True),
    }
    for title, sign in signs.items():
        page.get_by_role("link", name=title).click()
        expect(sign).to_be_visible()
        expect(page.get_by_label("Type a sentence")).to_have_value(TEXT)
        expect(page.get_by_role("combobox", name="Model")).to_have_value(
            re.compile("^sst2-tf-mccnn")
        )


def test_downloads_open(page, address):
    page.goto(f"{address}/?{urlencode({'model': 'sst2-tf-dcnn', 'text': TEXT, 'filter': 3})}")
    page.wait_for_function("window.tfvis")  # the script that looks after the focus
    page.get_by_role("button", name="Download the figure").press("Enter")
    expect(page.get_by_role("button", name="SVG", exact=True)).to_be_focused()
    files = {}
    for kind in ("SVG", "PNG", "PDF", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind, exact=True).click()
        files[kind] = download.value.path().read_bytes()
    assert b"sst2-tf-dcnn, with all offsets on" in files["SVG"]
    assert Image.open(io.BytesIO(files["PNG"])).convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert files["PDF"].startswith(b"%PDF")
    taps = tfvis.load("sst2-tf-dcnn").trace(TEXT).view(filter=3).taps
    numbers = pd.read_csv(io.BytesIO(files["CSV"]))
    assert numbers["location"].dropna().tolist() == pytest.approx(list(taps["location"]), abs=1e-4)


def test_an_embedded_page_stays_embedded(page, address):
    page.goto(f"{address}/?embed=true&embed_options=dark_theme")
    expect(page).to_have_url(re.compile(r"model=.*&embed=true&embed_options=dark_theme$"))
    page.get_by_label("Type a sentence").fill("Fine")
    expect(page).to_have_url(re.compile(r"(?=.*text=Fine)(?=.*embed=true)"))


def test_a_wheel_runs_from_another_folder(page, serve, root, tmp_path):
    site, pip = tmp_path / "site", [sys.executable, "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip, "--no-deps", "--no-build-isolation", "--target", site, root], check=True)
    check = "import sys, tfvis.cli.main as m; assert 'site' in m.__file__.split('/'); m.main()"
    with serve(command=[sys.executable, "-c", check], cwd=site) as url:
        page.goto(url)
        expect(words(page).first).to_have_text("The")
    assert (site / "tfvis/app/.streamlit/config.toml").exists()
