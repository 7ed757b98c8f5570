"""docs/lesson.md: each slide shows what its caption says of the default model."""

import re
from urllib.parse import parse_qsl

from playwright.sync_api import expect

from tfvis.web.exhibits import slides

SHOWN = {  # by slide: a part of the page, and what it says
    "A classifier that shows its reasons": ("#account", r"^\s*positive.*filter\.not … boring skip"),
    "A word is a vector": ("#readout", r"reads 100% “\w+”"),
    "A filter slides": ("#readout", "no offsets (negative|neutral)"),
    "Between two words": ("#readout", r"reads \d\d?% \S+ \+ \d\d?% "),
    "A tap fetches its word": ("#readout", r"([6-9]\d|100)% “(not|boring)”.*positive"),
    "From filters to the answer": ("#tour-view", "not … boring.*together.*positive.*neutral ±"),
    "Without the moving taps": ("#account", r"^\s*(negative|neutral).*dynamic offsets off"),
    "A blend has a slope": ("#readout", "Uphill is to the"),
    "Stuck, three words away": ("#readout", "100% “"),
    "A pointer looks further": ("#readout", r"([6-9]\d|100)% “(not|boring)”"),
    "Pull two words apart": ("#line", "in 3 of 3 rows.*a tap that moves to follow"),
    "Same words, opposite answers": ("#sentence-view", "“not” and “dull”.*twin is right in"),
    "No opinion": ("#account", r"^\s*neutral"),
    "A real failure": ("#account", r"^\s*positive.*filter\.(Oh )?wonderful"),
}
# The lowest part of each view that a class must see.
LOWEST = "#figure5, #tour-filter, #effects, #joint"


def open_slide(live, title, **more):
    live.go(**next(each["settings"] for each in slides() if each["title"] == title) | more)


def test_the_arrow_keys_step_through_true_slides_that_fit_a_projector(shipped, root):
    page, lesson = shipped.page, (root / "docs/lesson.md").read_text("utf-8")
    assert re.findall(r"^### \[(.+?)\]", lesson, re.M) == list(SHOWN)
    page.get_by_role("button", name="Start the lesson").click()
    for number, (slide, (part, words)) in enumerate(zip(slides(), SHOWN.values(), strict=True), 1):
        expect(page.locator("#slide-caption b").first).to_have_text(slide["title"])
        expect(page.locator(part)).to_have_text(re.compile(words, re.S))
        assert dict(parse_qsl(page.url.split("#")[1])) == slide["settings"]
        assert slide["settings"]["lesson"] == str(number)
        bar = page.locator("#lesson").bounding_box()
        for box in (each.bounding_box() for each in page.locator(LOWEST).all()):
            assert not box or box["y"] + box["height"] <= bar["y"], slide["title"]
        page.keyboard.press("ArrowRight")
    for fragment in re.findall(r"index\.html#(view=[^)]+)", lesson):
        shipped.go(fragment)
        view = dict(parse_qsl(fragment))["view"]
        expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#view={view}")


def test_a_tap_and_the_box_keep_their_keys_and_another_text_leaves_the_slide(shipped):
    page, caption = shipped.page, shipped.page.locator("#slide-caption")
    shipped.go(lesson=5)
    for taker in (page.get_by_label("Drag the tap"), page.get_by_label("Type a sentence")):
        taker.press("ArrowLeft")
        expect(caption).to_contain_text("A square tap")
    page.get_by_label("Type a sentence").fill("Great food, terrible service.")
    expect(caption).to_contain_text("You have left this slide")
    for keys, number in ((["Escape", "ArrowLeft"], 4), (["PageDown"], 5)):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#slide-count")).to_contain_text(f"{number} of")


def test_the_drags_and_buttons_do_what_the_captions_say(shipped):
    page = shipped.page
    open_slide(shipped, "A tap fetches its word")
    before = float(shipped.figure("activation here"))
    for drag in (-1, 1):
        open_slide(shipped, "A tap fetches its word", drag=drag)
        assert float(shipped.figure("activation here")) < before

    for title, outlook in (
        ("A blend has a slope", "At the top"),
        ("Stuck, three words away", "Stuck"),
    ):
        open_slide(shipped, title)
        for _ in range(12):
            page.get_by_role("button", name="Take a gradient step").click()
        assert shipped.figure("outlook").startswith(outlook)

    (mixed,) = shipped.explain(["Great food, terrible service."])
    assert {each["towards"] for each in mixed["reasons"][:2]} == {"positive", "negative"}
