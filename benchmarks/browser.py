"""Launch to first chart, and keystroke to redrawn chart, in Chromium."""

import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import servers
from benchmarks.compare import Figure, in_turn, resident_peak
from benchmarks.sentences import sentence

_BARE = "a bare page"
CHART = "svg.marks"
# Resolves in the first frame whose chart holds the word as it has been retyped.
_STOPWATCH = """word => { window.redrawn = new Promise(resolve => {
    addEventListener('keydown', event => {
        const look = () => [...document.querySelectorAll('svg.marks text')]
            .some(text => text.textContent === word)
            ? resolve(performance.now() - event.timeStamp) : requestAnimationFrame(look);
        look();
    }, {once: true, capture: true});
}) }"""


def figures() -> Iterator[Figure]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with servers.app() as ours, servers.bare_page() as bare:
            typists = [Typist(browser.new_page(), server.url) for server in (ours, bare)]
            times = in_turn(typists[0].keystroke, typists[1].keystroke, rounds=80)
            peaks = resident_peak(ours.pid), resident_peak(bare.pid)
            for typist in typists:
                typist.page.close()
        for name, percentile in (("median", 50), ("95th percentile", 95)):
            yield Figure(f"Keystroke, {name}", _BARE, times, peaks, 1.5, percentile=percentile)
        launch = partial(launch_time, browser)
        times = in_turn(lambda: launch(servers.app), lambda: launch(servers.bare_page), rounds=5)
        yield Figure("Launch to first chart", _BARE, times, peaks, at_most=1.5)


def launch_time(
    browser: Browser, serve: Callable[[], AbstractContextManager[servers.Server]]
) -> float:
    with browser.new_page() as page:
        start = time.perf_counter()
        with serve() as server:
            page.goto(server.url)
            page.wait_for_selector(CHART)
            return time.perf_counter() - start


class Typist:
    """Retypes the last letter of the middle word of 30."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self.chance, self.letter = page, random.Random(0), "a"
        before, after = sentence(self.chance, 15), sentence(self.chance, 14)
        self.place = len(before) + 2
        page.goto(url)
        self.box = page.get_by_label("Type a sentence")
        self.box.fill(f"{before} za {after}")
        page.locator(CHART).get_by_text("za", exact=True).wait_for()

    def keystroke(self) -> float:
        self.letter = chr(ord("a") + (ord(self.letter) - ord("a") + 1) % 26)
        self.box.evaluate("(box, at) => box.setSelectionRange(at, at + 1)", self.place)
        self.page.evaluate(_STOPWATCH, f"z{self.letter}")
        self.page.keyboard.press(self.letter)
        milliseconds: float = self.page.evaluate("window.redrawn")
        self.page.wait_for_timeout(300)  # the rest of the page settles before the other is timed
        return milliseconds / 1000
