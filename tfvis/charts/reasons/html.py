"""An answer and its reasons, for a page or a notebook."""

from __future__ import annotations

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from tfvis.charts.markup import Mark, clipped, marked_sentence
from tfvis.charts.palette import class_colour
from tfvis.charts.reasons import rows

if TYPE_CHECKING:
    from tfvis.explain.account import Account
    from tfvis.explain.ledger import Reason

STYLE = Path(__file__).with_name("account.css").read_text("utf-8")
SKIP = "A tap moved across the gap to read these words together, and the answer needs both."
PAIR_TEST = f"It takes both words. The answer when {rows.HIDDEN} hides one, or both:"
NOTES = {
    "the rest": "All the smaller reasons added up, and what rounding leaves over.",
    "baseline": "Where the model starts, before it reads a word.",
    "together": "The sum of the rows above, in log-odds.",
}


def account_html(
    account: Account, note: str = "", clickable: bool = False, chosen: int | None = None
) -> str:
    """`note` stands under the answer. Clickable reasons are buttons, numbered by `data-reason`."""
    bars, capture = rows.bars_of(account), rows.capture_of(account, chosen)
    notes = (account.doubt, rows.corrections_of(account), note)
    colour = class_colour(account.labels, account.label)
    return (
        f'<style>{STYLE}</style><div class="tfvis-account"><div class="answer">'
        f'<strong style="border-color:{colour}">{escape(rows.answer_of(account))}</strong>'
        f'<div class="text" dir="auto">{_marked_text(account, bars, capture)}</div>'
        f"{''.join(f'<p>{escape(text)}</p>' for text in notes if text)}"
        f"{_pair_test(account, capture) if capture else ''}</div>"
        f"{_why(account, bars, clickable, chosen)}</div>"
    )


def _marked_text(account: Account, bars: list[rows.Bar], capture: Reason | None) -> str:
    """Each word takes the colour and the sign of the first reason that holds it."""
    marks: dict[int, Mark] = {}
    for reason, bar in zip(account.reasons, bars, strict=False):
        for token in account.typed.with_verbs(reason.tokens):
            marks.setdefault(token, Mark(bar["colour"], bar["figure"][0]))
    return marked_sentence(account.typed, marks, capture.tokens if capture else ())


def _pair_test(account: Account, capture: Reason) -> str:
    cells = (
        f'<span style="border-color:{class_colour(account.labels, label)}">'
        f"<bdi>{escape(words)}</bdi> <bdi>{escape(clipped(label))} {probability:.0%}</bdi></span>"
        for words, label, probability in rows.small_answers(account, capture)
    )
    return f'<div class="pair"><p>{PAIR_TEST}</p>{"".join(cells)}</div>'


def _why(account: Account, bars: list[rows.Bar], clickable: bool, chosen: int | None) -> str:
    scale, lines = rows.scale_of(account, bars), []
    for number, bar in enumerate(bars):
        cells = _cells(bar, scale)
        if bar["kind"] != "reason":
            lines.append(
                f'<div class="{bar["kind"]}" title="{NOTES[bar["pattern"]]}">{cells}</div>'
            )
        elif clickable:
            pressed = f'aria-pressed="{str(number == chosen).lower()}"'
            lines.append(f'<button data-reason="{number}" {pressed}>{cells}</button>')
        else:
            lines.append(f'<div class="reason">{cells}</div>')
    hint = " Click one to see its filter." if clickable and account.reasons else ""
    ends = "".join(f"<bdi>{escape(label)}</bdi>" for label in rows.ends_of(account))
    return (
        f'<div class="why" style="--band:{50 * (account.band or 0) / scale:.1f}%">'
        f"<p>Why: these add up to the answer.{hint}</p>{''.join(lines)}"
        f'<div class="ends"><span>{ends}</span></div></div>'
    )


def _cells(bar: rows.Bar, scale: float) -> str:
    width = 50 * abs(bar["length"]) / scale
    left = 50 if bar["length"] >= 0 else 50 - width
    skip = f' <small title="{SKIP}">skip capture</small>' if bar["skip"] else ""
    return (
        f'<span class="pattern"><bdi>{escape(bar["pattern"])}</bdi>{skip}</span>'
        f'<span class="track"><i style="left:{left:.1f}%;width:{width:.1f}%;'
        f'background:{bar["colour"]}"></i></span>'
        f'<span class="figure">{bar["figure"]}</span> <bdi>{escape(bar["towards"])}</bdi>'
    )
