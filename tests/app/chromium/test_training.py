"""Your data's loop, on generated tickets with wrong labels and a signature planted in them."""

import random
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import tfvis
from tfvis.folders import removable

SIGNATURE = "Sent from my Pebble phone at Acme head office"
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


def test_look_fix_check_and_share(page, address, planted):
    def button(name):
        return page.get_by_role("button", name=name)

    def go(*titles):
        for title in titles:
            page.get_by_text(title, exact=True).click()

    def download(name):
        with page.expect_download() as started:
            button(name).click()
        return started.value.path()

    file, clean = planted
    page.goto(f"{address}/data")
    page.locator("input[type=file]").set_input_files(file)
    button("Train on this file").click()
    button("Start training").dblclick()
    button("Use this model").click(timeout=180_000)
    expect(page.get_by_text("before it learned from them")).to_be_visible()

    go("Patterns")
    part = re.compile(rf"\b({SIGNATURE.replace(' ', '|')})\b.*Billing", re.IGNORECASE)
    page.get_by_role("row", name=part).first.get_by_text("Ignore this").click()
    expect(page.get_by_role("textbox", name="Phrases for the next")).to_have_value(SIGNATURE)

    go("2 Fix")
    expect(button("Keep")).to_be_visible()
    presses = ["0 corrected, 1 kept", "0 corrected, 0 kept", *(f"{n} corrected" for n in (1, 2, 3))]
    for key, tally in zip("kusss", presses, strict=True):
        page.keyboard.press(key)
        expect(page.get_by_text(tally)).to_be_visible()
    page.get_by_role("link", name="Sentence").click()
    expect(page.get_by_label("Type a sentence")).to_be_visible()
    with page.expect_event("dialog") as warning:
        page.evaluate("setTimeout(() => location.reload())")
    warning.value.dismiss()
    page.get_by_role("link", name="Your data").click()
    pd.testing.assert_frame_equal(pd.read_csv(download("Corrected CSV")), clean)

    button("Train with these").click()
    button("Start training").click()
    button("Use it, and compare with my-model").click(timeout=180_000)
    expect(page.get_by_text(re.compile(r"Of the same \d+ labelled texts"))).to_be_visible()
    expect(page.locator(".st-key-went")).to_contain_text(re.compile("pebble|acme|sent|office"))
    assert hijacked("my-model-2") <= 0.03 < 0.3 < hijacked("my-model")

    go("4 Share")
    report = download("Download the report").read_text("utf-8")
    assert all(words in report for words in ("3 label(s) corrected", "Compared with", SIGNATURE))

    page.reload()  # The corrections are downloaded, so nothing asks.
    for name in ("my-model", "my-model-2"):
        assert not any(b"qx7ledger" in path.read_bytes() for path in removable()[name].iterdir())
    go("Your trained models")
    for name in ("my-model", "my-model-2"):
        page.locator(f".st-key-remove_{name} button").click()
        button("Delete it").click()
        expect(page.locator(f".st-key-remove_{name}")).to_have_count(0)
    expect(page.get_by_text("is not available")).to_have_count(0)


def test_a_run_outlives_its_tab_and_once_cancelled_can_be_removed(page, address, tmp_path):
    # Long enough that the run is still going when it is cancelled.
    rows = [f"note {n} was about the order,{'ab'[n % 2]}" for n in range(2_000)]
    (tmp_path / "qx7ledger.csv").write_text("\n".join(["text,label", *rows]))
    page.goto(f"{address}/data?section=train")
    page.locator("input[type=file]").set_input_files(tmp_path / "qx7ledger.csv")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Upload it again")).to_be_visible()
    expect(page.get_by_text(re.compile("epoch [3-9]"))).to_be_visible(timeout=120_000)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("was cancelled")).to_be_visible()
    expect(page.get_by_text("qx7ledger")).to_have_count(0)
    page.get_by_text("Your trained models", exact=True).click()
    page.locator("[class*=st-key-cancelled_] button").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.get_by_text("cancelled")).to_have_count(0)
