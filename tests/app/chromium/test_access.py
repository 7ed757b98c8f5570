"""Every click works, and so do the keyboard and a screen reader."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def settle(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.locator("[data-stale=true], [data-testid=stSkeleton]")).to_have_count(0)
    assert not page.get_by_test_id("stException").count()


def test_the_same_cell_can_be_clicked_again(page, address):
    page.goto(f"{address}/data?sample=on&section=accuracy")
    for _ in range(2):
        page.locator(".st-key-chart_confusion .mark-rect path").first.click(
            position={"x": 9, "y": 9}
        )
        expect(page.get_by_text("are negative and answered negative")).to_be_visible()
        page.get_by_role("button", name="Show all mistakes").click()
        expect(page.get_by_text("the most confident first")).to_be_visible()


def test_tab_passes_through_a_table_and_only_enter_chooses(page, address):
    page.goto(f"{address}/data?model=sst2-tf-dcnn&sample=on&section=patterns")
    headline, table = page.get_by_text("have the reason"), page.get_by_role("grid").first
    before = headline.inner_text()
    table.get_by_role("columnheader").last.get_by_role("button").press("Tab")
    expect(table.locator("#row-0")).to_be_focused()
    page.keyboard.press("Tab")
    expect(table.get_by_role("button", name="Ignore this").first).to_be_focused()
    page.keyboard.press("Tab")
    expect(table.locator(":focus")).to_have_count(0)
    page.get_by_role("button", name="Next", exact=True).click()  # a run that would show any choice
    expect(page.get_by_role("grid").last.locator("[aria-selected=true]")).to_have_id("row-1")
    expect(headline).to_have_text(before)

    table.locator("#row-0").press("ArrowDown")
    page.keyboard.press("Enter")
    expect(headline).to_contain_text(f"“{table.locator('#row-1 td').first.inner_text()}”")


def test_axe_finds_nothing_on_any_page_in_either_theme(page, address):
    page.goto(f"{address}/data?model={DEFAULT_MODEL}&sample=on")
    expect(page.get_by_role("grid")).to_be_visible()
    found = []
    for title in ("Your data", "Sentence", "Negation", "Filter shapes", "How it works", "Evidence"):
        if title != "Your data":
            page.get_by_role("link", name=title).click()
            expect(page).to_have_title(re.compile(title))
        settle(page)
        for theme, rules in (("dark", ["color-contrast"]), ("light", STANDARDS)):
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
            page.wait_for_function("document.getAnimations().length === 0")
            options = {"runOnly": rules, "resultTypes": ["violations"]}
            for rule in Axe().run(page, options=options).response["violations"]:
                found += [(title, theme, rule["id"], node["html"]) for node in rule["nodes"]]
    assert found == []
