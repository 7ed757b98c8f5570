"""Back, typing and drafts, which only a browser can show."""

import re

from playwright.sync_api import expect

ENTRIES = "history.length"


def test_back_returns_to_the_same_list_place_and_model(page, address):
    page.goto(f"{address}/data?model=sst2-tf-mccnn&sample=on")
    page.get_by_role("button", name="text", exact=True).click()
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("text")
    page.locator("tbody tr[id=row-30]").click()
    current = page.locator("tr[aria-selected=true]")
    expect(current).to_have_id("row-30")
    text, entries = current.locator("td").nth(1).inner_text(), page.evaluate(ENTRIES)
    expect(page.locator(".tfvis-account .text")).to_have_text(text)

    page.get_by_role("button", name="Open").last.click()
    box = page.get_by_label("Type a sentence")
    expect(box).to_have_value(text)
    box.fill("")
    box.press_sequentially("So so", delay=200)
    expect(page).to_have_url(re.compile(r"text=So\+so"))
    assert page.evaluate(ENTRIES) == entries + 1

    page.go_back()
    expect(current).to_have_id("row-30")
    expect(current).to_contain_text(text)
    expect(current).to_be_in_viewport()
    expect(page.get_by_role("combobox", name="Model")).to_have_value(re.compile("^sst2-tf-mccnn"))


def test_escape_keeps_a_draft_and_a_pdf_can_hold_its_emoji(page, address):
    page.goto(address)
    page.get_by_role("button", name="Long text").click()
    draft = page.get_by_label(re.compile("^Paste up to"))
    draft.fill("Not good 🎬")
    draft.press("Escape")
    expect(draft).to_be_hidden()
    page.get_by_role("button", name="Long text").click()
    page.get_by_role("button", name="Show it").click()
    expect(page.locator("svg.marks").first).to_contain_text("🎬")

    page.get_by_role("button", name="Download the figure").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="PDF", exact=True).click()
    pdf = download.value.path().read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/Image" in pdf  # the emoji
    assert b"/Font" in pdf  # the other words, which stay text
