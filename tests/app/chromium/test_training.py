import re

from playwright.sync_api import expect


def test_a_run_outlives_its_tab_can_be_cancelled_and_its_model_used(
    page, address, tickets, tmp_path
):
    def button(name):
        return page.get_by_role("button", name=name)

    def open_the_form(file):
        page.locator("input[type=file]").set_input_files(file)
        page.get_by_text("Train", exact=True).click()

    # Long enough that the run is still going when it is cancelled.
    rows = [f"note {n} was about the order,{'ab'[n % 2]}" for n in range(2_000)]
    (tmp_path / "long.csv").write_text("\n".join(["text,label", *rows]))
    page.goto(f"{address}/data")
    open_the_form(tmp_path / "long.csv")
    button("Start training").click()
    expect(button("Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Upload it again")).to_be_visible()
    page.locator("svg.marks").hover(timeout=120_000)
    button("Cancel").click()
    expect(page.get_by_text("Training of long was cancelled")).to_be_visible()

    open_the_form(tickets)
    page.get_by_label("Name the model").fill("triage")
    page.get_by_label("Name the model").press("Enter")
    page.get_by_text("Predictions", exact=True).click()
    expect(button("Start training")).to_have_count(0)
    page.get_by_text("Train", exact=True).click()
    button("Start training").click()
    expect(page.get_by_text("triage is ready")).to_be_visible(timeout=180_000)
    button("Use this model").click()
    expect(page.get_by_text("Held-out rows only")).to_be_visible()
    page.get_by_role("link", name="Sentence").click()
    expect(page.get_by_text(re.compile(r"^(billing|bug|praise) \d")).first).to_be_visible()

    page.get_by_role("link", name="Your data").click()
    page.get_by_text("Train", exact=True).click()
    page.get_by_text("Your trained models").click()
    page.locator(".st-key-remove_triage button").click()
    button("Delete it").click()
    expect(page.get_by_text("Your trained models")).to_have_count(0)
    expect(page.get_by_text("is not available")).to_have_count(0)
