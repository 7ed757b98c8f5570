"""Each link in docs/lesson.md opens, and shows what the lesson says that it does."""

import re
from pathlib import Path

import pytest

LESSON = (Path(__file__).parents[2] / "docs/lesson.md").read_text()
SHOWN = {
    "/tour?step=1": r"a row of 5 \*\*taps",
    "/tour?step=3": "With this filter dilated",
    "/": "read “not … boring”",
    "/tour?step=5&drag=-0.5": r"reads 50% “,” \+ 50% “boring”",
    "/negation?gap=0": "carries “not … good”.+plain twin does as well",
    "/?dynamic=off": r"positive (9\d|100)\.\d%.+dynamic offsets off.+?negative [5-9]\d\.\d%",
    "/?text=The+plot+is+anything+but+dull.": r"negative [5-9]\d\.\d%",
    "/negation?model=sst2-tf-dcnn-paper&sweep=on": r"Right on [56]\d\.\d%",
    "/negation?model=sst2-tf-mccnn": "carries “not … good”",
    "/shapes?word=boring": "respond to “boring”",
}


def test_every_link_is_listed_here():
    assert re.findall(r"\(http://localhost:8501(\S+?)\)", LESSON) == list(SHOWN)


@pytest.mark.parametrize("address", SHOWN)
def test_a_link_shows_what_the_lesson_says(open_link, address):
    app = open_link(address)
    assert not app.warning
    assert re.search(SHOWN[address], app.words(), re.S)
