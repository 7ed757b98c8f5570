"""The live page: its size, a keystroke and opening beside the app, and a step of a drag."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import servers
from benchmarks.browser import CHART, Typist, launch_time
from benchmarks.compare import Figure, in_turn, resident_peak
from tfvis import load
from tfvis.library import DEFAULT_MODEL, Library
from tfvis.web import live_page

_APP = "the app"
_LARGEST = 20  # megabytes
# Resolves in the first frame in which the tour's figures have changed.
_STOPWATCH = """() => { window.redrawn = new Promise(resolve => {
    const figures = () => document.getElementById('readout').textContent, before = figures();
    addEventListener('pointermove', event => {
        const look = () => figures() !== before
            ? resolve(performance.now() - event.timeStamp) : requestAnimationFrame(look);
        look();
    }, {once: true, capture: true});
}) }"""


class Size(NamedTuple):
    megabytes: float

    def row(self) -> str:
        target = f"≤ {_LARGEST} MB" + ("" if self.megabytes <= _LARGEST else ", **missed**")
        return f"| Web page: the file, with the twin | | | {self.megabytes:.1f} MB | {target} | |"


def figures(rounds: int = 80, launches: int = 5) -> Iterator[Figure | Size]:
    """The memory is the page's JavaScript heap with its arrays, beside the app's server."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path, model = Path(folder, "page.html"), load(DEFAULT_MODEL)
        path.write_text(live_page(model, load(Library([]).twin_of(model) or "")), "utf-8")
        yield Size(path.stat().st_size / 1e6)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with servers.app() as app:
            ours, theirs = (Typist(browser.new_page(), url) for url in (path.as_uri(), app.url))
            times = in_turn(ours.keystroke, theirs.keystroke, rounds)
            peaks = _heap(ours.page), resident_peak(app.pid)
            theirs.page.close()
        yield Figure("Web page: keystroke, median", _APP, times, peaks, faster_by=6)

        dragger = _Dragger(browser.new_page(), ours.page.url)
        times = in_turn(dragger.step, ours.keystroke, rounds)
        heaps = _heap(dragger.page), _heap(ours.page)
        yield Figure("Web page: a step of a drag, median", "a keystroke", times, heaps, at_most=1)
        for page in (dragger.page, ours.page):
            page.close()

        times = in_turn(
            lambda: _opening_time(browser, path),
            lambda: launch_time(browser, servers.app),
            launches,
        )
        yield Figure("Web page: opening to first chart", _APP, times, peaks, faster_by=4)


class _Dragger:
    """Holds a tap in the tour, on the text that `url` names, and moves it to and fro."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self.way = page, 1
        page.goto(f"{url}&view=tour&step=5")
        tap = page.locator(".tap.chosen")
        tap.hover()
        box = tap.bounding_box()
        assert box
        self.x, self.y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.down()

    def step(self) -> float:
        self.way = -self.way
        self.page.evaluate(_STOPWATCH)
        self.page.mouse.move(self.x + 12 * self.way, self.y)
        milliseconds: float = self.page.evaluate("window.redrawn")
        self.page.wait_for_timeout(300)  # the rest of the page settles before the other is timed
        return milliseconds / 1000


def _opening_time(browser: Browser, path: Path) -> float:
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector(CHART)
        return time.perf_counter() - start


def _heap(page: Page) -> int:
    return int(page.evaluate("performance.memory.totalJSHeapSize"))
