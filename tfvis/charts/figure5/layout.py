"""Figure 5's data: views in, a list of rows for each kind of mark out.

Places are positions of the layer's input. The specification turns them into pixels, so that it
stays the same for every text, and the web page can draw with it too.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from tfvis.explain.views.filter_view import FilterView

Row = dict[str, Any]
WORD_LINE = 13  # pixels
_CHUNK_LINES = 7
_CARRIED_WORDS = 26  # pixels


@dataclass(frozen=True)
class Bands:
    """Pixels from the top of one sentence's row."""

    filter: int
    heads: int
    plot_top: int
    baseline: int
    bottom: int
    headed: bool = True
    least_share: float = 0.1  # of the filter's positive score, for a tap's score to be printed

    def for_chunks(self) -> Bands:
        """With room for words under the taps' scores, and for a column of words at each place."""
        baseline = self.baseline + _CARRIED_WORDS
        return replace(
            self,
            plot_top=self.plot_top + _CARRIED_WORDS,
            baseline=baseline,
            bottom=baseline + (_CHUNK_LINES + 1) * WORD_LINE,
        )


FULL = Bands(filter=29, heads=58, plot_top=104, baseline=176, bottom=244, least_share=0)
STACKED = Bands(filter=27, heads=50, plot_top=88, baseline=126, bottom=190)
COMPACT = Bands(filter=9, heads=28, plot_top=50, baseline=70, bottom=112, headed=False)


def lay_out(views: Sequence[FilterView], bands: Bands) -> dict[str, list[Row]]:
    """The sentences start under each other, and share one scale of activation."""
    origins = [int(view.units["position"].iloc[0]) for view in views]
    places = [
        place - origin
        for view, origin in zip(views, origins, strict=True)
        for place in _places(view)
    ]
    highest = max(float(view.curve["activation"].max()) for view in views) or 1.0
    characters = max(map(_characters_a_word, views))
    marks: dict[str, list[Row]] = {"sentences": [], "curve": [], "taps": [], "words": []}
    for row, (view, origin) in enumerate(zip(views, origins, strict=True)):
        frame = {
            "row": row,
            "left": origin + min(places) - 0.5,
            "slots": max(places) - min(places) + 1.0,
            "flipped": _runs_right_to_left(view),
        }
        letter = f"({chr(ord('a') + row % 26)}) " if len(views) > 1 else ""
        marks["sentences"].append(frame | _sentence(view, letter) | {"highest": highest})
        marks["curve"] += [frame | point | {"highest": highest} for point in _curve(view)]
        marks["taps"] += [frame | tap for tap in _taps(view)]
        marks["words"] += [frame | word | {"characters": characters} for word in _words(view)]
    return marks


def _places(view: FilterView) -> list[float]:
    """Every place at which something is drawn."""
    taps = view.taps
    columns = (view.curve["position"], view.units["position"], taps["base"], taps["location"])
    return [place for column in columns for place in column.tolist()]


def _sentence(view: FilterView, letter: str) -> Row:
    heading = f"{letter}Filter {view.filter} centred on {_short(view.centred_on, 24)}"
    heading += f": activation {view.activation:.2f}, bias {view.bias:+z.1f}".replace("-", "−")
    if not view.knows_words:
        heading += ". Below are positions, not words"
    bases = view.taps["base"].tolist()
    note = view.prediction if letter else ""
    return {"heading": heading, "note": note, "first": bases[0], "last": bases[-1]}


def _curve(view: FilterView) -> list[Row]:
    words = dict(zip(view.units["position"].tolist(), view.units["words"].tolist(), strict=True))
    return [
        {
            "position": position,
            "activation": activation,
            "centre": _short(" ".join(words.get(position, ["(padding)"])), 120),
            "chosen": position == view.position,
        }
        for position, activation in _rows(view.curve)
    ]


def _taps(view: FilterView) -> list[Row]:
    names = view.taps.columns.tolist()
    taps = [dict(zip(names, row, strict=True)) for row in _rows(view.taps)]
    return [
        tap | {"reads": _short(tap["reads"], 120), "carries": _short(tap["carries"], 40)}
        for tap in taps
    ]


def _words(view: FilterView) -> list[Row]:
    return [
        {
            "position": position,
            "line": line,
            "word": _short(word, 40),
            "known": known[line],
            "read": read[line],
            "chunked": view.chunked,
        }
        for position, words, known, read in _rows(view.units)
        for line, word in enumerate(words)
    ]


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    """Ten times as fast as `itertuples`, on a small table."""
    return table.to_numpy(object).tolist()


def _runs_right_to_left(view: FilterView) -> bool:
    """The first letter decides, as it does for a line of text in a browser."""
    text = (character for words in view.units["words"] for word in words for character in word)
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def _characters_a_word(view: FilterView) -> float:
    """How many characters one position must hold, for no two neighbours to touch."""
    widths = [max(map(_width, words), default=0) for words in view.units["words"]]
    return max((a + b) / 2 + 0.8 for a, b in pairwise([0, *widths]))


def _width(word: str) -> int:
    """In characters; emoji and East Asian letters take two."""
    return sum(2 if ord(character) >= 0x2E80 else 1 for character in word[:40])


def _short(text: str, limit: int) -> str:
    text = text if len(text) <= limit else text[: limit - 1] + "…"
    return "".join(c if c.isprintable() or c == "\u200d" else "\ufffd" for c in text)
