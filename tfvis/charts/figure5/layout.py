"""Figure 5's geometry: views in, a list of rows for each kind of mark out.

x is in positions and y in pixels, so that any number of sentences stack in one chart that
follows the page's width.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from tfvis.explain.views.filter_view import FilterView

PARTS = ("cells", "rules", "notes", "filters", "curve", "taps", "words", "unknown")
_LONGEST_LABEL = 18
_WORD_LINE = 13
_CHUNK_LINES = 7
_NOTED_SHARE = 0.1


@dataclass(frozen=True)
class Bands:
    """Pixels from the top of one sentence's row."""

    filter: int
    heads: int
    plot_top: int
    baseline: int
    bottom: int


FULL = Bands(filter=30, heads=66, plot_top=92, baseline=178, bottom=226)
STACKED = Bands(filter=26, heads=52, plot_top=77, baseline=117, bottom=173)
COMPACT = Bands(filter=8, heads=32, plot_top=48, baseline=72, bottom=106)


def lay_out(views: Sequence[FilterView], bands: Bands) -> tuple[dict[str, list[Any]], int]:
    """The marks, and the chart's height. Rows share one activation scale."""
    origins = [int(view.units["position"].iloc[0]) for view in views]
    places = [
        place - origin
        for view, origin in zip(views, origins, strict=True)
        for column in (
            view.curve["position"],
            view.units["position"],
            view.taps["base"],
            view.taps["location"],
        )
        for place in column.tolist()
    ]
    frame = _Frame(
        bands,
        left=min(places) - 0.5,
        right=max(places) + 0.5,
        highest=max(float(view.curve["activation"].max()) for view in views) or 1.0,
        characters=max(map(_characters_a_word, views)),
    )
    marks: dict[str, list[Any]] = defaultdict(list)
    top = 0
    for row, (view, origin) in enumerate(zip(views, origins, strict=True)):
        _Row(frame, view, row, origin, top, marks).draw(alone=len(views) == 1)
        top += bands.bottom + view.chunked * (_CHUNK_LINES * _WORD_LINE - 26)
    if marks["unknown"]:
        # Keyed here, not in the legend: a new legend would rebuild the chart as the user types.
        corner = {"x": frame.right, "y": top - 6}
        marks["unknown"].append(corner)
        marks["notes"].append(corner | {"note": "unknown word", "align": "right", "indent": -10})
    return {part: marks[part] for part in PARTS}, top


@dataclass(frozen=True)
class _Frame:
    bands: Bands
    left: float
    right: float
    highest: float
    characters: float  # that one position must hold for no two labels to touch


@dataclass(frozen=True)
class _Row:
    frame: _Frame
    view: FilterView
    row: int
    origin: int
    top: int
    marks: dict[str, list[Any]]

    def draw(self, alone: bool) -> None:
        self._axes(alone)
        self._curve()
        self._taps()
        self._words()

    def _add(self, part: str, **fields: object) -> None:
        self.marks[part].append(fields | {"slots": self.frame.right - self.frame.left})

    def _axes(self, alone: bool) -> None:
        frame, view, bands = self.frame, self.view, self.frame.bands
        for y, value in ((bands.baseline, 0.0), (bands.plot_top, frame.highest)):
            label = f"{value:.1f}" if value else "0"
            self._add("rules", x=frame.left, x2=frame.right, y=self.top + y, label=label)
        heading = "" if alone else f"({chr(ord('a') + self.row % 26)}) "
        heading += f"Filter {view.filter} centred on {_short(view.centred_on, 24)}"
        heading += f": activation {view.activation:.2f}"
        if bands != COMPACT:
            self._add("notes", x=frame.left, y=self.top + 7, note=heading, align="left", indent=0)
        if not alone:
            # A compact row shares this line with the filter, so the note takes the far side.
            late = 2 * (view.position - self.origin) > frame.left + frame.right
            x, side = (frame.left, "left") if bands == COMPACT and late else (frame.right, "right")
            self._add("notes", x=x, y=self.top + 7, note=view.prediction, align=side, indent=0)

    def _curve(self) -> None:
        view, bands = self.view, self.frame.bands
        words = dict(zip(view.units["position"], view.units["words"], strict=True))
        for position, activation in _rows(view.curve):
            x = position - self.origin
            rise = activation / self.frame.highest * (bands.baseline - bands.plot_top)
            y = self.top + bands.baseline - rise
            self._add("curve", x=x, y=y, row=self.row, chosen=position == view.position)
            self._add(
                "cells",
                x=x - 0.5,
                x2=x + 0.5,
                y=self.top + bands.plot_top,
                y2=self.top + bands.baseline + 24,
                row=self.row,
                position=position,
                centre=_short(" ".join(words.get(position, ["(padding)"])), 120),
                activation=activation,
            )

    def _taps(self) -> None:
        view, bands = self.view, self.frame.bands
        taps = [dict(zip(view.taps, row, strict=True)) for row in _rows(view.taps)]
        first, last = (tap["base"] - self.origin for tap in (taps[0], taps[-1]))
        self._add("filters", x=first, x2=last, y=self.top + bands.filter)
        # Where two scores would be printed over each other, the larger is kept.
        taps.sort(key=lambda tap: -tap["share"])
        for rank, tap in enumerate(taps):
            room = [abs(tap["location"] - larger["location"]) for larger in taps[:rank]]
            score = tap["score"]
            self._add(
                "taps",
                **{str(name): value for name, value in tap.items()},
                start=tap["base"] - self.origin,
                x=tap["location"] - self.origin,
                filter_y=self.top + bands.filter,
                head_y=self.top + bands.heads,
                base_y=self.top + bands.baseline,
                room=min(room, default=self.frame.right - self.frame.left),
                note=f"{score:+z.1f}" if tap["share"] >= _NOTED_SHARE or bands == FULL else "",
            )

    def _words(self) -> None:
        y = self.top + self.frame.bands.baseline
        chunked = self.view.chunked
        for position, words, known, read in _rows(self.view.units):
            x = position - self.origin
            for line, word in enumerate(words):
                self._add(
                    "words",
                    x=x,
                    y=y + 13 + line * _WORD_LINE,
                    word=_short(word, _LONGEST_LABEL),
                    known=known[line],
                    read=read[line],
                    chunked=chunked,
                    characters=self.frame.characters,
                )
            if not all(known):
                self._add("unknown", x=x, y=y)


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    """Ten times as fast as `itertuples`, on a small table."""
    return table.to_numpy(object).tolist()


def _characters_a_word(view: FilterView) -> float:
    lengths = [min(_LONGEST_LABEL, max(map(_width, w), default=0)) for w in view.units["words"]]
    return max((a + b) / 2 + 0.8 for a, b in pairwise([0, *lengths]))


def _width(word: str) -> int:
    """In characters; emoji and East Asian letters take two."""
    return len(word) + sum(ord(character) >= 0x2E80 for character in word)


def _short(text: str, limit: int) -> str:
    text = "".join(c if c.isprintable() or c == "\u200d" else "\ufffd" for c in text)
    return text if len(text) <= limit else text[: limit - 1] + "…"
