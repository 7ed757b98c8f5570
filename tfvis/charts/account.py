"""An answer and the reasons that add up to it: as HTML, as a chart for a file, and as numbers."""

from html import escape
from pathlib import Path

import altair as alt
import pandas as pd

from tfvis.charts.markup import Mark, marked_sentence
from tfvis.charts.style import GREY, INK, Row, captioned, class_colour, rows_of
from tfvis.charts.words import clipped, signed
from tfvis.pictures import Account

SHORTEST_SCALE = 3.0  # log-odds, so that weak reasons look weak
MOST_CORRECTIONS = 4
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

    `sentence` is HTML that takes the place of the marked text.
    """
    notes = [account.doubt, _corrections(account), note]
    if sentence is None:
        arc = next(iter(account.rows["tokens"][account.rows["skip"]]), ())
        sentence = marked_sentence(account.typed, word_marks(account), arc)
    colour = class_colour(account.labels, account.label)
    return (
        f'<style>{ACCOUNT_STYLE}</style><div class="tfvis-account"><div class="answer">'
        f'<strong style="border-color:{colour}">{escape(answer_of(account))}</strong>'
        f'<div class="text" dir="auto">{sentence}</div>'
        f"{''.join(f'<p>{escape(text)}</p>' for text in notes if text)}</div>"
        f"{_why(account, clickable, chosen)}</div>"
    )


def word_marks(account: Account) -> dict[int, Mark]:
    """By token: the colour and the sign of the first reason that holds it."""
    marks: dict[int, Mark] = {}
    for tokens, bar in zip(account.reasons, _bars(account), strict=False):
        for token in account.typed.with_verbs(tokens):
            marks.setdefault(token, Mark(bar["colour"], bar["figure"][0]))
    return marks


def reasons_chart(account: Account) -> alt.LayerChart:
    """Signed bars for one `trace.account()`."""
    bars, band = _bars(account), account.band or 0.0
    scale = alt.Scale(domain=[-_reach(account), _reach(account)], nice=False)
    x = alt.X("length:Q", title=[" · ".join(filter(None, _ends(account))), "log-odds"], scale=scale)
    middle = alt.Chart(alt.InlineData([{"length": -band, "end": band}]))
    rows = alt.Chart(alt.InlineData(bars)).encode(alt.Y("row:O", axis=None))
    name = alt.ExprRef("datum.pattern + (datum.skip ? '  (skip capture)' : '')")
    amount = alt.ExprRef("datum.figure + '  ' + datum.towards")
    weight = alt.ExprRef("datum.kind == 'total' ? 'bold' : 'normal'")
    words: Row = {"color": INK, "fontSize": 13, "fontWeight": weight}
    layers = [
        middle.mark_rect(color=GREY, fillOpacity=0.18, stroke=GREY).encode(x, x2="end:Q"),
        rows.mark_bar(color=alt.ExprRef("datum.colour"), size=14).encode(x.axis(grid=False)),
        rows.mark_text(text=name, x=-8, align="right", **words),
        rows.mark_text(text=amount, x="width", dx=8, align="left", **words),
    ]
    chart = alt.LayerChart(layer=layers, width=320, height=alt.Step(24))
    return captioned(chart, [*heading_of(account), account.doubt, _corrections(account)])


def reasons_numbers(account: Account) -> pd.DataFrame:
    """The bars as they are printed. `unrounded` has the same signs."""
    names = {"length": "effect", "skip": "skip_capture"}
    table = pd.DataFrame(_bars(account)).rename(columns=names)
    table["pattern"] = [*account.rows["pattern"], "together"]
    table["unrounded"] = [account.way * each for each in (*account.rows["effect"], account.margin)]
    return table[["pattern", "effect", "towards", "skip_capture", "unrounded"]]


def answer_of(account: Account) -> str:
    return f"{clipped(account.label)} {account.probability:.1%}"


def heading_of(account: Account) -> list[str]:
    answer = f"{account.model}, with {account.switches}: {answer_of(account)}."
    return [f"“{clipped(account.typed.text, 200)}”", answer]


def _bars(account: Account) -> list[Row]:
    """A row a bar, ending in the total."""
    ahead = account.side if account.margin >= 0 else account.rival
    is_neutral = abs(account.margin) < (account.band or 0)
    total = {"pattern": "together", "towards": account.labels[1] if is_neutral else ahead}
    rows, figures = [*rows_of(account.rows), total], account.figures(account.digits)
    if figures[-3] * rows[-3]["effect"] <= 0:  # the rounding has turned “the rest” around
        rows[-3]["towards"] = account.side if figures[-3] > 0 else account.rival
    kinds = ["reason"] * len(account.reasons) + ["part", "part", "total"]
    return [
        {
            "row": number,
            "kind": kinds[number],
            "pattern": clipped(row["pattern"]),
            "skip": bool(row.get("skip")),
            "length": account.way * figure + 0.0,
            "colour": class_colour(account.labels, row["towards"]),
            "figure": signed(account.way * figure, account.digits),
            "towards": clipped(row["towards"]) if figure or row is total else "",
        }
        for number, (row, figure) in enumerate(zip(rows, figures, strict=True))
    ]


def _reach(account: Account) -> float:
    """How far the scale runs on each side of zero."""
    lengths = map(abs, account.figures(account.digits))
    return max(SHORTEST_SCALE, 1.5 * (account.band or 0), *lengths)


def _ends(account: Account) -> tuple[str, str, str]:
    """The labels of the scale: its left end, its neutral band if it has one, and its right end."""
    left, right = (clipped(label, 16) for label in (account.rival, account.side)[:: account.way])
    band = f"{account.labels[1]} ±{account.band:.{account.digits}f}" if account.band else ""
    return f"← {left}", band, f"{right} →"


def _corrections(account: Account) -> str:
    """Such as: “amaaazing” is read as “amazing”."""
    typed = account.typed
    read_as = {
        f"“{clipped(typed.words[index])}” is read as “{token.correction}”": None
        for index, token in enumerate(typed.located)
        if token.correction
    }
    listed = list(read_as)[:MOST_CORRECTIONS]
    if len(read_as) > len(listed):
        listed.append(f"and {len(read_as) - len(listed)} more are corrected")
    return f"{', '.join(listed)}." if listed else ""


def _why(account: Account, clickable: bool, chosen: int | None) -> str:
    scale, lines = _reach(account), []
    for number, bar in enumerate(_bars(account)):
        cells = _cells(bar, scale)
        if clickable and bar["kind"] == "reason":
            pressed = f'aria-pressed="{str(number == chosen).lower()}"'
            lines.append(f'<button data-reason="{number}" {pressed}>{cells}</button>')
        else:
            note = "" if bar["kind"] == "reason" else NOTES[bar["pattern"]]
            lines.append(f'<div class="{bar["kind"]}" title="{note}">{cells}</div>')
    hint = " Click one to see its filter." if clickable and account.reasons else ""
    ends = "".join(f"<bdi>{escape(label)}</bdi>" for label in _ends(account))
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
