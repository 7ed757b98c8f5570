"""An answer and its reasons: as HTML for a page or a notebook, and as a chart for a file."""

from __future__ import annotations

from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import altair as alt

from tfvis.charts.style import AMBER, BLUE, FIT_WIDTH, GREY, INK, Spec, to_spec

if TYPE_CHECKING:
    from tfvis.explain.account import Account

WHOLE_TEXT = 45  # tokens; of a longer text, only the places of its reasons are shown
CONTEXT = 4  # tokens on each side of such a place
_LONGEST_LABEL = 40
SHORTEST_SCALE = 3.0  # log-odds, so that weak reasons look weak
SKIP = "A skip capture: a tap moved across the gap, so that one filter read these words together."
NOTES = {
    "the rest": "All the smaller reasons, added up.",
    "baseline": "Where the model starts, before it reads a word.",
}


def account_html(
    account: Account, note: str = "", clickable: bool = False, chosen: int | None = None
) -> str:
    """`note` stands under the answer. Clickable reasons are buttons, numbered by `data-reason`."""
    bars = _bars(account)
    scale = max(SHORTEST_SCALE, *(abs(bar["effect"]) for bar in bars))
    rows = []
    for number, bar in enumerate(bars):
        cells = _cells(bar, scale)
        if clickable and bar["kind"] == "reason":
            pressed = "true" if number == chosen else "false"
            rows.append(f'<button data-reason="{number}" aria-pressed="{pressed}">{cells}</button>')
        else:
            rows.append(f'<div class="{bar["kind"]}" title="{bar["note"]}">{cells}</div>')
    heading = "Why: these add up to the answer"
    if clickable and account.reasons:
        heading += ". Click one to see its filter"
    notes = "".join(f"<p>{escape(text)}</p>" for text in (account.doubt, note) if text)
    return (
        f'<style>{_style()}</style><div class="tfvis-account"><div class="answer">'
        f'<strong style="border-color:{_colour(account, account.label)}">'
        f"{escape(_answer(account))}</strong>{notes}"
        f'<div class="text" dir="auto">{_marked_text(account)}</div></div>'
        f'<div class="why"><p>{heading}.</p>{"".join(rows)}</div></div>'
    )


def reasons_chart(account: Account) -> alt.LayerChart:
    """Signed bars for one `trace.account()`."""
    spec = reasons_spec(account) | {"width": 480}
    chart: alt.LayerChart = alt.LayerChart.from_dict(spec, validate=False)
    return chart.properties(title=alt.Title(reasons_caption(account), fontSize=12, anchor="start"))


def reasons_spec(account: Account) -> Spec:
    """The same as a Vega-Lite dict, with no title."""
    return _template() | {"datasets": {"bars": _bars(account)}}


def reasons_caption(account: Account) -> list[str]:
    answer = f"{account.model}: {_answer(account)}. Each number is log-odds."
    return [_clipped(account.typed.text, 200), answer, *filter(None, [account.doubt])]


def _answer(account: Account) -> str:
    return f"{_clipped(account.label)} {account.probability:.1%}"


def _bars(account: Account) -> list[dict[str, Any]]:
    """A row a bar, ending in the total. Of the two classes, the earlier label's bars point left."""
    rows = account.rows[["pattern", "effect", "towards", "skip"]].to_numpy(object).tolist()
    reasons = len(account.reasons)
    ahead = account.side if account.margin >= 0 else account.rival
    total = "together" if len(account.labels) == 2 else f"together, over {_clipped(account.rival)}"
    rows.append([total, account.margin, ahead, False])
    kinds = ["reason"] * reasons + ["part", "part", "total"]
    return [
        {
            "row": number,
            "kind": kind,
            "pattern": _clipped(pattern),
            "skip": bool(skip),
            "effect": effect,
            "length": abs(effect) if _colour(account, towards) == BLUE else -abs(effect),
            "colour": _colour(account, towards),
            "figure": f"{abs(effect):.1f}",
            "towards": _clipped(towards) if round(effect, 1) else "",
            "note": NOTES[pattern] if kind == "part" else "",
        }
        for number, (kind, (pattern, effect, towards, skip)) in enumerate(
            zip(kinds, rows, strict=True)
        )
    ]


def _colour(account: Account, label: str) -> str:
    """Fixed by the labels' order, so that a class keeps its colour when the answer flips."""
    later = account.side
    if account.rival in account.labels:
        later = max(account.side, account.rival, key=account.labels.index)
    return BLUE if label == later else AMBER


def _cells(bar: dict[str, Any], scale: float) -> str:
    width = 50 * abs(bar["length"]) / scale
    left = 50 if bar["length"] >= 0 else 50 - width
    skip = f' <small title="{SKIP}">skip capture</small>' if bar["skip"] else ""
    return (
        f'<span class="pattern"><bdi>{escape(bar["pattern"])}</bdi>{skip}</span>'
        f'<span class="track"><i style="left:{left:.1f}%;width:{width:.1f}%;'
        f'background:{bar["colour"]}"></i></span>'
        f'<span class="figure">{bar["figure"]}</span> <bdi>{escape(bar["towards"])}</bdi>'
    )


def _marked_text(account: Account) -> str:
    """Each word takes the colour of the first reason that holds it."""
    typed, colours = account.typed, dict[int, str]()
    for tokens, towards in zip(account.rows["tokens"], account.rows["towards"], strict=True):
        for token in typed.with_verbs(tokens):
            colours.setdefault(token, _colour(account, towards))
    count = len(typed.located)
    shown = list(range(min(count, WHOLE_TEXT)))
    if count > WHOLE_TEXT and colours:
        near = {token + step for token in colours for step in range(-CONTEXT, CONTEXT + 1)}
        shown = sorted(token for token in near if 0 <= token < count)
    pieces, before = [], -1
    for index in shown:
        if index > before + 1:
            pieces.append(" [ … ] ")
        elif index and typed.located[before].end < typed.located[index].start:
            pieces.append(" ")
        word = escape(_clipped(typed.words[index]))
        if index in colours:
            word = f'<mark style="--class:{colours[index]}">{word}</mark>'
        pieces.append(word)
        before = index
    if before < count - 1:
        pieces.append(" [ … ]")
    return "".join(pieces)


def _clipped(text: str, limit: int = _LONGEST_LABEL) -> str:
    text = " ".join(text[: 2 * limit].split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


@cache
def _style() -> str:
    return Path(__file__).with_name("account.css").read_text("utf-8")


@cache
def _template() -> Spec:
    bars = alt.Chart(alt.NamedData("bars")).encode(alt.Y("row:O", axis=None))
    weight = alt.ExprRef("datum.kind == 'total' ? 'bold' : 'normal'")
    words = bars.transform_calculate(
        name="datum.pattern + (datum.skip ? '  (skip capture)' : '')",
        amount="datum.figure + ' ' + datum.towards",
    )
    chart = alt.layer(
        bars.mark_bar(color=alt.ExprRef("datum.colour"), size=14, opacity=1).encode(
            alt.X("length:Q", axis=None)
        ),
        bars.mark_rule(color=GREY, aria=False).encode(
            x=alt.datum(0), y=alt.value(0), y2=alt.value("height")
        ),
        words.mark_text(align="right", dx=-8, color=INK, fontSize=13, fontWeight=weight).encode(
            x=alt.value(0), text="name:N"
        ),
        words.mark_text(align="left", dx=8, color=INK, fontSize=13, fontWeight=weight).encode(
            x=alt.value("width"), text="amount:N"
        ),
    ).properties(
        height=alt.Step(24), autosize=FIT_WIDTH, description="The reasons that add up to the answer"
    )
    return to_spec(chart) | {"config": {"view": {"stroke": None}}}
