"""A small card for each filter: its class, its shape and the words that it reads."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from math import copysign, log2
from pathlib import Path

import pandas as pd
import streamlit as st

from tfvis import Model
from tfvis.charts import GREY, TAP, class_colour
from tfvis.corpus.atlas import AtlasEntry, dynamic_moves, words_of
from ui import link

KEY = (
    "○&nbsp;a tap's regular place &emsp; :blue[●]&nbsp;where a static tap reads &emsp; "
    ":blue[▮]&nbsp;where dynamic taps go &emsp; The number is its mean effect."
)
_STYLE, _SCRIPT = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".css", ".js"))
_RINGS, _AXIS, _TALLEST = 7, 31, 20  # pixels
_EVEN = 3  # the axis is squeezed beyond this position, so that near and far moves both show
_RARE_MOVE = 0.02  # of texts


def draw_cards(model: Model, layer: str, filters: Iterable[int], chosen: int) -> None:
    def picked() -> None:
        link.update({"filter": (st.session_state.cards.picked or {}).get("filter")})

    shapes = _shapes(model, layer)
    entries = {e.filter: e for e in model.atlas.filters if e.layer == layer} if model.atlas else {}
    html = "".join(
        _card(model, index, entries.get(index), shapes.get(index, ""), index == chosen)
        for index in filters
    )
    component = st.components.v2.component(
        "cards", html='<section aria-label="Filters"></section>', css=_STYLE, js=_SCRIPT
    )
    component(key="cards", data={"html": html}, on_picked_change=picked)


def _card(model: Model, index: int, entry: AtlasEntry | None, shape: str, is_chosen: bool) -> str:
    def colour(label: str | None) -> str:
        return f'style="--class:{class_colour(model.labels, label or "")}"'

    side, words, favours = "", "", entry.favours if entry else None
    if entry:
        effect = "" if entry.effect is None else f"{entry.effect:.2f}"
        side = f"{favours or ''} {effect}" if entry.fires else "never fires"
        # A filter that feeds another layer may push one way in some texts, and back in others.
        towards = {pattern.words: pattern.towards for pattern in entry.typical}
        words = " ".join(
            f"<span {colour(towards.get(each) or favours)}>{escape(each)}</span>"
            for each in words_of(entry)
        )
    return (
        f'<button value="{index}" tabindex="-1" aria-pressed="{str(is_chosen).lower()}" '
        f'class="{"minor" if entry and not entry.matters else ""}" {colour(favours)}>'
        f'<span class="top"><b>Filter {index}</b> <bdi>{escape(side)}</bdi></span>{shape}'
        f'<span class="words" dir="auto">{words}</span></button>'
    )


@lru_cache(maxsize=16)
def _shapes(model: Model, layer: str) -> dict[int, str]:
    """An SVG for each filter whose taps can move. All have one axis."""
    static = model.shapes().query("layer == @layer")
    moves = dynamic_moves(model).query("layer == @layer")
    moves["location"] = moves["base"] + moves["offset"].map(round)
    places = moves.groupby(["filter", "location"])["share"].sum().clip(upper=1)
    places = places[places >= _RARE_MOVE]
    furthest = int(max([_EVEN + 1, *(abs(place) for _, place in places.index)]))

    def x(position: float) -> str:
        return f"{0.5 + _squeezed(position) / (2 * _squeezed(furthest) + 0.6):.1%}"

    marks = defaultdict(list)
    for index, place, share in places.reset_index().itertuples(False):
        top = _AXIS - _TALLEST * share**0.5
        marks[index].append(_line(x(place), _AXIS, x(place), top, f"{TAP}70", 4))
    for index, base, place in static[["filter", "base", "location"]].itertuples(False):
        marks[index].append(_line(x(base), _RINGS + 3, x(place), _AXIS, TAP, 1))
        marks[index].append(f'<circle cx="{x(place)}" cy="{_AXIS}" r="3.5" fill="{TAP}"/>')
    for index, base in pd.concat([static, moves])[["filter", "base"]].drop_duplicates().to_numpy():
        marks[index].append(f'<circle cx="{x(base)}" cy="{_RINGS}" r="3" stroke="{GREY}"/>')
    ticks = map(x, range(-_EVEN - 1, _EVEN + 2))
    axis = "".join(_line(tick, _AXIS, tick, _AXIS + 5, GREY, 0.7) for tick in ticks)
    axis += _line(x(-furthest), _AXIS, x(furthest), _AXIS, GREY, 0.7)
    return {
        index: f'<svg aria-hidden="true" fill="none">{axis}{"".join(own)}</svg>'
        for index, own in marks.items()
    }


def _squeezed(position: float) -> float:
    beyond = abs(position) - _EVEN
    return position if beyond <= 0 else copysign(_EVEN + 0.7 * log2(1 + beyond), position)


def _line(x1: str, y1: float, x2: str, y2: float, colour: str, width: float) -> str:
    ends = f'x1="{x1}" x2="{x2}" y1="{y1:.0f}" y2="{y2:.0f}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width}"/>'
