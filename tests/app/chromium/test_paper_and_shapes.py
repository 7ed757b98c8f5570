import re

import pytest
from playwright.sync_api import expect


def test_a_card_opens_its_filter_and_a_pattern_its_sentence(page, address, settle):
    page.goto(f"{address}/shapes?model=sst2-tf-mccnn")
    cards = page.get_by_role("region", name="Filters").get_by_role("button")

    def expect_open(card):
        expect(card).to_have_attribute("aria-pressed", "true")
        index = card.get_attribute("value")
        expect(
            page.get_by_role("heading", name=f"conv1, filter {index}", exact=True)
        ).to_be_visible()
        settle()
        return index

    cards.nth(1).click()
    expect_open(cards.nth(1))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect_open(cards.nth(2))
    page.reload()
    index = expect_open(cards.nth(2))

    pattern = page.locator(".st-key-pattern_0 button:visible")
    word = pattern.locator("p").inner_text().split()[0]
    pattern.click()
    expect(page.get_by_role("textbox").first).to_have_value(re.compile(re.escape(word)))
    expect(page).to_have_url(re.compile(rf"filter={index}\b"))


@pytest.mark.parametrize(
    ("button", "shown"),
    [
        ("link_b", "Filter 38 reads “but … effective”"),
        ("but", "conv1, filter 38"),
        ("sst2-tf-dcnn-paper", "Its static taps"),
    ],
)
def test_a_figure_of_the_paper_opens_in_its_page_with_a_link(page, address, settle, button, shown):
    page.goto(f"{address}/evidence")
    page.locator(f".st-key-open_{button} button:visible").click()
    expect(page.get_by_text(shown).first).to_be_visible()
    expect(page).to_have_url(re.compile("model=sst2-tf-dcnn-paper"))
    settle()
    page.reload()
    expect(page.get_by_text(shown).first).to_be_visible()
