"""docs/lesson.md as slides, so that the doc and the page have one source."""

import re
from typing import NamedTuple

from tfvis.files import bundled

# A slide is a heading that links to a view, and the paragraph under it. The rest is notes.
_SLIDE = re.compile(r"^### \[(.+)\]\([^#)]*#(\S+)\)\n\n((?:.+\n)+)", re.MULTILINE)


class Slide(NamedTuple):
    title: str
    settings: str  # the address's fragment
    caption: str


def slides() -> list[Slide]:
    lesson = (bundled("docs") / "lesson.md").read_text("utf-8")
    return [
        Slide(title, settings, " ".join(caption.split()))
        for title, settings, caption in _SLIDE.findall(lesson)
    ]
