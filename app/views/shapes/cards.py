"""A small card for each filter: its class, its shape and the words that it reads."""

from collections import defaultdict
from functools import lru_cache
from html import escape
from math import copysign, log2
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from tfvis import Model
from tfvis.charts import GREY, TAP, class_colour
from tfvis.corpus.atlas import dynamic_moves
from ui import link

KEY = (
    "○ a tap's regular place &emsp; :blue[●] where a static tap reads &emsp; "
    ":blue[▮] where dynamic taps go, and how often"
)
_STYLE, _SCRIPT = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".css", ".js"))
_RINGS, _AXIS, _TALLEST = 7, 31, 20  # pixels
_EVEN = 3  # the axis is squeezed beyond this position, so that near and far moves both show
_RARE_MOVE = 0.02  # of texts


def draw_cards(model: Model, layer: str, filters: pd.DataFrame, chosen: int) -> None:
    """`filters` has rows of the atlas's table."""

    def picked() -> None:
        link.update({"filter": (st.session_state.cards.picked or {}).get("filter")})

    shapes = _shapes(model, layer)
    html = "".join(_card(model, row, shapes, chosen) for row in filters.to_dict("records"))
    component = st.components.v2.component(
        "cards", html='<section aria-label="Filters"></section>', css=_STYLE, js=_SCRIPT
    )
    component(key="cards", data={"html": html}, on_picked_change=picked)


def _card(model: Model, row: dict[Any, Any], shapes: dict[int, str], chosen: int) -> str:
    index, favours = row["filter"], row.get("favours") if pd.notna(row.get("favours")) else ""
    is_idle = not row.get("matters", True)
    effect = f" {row['effect']:.2f}" if pd.notna(row.get("effect")) else ""
    reads = filter(None, row.get("reads", "").split(" · "))
    words = " ".join(f"<span>{escape(each)}</span>" for each in reads)
    return (
        f'<button value="{index}" tabindex="-1" aria-pressed="{str(index == chosen).lower()}" '
        f'class="{"idle" * is_idle}" style="--class:{class_colour(model.labels, str(favours))}">'
        f'<span class="top"><b>Filter {index}</b> <bdi title="Its class, and its mean effect">'
        f"{'idle' if is_idle else escape(f'{favours}{effect}')}</bdi></span>{shapes.get(index, '')}"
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
    for (index, place), share in places.items():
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
