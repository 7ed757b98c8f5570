"""How it works shows the live page's tour, and keeps its settings in the app's link."""

import re

from playwright.sync_api import expect

from tfvis.library import DEFAULT_MODEL


def test_the_tour_follows_the_link_and_is_sent_once(page, address):
    sizes = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: sizes.append(len(f))))
    page.goto(f"{address}/tour?model=sst2-tf-dcnn&step=4&text=It+is+not+at+all+good")
    expect(page.get_by_role("paragraph").filter(has_text="conv2").first).to_be_visible()
    expect(page.locator("svg").get_by_text("conv2").first).to_be_visible()
    page.get_by_role("button", name=DEFAULT_MODEL).click()
    tour = page.frame_locator("iframe[title='The tour']")
    expect(tour.locator("[aria-current=step]")).to_contain_text("4")
    expect(tour.locator("#stage")).to_contain_text("good")

    tour.get_by_label("Drag the tap").press("ArrowLeft")
    expect(page).to_have_url(re.compile("drag=-0"))
    page.get_by_label("Type a sentence").fill("It is not at all bad")
    expect(tour.locator("#stage")).to_contain_text("bad")
    tour.get_by_role("button", name="Next", exact=True).click()
    expect(page).to_have_url(re.compile("step=5"))
    page.go_back()
    expect(tour.locator("[aria-current=step]")).to_contain_text("4")

    tour.get_by_role("button", name="6 The answer").click()
    tour.get_by_role("button", name="Reasons").click()
    expect(page.locator(".tfvis-account")).to_contain_text("bad")
    page.get_by_role("link", name="How it works").click()
    expect(tour.locator("#stage")).to_contain_text("bad")
    assert sum(size > 1_000_000 for size in sizes) == 1
