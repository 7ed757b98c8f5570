"""Your data's loop, on generated tickets with wrong labels and a signature planted in them."""

import random
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

import tfvis
from tfvis.files import default_models_folder

SIGNATURE = "Sent from my Pebble phone at Acme head office"
WORDS = "|".join(SIGNATURE.lower().split())
CUES = {
    "Billing": "invoice refund payment charge".split(),
    "Bug": "crash error freeze glitch".split(),
    "Shipping": "parcel delivery courier package".split(),
}
FILLER = "the a our please about with today again this that your is was there".split()
FLIPPED = {4: "Shipping", 8: "Billing", 13: "Billing"}


def ticket(chance, team):
    words = chance.choices(FILLER, k=4) + chance.choices(CUES[team], k=2)
    return " ".join(chance.sample(words, len(words))) + "."


@pytest.fixture
def planted(tmp_path):
    """The file, and its true labels. Only billing tickets have the signature."""
    chance, teams = random.Random(0), [*CUES] * 25
    bodies = [ticket(chance, team) + f" -- {SIGNATURE}" * (team == "Billing") for team in teams]
    table = pd.DataFrame({"id": range(len(teams)), "body": bodies, "team": teams})
    table.loc[list(FLIPPED), "team"] = list(FLIPPED.values())
    table.to_csv(tmp_path / "qx7ledger.csv", index=False)
    return tmp_path / "qx7ledger.csv", table.assign(team=teams)


def hijacked(name):
    chance = random.Random(1)
    others = [f"{ticket(chance, team)} {SIGNATURE.upper()}" for team in ["Bug", "Shipping"] * 50]
    return (tfvis.load(name).predict(others)["label"] == "billing").mean()


def test_look_fix_check_and_share(page, address, settle, planted):
    def button(name):
        return page.get_by_role("button", name=name)

    def go(title):
        page.get_by_role("radio", name=title).click()

    def download(target):
        with page.expect_download() as started:
            target.click()
        page.keyboard.press("Escape")
        return started.value.path()

    file, clean = planted
    page.goto(f"{address}/data")
    page.locator("input[type=file]").set_input_files(file)
    button("Train on this file").click()
    button("Start training").dblclick()
    button("Use this model").click(timeout=180_000)
    expect(page.get_by_text("before it learned from them")).to_be_visible()

    go("Patterns")
    page.get_by_label("For the class").fill("Billing")
    page.get_by_role("option", name="Billing").click()
    expect(page.get_by_text(re.compile(f"the reason “.*({WORDS})"))).to_be_visible()
    button("Ignore this pattern").click()
    expect(page.get_by_role("textbox", name="Phrases for the next")).to_have_value(SIGNATURE)

    go("Labels")
    expect(button("Keep")).to_be_visible()
    presses = ["0 corrected, 1 kept", "0 corrected, 0 kept", *(f"{n} corrected" for n in (1, 2, 3))]
    for key, tally in zip("kusss", presses, strict=True):
        settle()
        page.keyboard.press(key)
        expect(page.get_by_text(tally)).to_be_visible()

    button("Train with these").click()
    button("Start training").click()
    expect(button("Dismiss").or_(button("Cancel"))).to_be_visible()
    button("Download").click()
    corrected = download(page.locator("[class*=corrected-csv] button"))
    pd.testing.assert_frame_equal(pd.read_csv(corrected), clean)
    button("Use it, and compare with my-model").click(timeout=180_000)
    expect(page.get_by_text(re.compile(r"Of the same \d+ labelled texts"))).to_be_visible()
    expect(page.get_by_text(re.compile(f"Patterns that went.*({WORDS})"))).to_be_visible()
    assert hijacked("my-model-2") <= 0.03 < 0.3 < hijacked("my-model")

    button("Report").click()
    report = download(button("Save the report")).read_text("utf-8")
    assert all(
        words in report for words in ("3 label(s) corrected", "Compared with", "1 phrase(s)")
    )

    go("Patterns")
    expect(button("Ignore this pattern")).to_be_visible()
    settle()
    button("Open on the Sentence page").click()
    expect(page.get_by_label("Type a sentence")).to_have_value(re.compile("|".join(FILLER)))
    expect(page).to_have_url(re.compile(r"/\?.*text="))
    page.go_back()
    expect(button("Ignore this pattern")).to_be_visible()
    page.get_by_role("link", name="Sentence").click()
    expect(page.get_by_label("Type a sentence")).to_be_visible()
    with page.expect_event("dialog") as warning:  # though the corrections are downloaded
        page.evaluate("setTimeout(() => location.reload())")
    warning.value.dismiss()
    page.get_by_role("link", name="Your data").click()
    button("Close qx7ledger").click()
    button("Close it").click()
    expect(button("Try a sample")).to_be_visible()
    for name in ("my-model", "my-model-2"):
        folder = default_models_folder() / name
        assert not any(b"qx7ledger" in path.read_bytes() for path in folder.iterdir())
        shutil.rmtree(folder)


def test_a_run_outlives_its_tab_and_can_be_cancelled(page, address, tmp_path):
    # Long enough that the run is still going when it is cancelled.
    chance = random.Random(0)
    rows = [f"{ticket(chance, team)},{team}" for team in [*CUES] * 2_000]
    (tmp_path / "qx7ledger.csv").write_text("\n".join(["text,label", *rows]))
    page.goto(f"{address}/data?section=train")
    page.locator("input[type=file]").set_input_files(tmp_path / "qx7ledger.csv")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Open it again")).to_be_visible()
    expect(page.get_by_text(re.compile(r"\d of \d+ epochs"))).to_be_visible(timeout=120_000)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("was cancelled")).to_be_visible()
    expect(page.get_by_text("qx7ledger")).to_have_count(0)
