"""The parts of the page that no typing changes, worked out once by the app's own code."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from tfvis.corpus.atlas import gapped_phrases, words_of
from tfvis.errors import TfvisError
from tfvis.files import bundled
from tfvis.model import Model
from tfvis.negation import FILLERS, PRESETS

# A slide is a heading that links to a view, and the paragraph under it. The rest is notes.
_SLIDE = re.compile(r"^### \[(.+)\]\([^#)]*#(\S+)\)\n\n((?:.+\n)+)", re.MULTILINE)
_MOST_PATTERNS = 5
STOCK_FILLERS = " | ".join(FILLERS)


def slides() -> list[dict[str, Any]]:
    """From docs/lesson.md, so that the doc and the page have one source."""
    lesson = (bundled("docs") / "lesson.md").read_text("utf-8")
    return [
        {"title": title, "settings": dict(parse_qsl(link)), "caption": " ".join(caption.split())}
        for title, link, caption in _SLIDE.findall(lesson)
    ]


def presets(model: Model) -> list[dict[str, Any]]:
    """Negation's, and then the gapped phrases that the model found by itself."""
    found: list[dict[str, Any]] = []
    for each in PRESETS:
        with suppress(TfvisError):  # the model ignores one of its words
            own = _settings(each.text, *each.tokens(model), " | ".join(each.fillers))
            found.append({"name": each.name, "leans": each.leans, "settings": own})
    for row in gapped_phrases(model).to_dict("records"):
        own = _settings(row["text"], row["first"], row["second"], STOCK_FILLERS)
        found.append({"name": row["pattern"], "isFound": True, "settings": own})
    return found


def _settings(text: str, first: int, second: int, fillers: str) -> dict[str, str]:
    return {"text": text, "words": f"{first},{second}", "fillers": fillers}


def atlas_cards(model: Model) -> list[dict[str, Any]]:
    """A card for each filter, the greatest effect first."""
    entries = model.atlas.filters if model.atlas else []
    cards = []
    for entry in sorted(entries, key=lambda e: e.effect or e.fires, reverse=True):
        examples = {each.words: each.example for each in entry.typical}
        patterns = [(words, examples.get(words, words)) for words in words_of(entry)]
        cards.append(
            {
                **entry.model_dump(include={"filter", "fires", "favours"}),
                "words": [word for best in entry.words.values() for word, _ in best],
                "patterns": patterns[:_MOST_PATTERNS],
            }
        )
    return cards
