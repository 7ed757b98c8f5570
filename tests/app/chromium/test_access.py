"""Every page suits a screen reader, and can be read in either theme."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


@pytest.mark.parametrize("path", ["", "evidence", "negation", "shapes", "tour", "data?sample=on"])
def test_axe_finds_nothing(page, address, settle, path):
    page.goto(f"{address}/{path}")
    expect(page.locator("svg.marks, iframe, [data-testid=stDataFrame]").first).to_be_attached()
    settle()
    found = []
    for theme, rules in (("dark", ["color-contrast"]), ("light", STANDARDS)):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        page.wait_for_function("document.getAnimations().length === 0")
        options = {"runOnly": rules, "resultTypes": ["violations"]}
        for rule in Axe().run(page, options=options).response["violations"]:
            found += [(theme, rule["id"], node["html"][:200]) for node in rule["nodes"]]
    assert found == []
