"""Figure 5: where one filter's taps read, and its activation along the words.

Views in, a list of rows for each kind of mark out. Distances across are in characters, so that each
word has the room that it needs. The template turns them into pixels.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

import altair as alt
import numpy as np
import pandas as pd

from tfvis.charts import words as axis
from tfvis.charts.sampling_template import MATTERS, SAMPLING_TEMPLATE
from tfvis.charts.style import Row, Spec, captioned, rows_of
from tfvis.charts.words import clipped, signed
from tfvis.errors import TfvisError
from tfvis.pictures import FilterView

ALONE, AMONG_OTHERS, PULLED = 310, 170, 88  # a row's height, in pixels
PADDING_SLOT = 2.5  # characters a position
PADDING_SHARE = 0.1  # of the words' room, at most, on each side
LABEL_ROOM = 5  # characters
_PRINTED_CHARACTER, _NARROWEST, _WIDEST = 7.2, 620, 1100  # pixels


def sampling_chart(*views: FilterView) -> alt.LayerChart:
    """Figure 5 for one `trace.view()`, or for several under each other."""
    lines = [f"{view.model}, {view.layer}, filter {view.filter}, {view.switches}" for view in views]
    lines += [note for view in views for note in view.notes]
    return captioned(sampling_spec(views), list(dict.fromkeys(lines)))


def sampling_spec(
    views: Sequence[FilterView],
    anchors: Sequence[int] | None = None,
    headings: Sequence[str] | None = None,
    height: int | None = None,
) -> Spec:
    """The same as a Vega-Lite dict, at a fraction of the cost. `height` is a row's.

    The tokens in `anchors` stand under each other. A heading may have two more lines, which stand
    in the place of the row's answer.
    """
    if not views:
        raise ValueError("A sampling chart needs at least one view.")
    if any(each is not None and len(each) != len(views) for each in (anchors, headings)):
        raise TfvisError(f"There are {len(views)} views. Give an anchor and a heading for each.")
    marks: dict[str, list[Row]] = {"sentences": [], "words": [], "taps": []}
    for row, view in enumerate(views):
        own = _marks(view, None if anchors is None else anchors[row])
        if headings is not None or len(views) > 1:
            usual = f"({ascii_lowercase[row % 26]}) Filter {view.filter}"
            heading, _, note = (usual if headings is None else headings[row]).partition("\n")
            note = note or clipped(view.prediction)
            own["sentences"][0] |= {"heading": heading, "note": note}
        for name, rows in own.items():
            marks[name] += [{"row": row} | each for each in rows]
    pitch = PULLED if anchors is not None else AMONG_OTHERS if len(views) > 1 else ALONE
    frame = _frame(marks) | {"pitch": height or pitch, "aligned": anchors is not None}
    width = _PRINTED_CHARACTER * (frame["high"] - frame["low"]) + 110 * frame["aligned"]
    return SAMPLING_TEMPLATE | {
        "datasets": marks | {"frame": [frame]},
        "usermeta": {"print": {"width": int(min(max(width, _NARROWEST), _WIDEST))}},
    }


def sampling_numbers(views: Sequence[FilterView]) -> pd.DataFrame:
    """What the chart draws: a row for each position's activation, then one for each tap."""
    parts = {}
    for sentence, view in enumerate(views, 1):
        words = view.words.set_index("token")["word"]
        curve = view.curve.assign(word=view.curve["place"].map(words))
        taps = view.taps.drop(columns=["regular", "places"])
        taps = taps.assign(position=view.position, activation=view.activation, bias=view.bias)
        rows = pd.concat([curve, taps]).astype({"place": "Int64", "tap": "Int64", "base": "Int64"})
        rows = rows.assign(model=view.model, switches=view.switches, answer=view.prediction)
        parts[sentence, view.layer, view.filter] = rows
    return pd.concat(parts, names=["sentence", "layer", "filter"]).droplevel(-1).reset_index()


def _marks(view: FilterView, anchor: int | None) -> dict[str, list[Row]]:
    """One sentence. It starts at zero, or else its anchor stands there."""
    words, taps = _words(view), _taps(view, is_pulled=anchor is not None)
    places = [tap[name] for tap in taps for name in ("regular", "place")]
    knots = _knots(words, min(places), max(places), view.token_count)
    origin = 0.0 if anchor is None else np.interp(anchor, *knots)

    def across(place: float) -> float:
        return float(np.interp(place, *knots) - origin)

    for word in words:
        word["x"] = across(word.pop("place"))
    for tap in taps:
        tap["start"], tap["x"] = (across(tap.pop(name)) for name in ("regular", "place"))
    _stagger([tap for tap in taps if tap["label"]])
    sentence = {
        "heading": "",
        "note": "",
        "first": taps[0]["start"],
        "last": taps[-1]["start"],
        "before": across(-math.inf),
        "start": words[0]["x"] - words[0]["half"],
        "end": words[-1]["x"] + words[-1]["half"],
        "after": across(math.inf),
        "x": across(view.place),
        "activation": view.activation,
    }
    return {"sentences": [sentence], "words": words, "taps": taps}


def _words(view: FilterView) -> list[Row]:
    """A word's activation, and the position that a click gives, are its strongest firing's."""
    firings = sorted(rows_of(view.curve), key=lambda firing: firing["activation"])
    strongest = {firing["place"]: firing for firing in firings if firing["activation"] > 0}
    drawn = {word["token"]: word for word in rows_of(view.words)}
    elided = {"token": -1, "word": axis.ELLIPSIS, "known": True, "position": view.position}
    words = []
    for place in axis.with_ellipses(list(drawn), view.token_count):
        word = drawn.get(place, elided)
        firing = strongest.get(place, word | {"activation": 0.0})
        text = clipped(word["word"])
        words.append(
            word
            | {"word": text, "place": place, "half": axis.slot_of(text) / 2}
            | {"position": firing["position"], "activation": firing["activation"]}
            | {"read": place in view.read, "picked": place in view.picked}
        )
    return words


def _taps(view: FilterView, is_pulled: bool) -> list[Row]:
    """A row for each place that a tap read. Those that lead the eye get an arrow and a figure."""
    taps, spelled = rows_of(view.taps), view.sum
    largest = max(abs(tap["score"]) for tap in taps) or 1.0
    sought = view.picked if is_pulled and view.picked else ()
    marks = []
    for tap in taps:
        weight = abs(tap["score"]) / largest
        for number, place in enumerate(tap["places"]):
            on_picked = any(abs(place - token) <= 0.5 for token in view.picked)
            leads = weight >= MATTERS / 2 if on_picked else weight >= MATTERS and not sought
            marks.append(
                {name: tap[name] for name in ("tap", "kind", "base", "offset", "score", "regular")}
                | {"place": place, "reads": clipped(tap["reads"], 120), "sum": spelled}
                | {"weight": weight, "leads": leads, "line": 0}
                | {"label": signed(tap["score"]) if leads and not number else ""}
            )
    return marks


def _stagger(labelled: list[Row]) -> None:
    """A figure that would touch the one before it goes on the other of two lines."""
    for before, tap in pairwise(sorted(labelled, key=lambda tap: tap["x"])):
        if tap["x"] - before["x"] < LABEL_ROOM:
            tap["line"] = 1 - before["line"]


def _knots(
    words: list[Row], first: float, last: float, count: int
) -> tuple[list[float], list[float]]:
    """Places, and how far across each is. The padding that taps reach is squeezed."""
    places, across, length = [-0.5], [0.0], 0.0
    for word in words:
        if word["token"] >= 0:
            places += [word["token"] - 0.5, word["token"] + 0.5]
            across += [length, length + 2 * word["half"]]
        length += 2 * word["half"]
    before, after = (
        min(PADDING_SLOT * (beyond + 0.5), PADDING_SHARE * length) if beyond > 0 else 0.0
        for beyond in (-0.5 - first, last - (count - 0.5))
    )
    places = [min(first, -0.5) - 0.5, *places, count - 0.5, max(last, count - 0.5) + 0.5]
    return places, [-before, *across, length, length + after]


def _frame(marks: dict[str, list[Row]]) -> Row:
    """What all the rows share. A narrow chart may show no more than `near` to `far`."""
    sentences = marks["sentences"]
    keys = [word for word in marks["words"] if word["read"] or word["picked"]]
    focus = [word["x"] + side * word["half"] for word in keys for side in (-1, 1)]
    needed = [tap[name] for tap in marks["taps"] if tap["leads"] for name in ("start", "x")]
    focus += [x + side for x in needed + [each["x"] for each in sentences] for side in (-2, 2)]
    low, high = min(each["before"] for each in sentences), max(each["after"] for each in sentences)
    return {
        "rows": len(sentences),
        "headed": bool(sentences[0]["heading"]),
        "low": low,
        "high": high,
        "near": max(low, min(focus)),
        "far": min(high, max(focus)),
        "longest": max((axis.characters(word["word"]) for word in keys), default=0),
        "highest": max(word["activation"] for word in marks["words"]) or 1.0,
        "flipped": axis.runs_right_to_left(word["word"] for word in marks["words"]),
    }
