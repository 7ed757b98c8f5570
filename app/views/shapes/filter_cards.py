"""A small card for each filter: its class, its shape and the patterns that it reads."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from tfvis.charts import GREY, TAP, class_colour
from tfvis.corpus.atlas import browse

_STYLE, _SCRIPT = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".css", ".js"))
_LEAST_REACH = 4  # positions drawn on each side of the centre
_AXIS, _TALLEST = 17, 16  # pixels


def draw_cards(
    filters: pd.DataFrame,
    places: pd.DataFrame,
    labels: Sequence[str],
    chosen: tuple[str, int] | None,
    on_pick: Callable[[Any], None],
) -> None:
    """`filters` has rows of the atlas's overview, and a click passes one to `on_pick`."""

    def picked() -> None:
        number = (st.session_state.cards.picked or {}).get("card", -1)
        if number in range(len(filters)):
            on_pick(filters.iloc[number])

    taps = places.groupby(browse.FILTER)
    cards = [
        _card(number, row, taps.get_group((row.layer, row.filter)), labels, chosen)
        for number, row in enumerate(filters.itertuples())
    ]
    component = st.components.v2.component(
        "cards", html='<section aria-label="Filters"></section>', css=_STYLE, js=_SCRIPT
    )
    component(key="cards", data={"html": "".join(cards) + _key()}, on_picked_change=picked)


def _card(
    number: int,
    row: Any,
    taps: pd.DataFrame,
    labels: Sequence[str],
    chosen: tuple[str, int] | None,
) -> str:
    pressed = "true" if (row.layer, row.filter) == chosen else "false"
    effect = "" if pd.isna(row.effect) else f"{row.effect:.2f}"
    patterns = " ".join(
        f"<span>{escape(words)}</span>" for words in row.patterns.split(browse.BETWEEN)
    )
    return (
        f'<button data-card="{number}" aria-pressed="{pressed}" '
        f'style="--class:{class_colour(labels, row.favours)}"><span class="top">'
        f"<span>{row.layer} <b>{row.filter}</b></span>"
        f"<bdi>{escape(browse.leaning(row.favours, row.loyalty))}</bdi>"
        f'<span title="Its mean effect in a text">{effect}</span></span>{_shape(taps)}'
        f'<span class="patterns" dir="auto">{patterns}</span></button>'
    )


def _shape(taps: pd.DataFrame) -> str:
    reach = max(_LEAST_REACH, int(taps["location"].abs().max().round())) + 0.5

    def across(position: float) -> str:
        return f"{(position + reach) / (2 * reach):.1%}"

    marks = [_line("0%", "100%", _AXIS, _AXIS, GREY, 0.5)]
    for kind, location, share in taps[["kind", "location", "share"]].to_numpy().tolist():
        x = across(location)
        if kind == "dynamic":
            marks.append(_line(x, x, _AXIS, _AXIS - _TALLEST * share**0.5, TAP, 5))
        elif kind == "static":
            marks.append(_dot(x, _AXIS - 5, TAP))
    marks += [_ring(across(base), _AXIS + 4) for base in taps["base"].unique()]
    return f'<svg aria-hidden="true">{"".join(marks)}</svg>'


def _key() -> str:
    entries = {
        "a tap's regular position": _ring("50%", 8),
        "where a static tap reads": _dot("50%", 8, TAP),
        "where dynamic taps read, taller if more often": _line("50%", "50%", 2, 14, TAP, 5),
    }
    marks = (f'<span><svg aria-hidden="true">{m}</svg>{name}</span>' for name, m in entries.items())
    return f"<p>{''.join(marks)}<span>The number is the filter's mean effect.</span></p>"


def _line(x1: str, x2: str, y1: float, y2: float, colour: str, width: float) -> str:
    ends = f'x1="{x1}" x2="{x2}" y1="{y1:.1f}" y2="{y2:.1f}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width}"/>'


def _dot(x: str, y: float, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>'


def _ring(x: str, y: float) -> str:
    return f'<circle cx="{x}" cy="{y}" r="2.3" fill="none" stroke="{GREY}"/>'
