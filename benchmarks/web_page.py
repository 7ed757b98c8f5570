"""The page that needs no server, beside the app: keystroke to redrawn chart, and opening."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import servers
from benchmarks.browser import CHART, Typist, launch_time
from benchmarks.compare import Figure, in_turn, resident_peak
from tfvis.model import load
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL
from tfvis.web.document import page_html

_APP = "the app"


def figures() -> Iterator[Figure]:
    """The memory is the page's JavaScript heap with its arrays, beside the app's server."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "page.html")
        path.write_text(page_html(load(DEFAULT_MODEL)), "utf-8")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with servers.app() as app:
            ours, theirs = (Typist(browser.new_page(), url) for url in (path.as_uri(), app.url))
            times = in_turn(ours.keystroke, theirs.keystroke, rounds=80)
            peaks = _heap(ours.page), resident_peak(app.pid)
            for typist in (ours, theirs):
                typist.page.close()
        yield Figure("Web page: keystroke, median", _APP, times, peaks, faster_by=4)
        times = in_turn(
            lambda: _opening_time(browser, path), lambda: launch_time(browser, servers.app), 5
        )
        yield Figure("Web page: opening to first chart", _APP, times, peaks, faster_by=3)


def _opening_time(browser: Browser, path: Path) -> float:
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector(CHART)
        return time.perf_counter() - start


def _heap(page: Page) -> int:
    return int(page.evaluate("performance.memory.totalJSHeapSize"))
