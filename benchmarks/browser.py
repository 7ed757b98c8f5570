"""The app and the live page in Chromium: a keystroke, pulling two words apart, and starting."""

import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import servers
from benchmarks.compare import in_turn, resident_peak, row, sentence
from tfvis import load
from tfvis.folders import DEFAULT_MODEL
from tfvis.library import Library
from tfvis.web import live_page

_BARE, _CHART, _ROUNDS = "a bare page", "svg.marks", 25
_SETTLING = 1_000  # milliseconds, for the rest of a page to settle before the other is timed
_PULLED = {"text": "the film is not good but its cast was warm", "words": "3,4"}
# From an event to the first frame whose charts hold the word so many times.
_STOPWATCH = """([type, word, times]) => { window.redrawn = new Promise((resolve, reject) => {
    setTimeout(reject, 20000, new Error(`${word} was never drawn`));
    addEventListener(type, event => {
        const look = () => [...document.querySelectorAll('svg.marks text')]
            .filter(text => text.textContent === word).length >= times
            ? resolve(performance.now() - event.timeStamp) : requestAnimationFrame(look);
        look();
    }, {once: true, capture: true});
}) }"""


def rows() -> Iterator[str]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        path, model = Path(folder, "page.html"), load(DEFAULT_MODEL)
        path.write_text(live_page(model, load(Library().twin_of(model) or "")), "utf-8")
        with servers.app() as app, servers.bare_page() as bare:
            # Each has a window of its own, since a tab in the background is drawn late.
            urls = app.url, bare.url, path.as_uri()
            ours, theirs, live = (_Typist(browser.new_page(), url).keystroke for url in urls)
            times = in_turn(ours, theirs, _ROUNDS)
            yield row("A keystroke in the app", _BARE, times, resident_peak(app.pid), at_most=1.5)
            times = in_turn(partial(_pull_apart, browser.new_page(), app.url), ours, rounds=7)
            yield row("Pulling two words apart", "a keystroke", times, at_most=2)
            times = in_turn(live, ours, _ROUNDS // 2)
            work = f"A keystroke in the live page ({path.stat().st_size / 1e6:.1f} MB)"
            yield row(work, "the app", times, faster_by=6)
        for window in browser.contexts:
            window.close()
        ours, theirs = (partial(_launch, browser, to) for to in (servers.app, servers.bare_page))
        yield row("Launch to first chart", _BARE, in_turn(ours, theirs, rounds=2), at_most=1.5)


def _launch(browser: Browser, serve: Callable[[], AbstractContextManager[servers.Server]]) -> float:
    with browser.new_page() as page:
        start = time.perf_counter()
        with serve() as server:
            page.goto(server.url)
            page.wait_for_selector(_CHART)
            return time.perf_counter() - start


def _seconds_to_draw(page: Page, act: Callable[[], None], *awaited: str | int) -> float:
    page.evaluate(_STOPWATCH, awaited)
    act()
    milliseconds: float = page.evaluate("window.redrawn")
    page.wait_for_timeout(_SETTLING)
    return milliseconds / 1000


def _pull_apart(page: Page, url: str) -> float:
    """In a new text each time, so that no cache has met it."""
    text = f"{_PULLED['text']} {sentence(random.Random(), 20)}"
    page.goto(f"{url}/?{urlencode(_PULLED | {'text': text})}")
    page.wait_for_selector(_CHART)
    page.wait_for_timeout(_SETTLING)
    switch = page.get_by_text("Pull apart", exact=True)
    return _seconds_to_draw(page, switch.click, "click", "gap 8", 1)


class _Typist:
    """Retypes the last letter of the middle word of 30."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self.letter, chance = page, "a", random.Random(0)
        before, after = sentence(chance, 15), sentence(chance, 14)
        self.place = len(before) + 2
        page.goto(url)
        self.box = page.get_by_label("Type a sentence")
        self.box.fill(f"{before} za {after}")
        page.locator(_CHART).get_by_text("za", exact=True).first.wait_for()

    def keystroke(self) -> float:
        self.letter = chr(ord("a") + (ord(self.letter) - ord("a") + 1) % 26)
        self.box.evaluate("(box, at) => box.setSelectionRange(at, at + 1)", self.place)
        press = partial(self.page.keyboard.press, self.letter)
        return _seconds_to_draw(self.page, press, "keydown", f"z{self.letter}", 1)
