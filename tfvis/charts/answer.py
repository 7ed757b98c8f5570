"""An answer and its reasons, for a page or a notebook."""

from html import escape
from pathlib import Path

from tfvis.charts.account import (
    answer_of,
    bars_of,
    capture_of,
    corrections_of,
    ends_of,
    joint_line,
    scale_of,
)
from tfvis.charts.markup import Mark, marked_sentence
from tfvis.charts.palette import class_colour
from tfvis.charts.style import Row
from tfvis.pictures import Account

ACCOUNT_STYLE = Path(__file__).with_name("account.css").read_text("utf-8")
SKIP = "A tap moved across the gap to read these words together, and the answer needs both."
NOTES = {
    "the rest": "All the smaller reasons added up, and what rounding leaves over.",
    "baseline": "Where the model starts, before it reads a word.",
    "together": "The sum of the rows above, in log-odds.",
}


def account_html(
    account: Account,
    note: str = "",
    clickable: bool = False,
    chosen: int | None = None,
    sentence: str | None = None,
) -> str:
    """`note` stands under the answer. Clickable reasons are buttons, numbered by `data-reason`.

    `sentence` is HTML that takes the place of the marked text, and of the line about its capture.
    """
    bars, notes = bars_of(account), [account.doubt, corrections_of(account), note]
    if sentence is None:
        capture = capture_of(account, chosen)
        arc = capture["tokens"] if capture else ()
        sentence = marked_sentence(account.typed, word_marks(account), arc)
        notes.append(joint_line(account, chosen))
    colour = class_colour(account.labels, account.label)
    return (
        f'<style>{ACCOUNT_STYLE}</style><div class="tfvis-account"><div class="answer">'
        f'<strong style="border-color:{colour}">{escape(answer_of(account))}</strong>'
        f'<div class="text" dir="auto">{sentence}</div>'
        f"{''.join(f'<p>{escape(text)}</p>' for text in notes if text)}</div>"
        f"{_why(account, bars, clickable, chosen)}</div>"
    )


def word_marks(account: Account) -> dict[int, Mark]:
    """By token: the colour and the sign of the first reason that holds it."""
    marks: dict[int, Mark] = {}
    for tokens, bar in zip(account.reasons, bars_of(account), strict=False):
        for token in account.typed.with_verbs(tokens):
            marks.setdefault(token, Mark(bar["colour"], bar["figure"][0]))
    return marks


def _why(account: Account, bars: list[Row], clickable: bool, chosen: int | None) -> str:
    scale, lines = scale_of(account, bars), []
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
    ends = "".join(f"<bdi>{escape(label)}</bdi>" for label in ends_of(account))
    return (
        f'<div class="why" style="--band:{50 * (account.band or 0) / scale:.1f}%">'
        f"<p>Why: these add up to the answer.{hint}</p>{''.join(lines)}"
        f'<div class="ends"><span>{ends}</span></div></div>'
    )


def _cells(bar: Row, scale: float) -> str:
    width = 50 * abs(bar["length"]) / scale
    left = 50 if bar["length"] >= 0 else 50 - width
    skip = f' <small title="{SKIP}">skip capture</small>' if bar["skip"] else ""
    return (
        f'<span class="pattern"><bdi>{escape(bar["pattern"])}</bdi>{skip}</span>'
        f'<span class="track"><i style="left:{left:.1f}%;width:{width:.1f}%;'
        f'background:{bar["colour"]}"></i></span>'
        f'<span class="figure">{bar["figure"]}</span> <bdi>{escape(bar["towards"])}</bdi>'
    )
