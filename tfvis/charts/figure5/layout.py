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

from tfvis.charts.markup import clipped

if TYPE_CHECKING:
    import pandas as pd

    from tfvis.explain.views.filter_view import FilterView

Row = dict[str, Any]
WORD_LINE = 13  # pixels
MATTERS = 0.25  # of the largest score among a filter's taps
_CHUNK_LINES = 7
_CARRIED_WORDS = 14  # pixels


@dataclass(frozen=True)
class Bands:
    """Pixels from the top of one sentence's row."""

    filter: int
    heads: int
    plot_top: int
    baseline: int
    bottom: int

    def for_chunks(self) -> Bands:
        """With room for the words that taps carry, and for a column of words at each place."""
        baseline = self.baseline + _CARRIED_WORDS
        return replace(
            self,
            plot_top=self.plot_top + _CARRIED_WORDS,
            baseline=baseline,
            bottom=baseline + (_CHUNK_LINES + 1) * WORD_LINE,
        )


FULL = Bands(filter=10, heads=46, plot_top=76, baseline=166, bottom=234)
STACKED = Bands(filter=26, heads=50, plot_top=72, baseline=116, bottom=178)
COMPACT = Bands(filter=8, heads=27, plot_top=44, baseline=66, bottom=118)


def lay_out(views: Sequence[FilterView], bands: Bands) -> dict[str, list[Row]]:
    """The sentences start under each other, and share one scale of activation."""
    origins = [int(view.units["position"].iloc[0]) for view in views]
    extents = [_extent(view) for view in views]
    start = min(first - origin for (first, _), origin in zip(extents, origins, strict=True))
    stop = max(last - origin for (_, last), origin in zip(extents, origins, strict=True))
    curves = [_curve(view, *extent) for view, extent in zip(views, extents, strict=True)]
    highest = max(point["activation"] for curve in curves for point in curve) or 1.0
    characters = max(map(_characters_a_word, views))
    marks: dict[str, list[Row]] = {"sentences": [], "curve": [], "taps": [], "words": []}
    for row, view in enumerate(views):
        frame = {
            "row": row,
            "left": origins[row] + start - 0.5,
            "slots": stop - start + 1.0,
            "flipped": _runs_right_to_left(view),
            "highest": highest,
        }
        sentence = _sentence(view, *extents[row])
        if len(views) > 1:
            sentence["note"] = view.prediction
        if len(views) > 1 and bands.filter >= STACKED.filter:
            sentence["heading"] = f"({chr(ord('a') + row % 26)}) Filter {view.filter}"
        marks["sentences"].append(frame | sentence)
        marks["curve"] += [frame | point for point in curves[row]]
        marks["taps"] += [frame | tap for tap in _taps(view)]
        marks["words"] += [frame | word | {"characters": characters} for word in _words(view)]
    return marks


def _extent(view: FilterView) -> tuple[float, float]:
    """The first place and the last: of the words, the taps, and the firings in the padding."""
    columns = (view.units["position"], view.taps["base"], view.taps["location"])
    places = [place for column in columns for place in column.tolist()]
    places.append(view.position + view.shift)
    if not view.is_excerpt:
        places += [position + view.shift for position, value in _rows(view.curve) if value > 0]
    return min(places), max(places)


def _sentence(view: FilterView, first: float, last: float) -> Row:
    """The filter's first tap and its last, and the padding before the words and after them."""
    bases, words = view.taps["base"].tolist(), view.units["position"].tolist()
    return {
        "heading": "",
        "note": "",
        "first": bases[0],
        "last": bases[-1],
        "before": max(0.0, words[0] - first) if view.tokens.start == 0 else 0.0,
        "after": max(0.0, last - words[-1]) if view.tokens.stop == view.token_count else 0.0,
        "start": words[0] - 0.5,
        "end": words[-1] + 0.5,
    }


def _curve(view: FilterView, first: float, last: float) -> list[Row]:
    """Each activation is drawn `shift` places from the filter's centre."""
    return [
        {
            "position": position,
            "place": position + view.shift,
            "activation": activation,
            "chosen": position == view.position,
        }
        for position, activation in _rows(view.curve)
        if first <= position + view.shift <= last
    ]


def _taps(view: FilterView) -> list[Row]:
    names = view.taps.columns.tolist()
    taps = [dict(zip(names, row, strict=True)) for row in _rows(view.taps)]
    largest = max(abs(tap["score"]) for tap in taps) or 1.0
    for tap in taps:
        weight = abs(tap["score"]) / largest
        is_against = tap["score"] < 0 and weight >= MATTERS
        tap["reads"] = clipped(tap["reads"], 120)
        tap["label"] = clipped(tap.pop("carries"), 24) or ("against" if is_against else "")
        tap |= {"weight": weight, "sum": view.sum}
    return taps


def _words(view: FilterView) -> list[Row]:
    return [
        {
            "position": position,
            "line": line,
            "word": clipped(word, 40),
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
