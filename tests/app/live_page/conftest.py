from urllib.parse import urlencode

import pytest
from click.testing import CliRunner

from tfvis.cli.main import tfvis
from tfvis.library import DEFAULT_MODEL
from tfvis.web import live_page


class LivePage:
    """A tab with a live page in it."""

    def __init__(self, page, path):
        self.page = page
        page.goto(path.as_uri())
        page.wait_for_selector("body.opened")

    def go(self, fragment="", **settings):
        """Returns once the page has taken the new address."""
        follow = """fragment => new Promise(done => {
            if (location.hash.slice(1) === fragment) return done();
            addEventListener('hashchange', () => done(), {once: true});
            location.hash = fragment;
        })"""
        self.page.evaluate(follow, fragment or urlencode(settings))

    def explain(self, texts):
        return self.page.evaluate("texts => Promise.all(texts.map(tfvis.explain))", texts)

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def figure(self, name):
        """The figure under the tour's stage whose name has these words."""
        tile = self.page.locator("#readout p", has=self.page.locator("small", has_text=name))
        return tile.locator("b").inner_text().replace("−", "-")


@pytest.fixture
def open_page(page, tmp_path):
    def run(model, twin=None, **options):
        path = tmp_path / "page.html"
        path.write_text(live_page(model, twin, **options), "utf-8")
        return LivePage(page, path)

    return run


@pytest.fixture(scope="session")
def shipped_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "site/index.html"
    result = CliRunner().invoke(tfvis, ["page", DEFAULT_MODEL, "--out", str(path)])
    assert (result.exit_code, result.stderr) == (0, "")
    return path


@pytest.fixture
def shipped(page, shipped_file):
    return LivePage(page, shipped_file)
