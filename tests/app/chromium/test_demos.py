"""The atlas and the Negation page, on a projector's screen."""

import re

import pytest
from playwright.sync_api import expect


def test_a_card_opens_its_filter_and_a_pattern_its_sentence(page, address):
    page.goto(f"{address}/shapes")
    card = page.locator("[data-card='1']")
    number = card.locator("b").inner_text()
    for _ in range(2):  # a second click works too
        card.click()
        expect(page.get_by_role("heading", name=f"filter {number}")).to_be_in_viewport()
        expect(page.locator("[data-stale=true]")).to_have_count(0)
    expect(page).to_have_url(re.compile(f"filter={number}"))
    page.locator(".st-key-strongest_0 button:visible").click()
    expect(page.get_by_text(f"Filter {number} reads “")).to_be_visible()


@pytest.mark.parametrize(("demo", "charts"), [("gap", 2), ("scope", 5)])
def test_a_demo_fits_the_screen(page, address, demo, charts):
    page.goto(f"{address}/negation?model=sst2-tf-mccnn&demo={demo}")
    expect(page.locator("svg.marks")).to_have_count(charts)
    for part in page.locator("svg.marks").all()[:4]:
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(page.locator("svg.marks text[font-style]").filter(has_text="…")).to_have_count(0)


def test_a_preset_gives_the_focus_back(page, address):
    page.goto(f"{address}/negation?demo=gap")
    presets = page.get_by_role("button", name="Presets")
    presets.press("Enter")
    page.get_by_role("menuitem", name="not … bad").press("Enter")
    expect(page).to_have_url(re.compile("bad"))
    expect(presets).to_be_focused()
