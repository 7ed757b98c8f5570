import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit
from urllib.request import urlopen

import pyarrow as pa
import pytest
from playwright.sync_api import expect, sync_playwright
from streamlit.testing.v1 import AppTest

from tfvis.files import bundled


class App(AppTest):
    """Ways to read a page, for any AppTest."""

    def words(self):
        kinds = (self.text, self.caption, self.markdown, self.info, self.warning, self.success)
        html = [element.proto.body for element in self.get("html")]
        html = [body for body in html if "<script>" not in body] + self._sent("html")
        return "\n".join([element.value for kind in kinds for element in kind] + html)

    def charts(self):
        return [json.loads(element.proto.spec) for element in self.get("vega_lite_chart")]

    def chart_data(self, number):
        """That chart's tables, by name."""
        datasets = self.get("vega_lite_chart")[number].proto.datasets
        return {each.name: pa.ipc.open_stream(each.data.data).read_pandas() for each in datasets}

    def tables(self):
        return [element.value for element in self.dataframe]

    def downloads(self):
        """Opens the page's download menu, and gives its files' names."""
        self.session_state["downloads"] = True
        return [button.key.removeprefix("save_") for button in self.run().get("download_button")]

    def press(self, label):
        return next(button for button in self.button if button.label == label).click().run()

    def _sent(self, field):
        """That field of each custom component's data."""
        components = (json.loads(each.proto.json) for each in self.get("bidi_component"))
        return [data[field] for data in components if field in data]

    def _run(self, *arguments, **options):
        super()._run(*arguments, **options)
        assert not self.exception, self.exception[0].stack_trace
        return self


@pytest.fixture
def open_link(monkeypatch):
    """Runs the app on an address such as "negation?gap=2", with keywords as further settings."""
    monkeypatch.syspath_prepend(bundled("app"))
    # Streamlit leaves its script as __main__, which processes spawned by later tests would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])

    def run(address="", **settings):
        parts = urlsplit(address)
        app = App(bundled("app") / "streamlit_app.py", default_timeout=60)
        if page := parts.path.strip("/"):
            app.switch_page(f"views/{page}/{page}.py")
        app.query_params = parse_qs(parts.query) | settings
        return app.run()

    return run


@pytest.fixture(scope="session")
def serve():
    @contextmanager
    def start(*flags, command=(sys.executable, "-m", "tfvis"), **options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        arguments = [*command, "app", "--no-browser", f"--port={port}", *flags]
        with subprocess.Popen(arguments, **options) as server:
            try:
                while not _answers(f"http://127.0.0.1:{port}/_stcore/health"):
                    assert server.poll() is None, "the server stopped"
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.terminate()

    return start


@pytest.fixture(scope="session")
def address(serve):
    with serve() as url:
        yield url


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("Chromium is not installed: there is no `chromium` on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A tab that may load nothing from another host, and raise no script error."""
    problems = []

    def check(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            problems.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.on("request", check)
        context.on("weberror", lambda error: problems.append(error.error))
        yield context.new_page()
    assert problems == []


@pytest.fixture
def settle(page):
    """Waits until the app has ended its run. Prefer `expect` on what the test needs."""

    def wait():
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        expect(page.locator("[data-stale=true], [data-testid=stSkeleton]")).to_have_count(0)
        assert not page.get_by_test_id("stException").count()

    return wait


def _answers(url):
    try:
        with urlopen(url):
            return True
    except OSError:
        return False
