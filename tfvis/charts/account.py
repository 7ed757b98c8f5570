"""An answer and the reasons that add up to it: as bars, as a chart for a file, and as numbers."""

from functools import cache
from typing import Any

import altair as alt
import pandas as pd

from tfvis.charts.markup import clipped, direction, signed
from tfvis.charts.palette import GREY, INK, class_colour
from tfvis.charts.style import FIT_WIDTH, Row, Spec, captioned, rows_of, to_spec
from tfvis.pictures import Account

SHORTEST_SCALE = 3.0  # log-odds, so that weak reasons look weak
MOST_CORRECTIONS = 4


def reasons_chart(account: Account) -> alt.LayerChart:
    """Signed bars for one `trace.account()`."""
    answer = f"{account.model}, with {account.switches}: {answer_of(account)}."
    caption = [f"“{clipped(account.typed.text, 200)}”", answer]
    return captioned(reasons_spec(account) | {"width": 320}, caption + reasons_notes(account))


def reasons_spec(account: Account) -> Spec:
    """The same as a Vega-Lite dict, with no title."""
    bars = bars_of(account)
    scale, band = scale_of(account, bars), account.band or 0.0
    left, middle, right = ends_of(account)
    axis = {"from": -scale, "to": scale, "band": band, "left": left, "mid": middle, "right": right}
    return _template() | {"datasets": {"bars": bars, "axis": [axis]}}


def reasons_notes(account: Account, chosen: int | None = None) -> list[str]:
    """What the HTML says beside the bars, as lines of a caption."""
    notes = [account.doubt, corrections_of(account), joint_line(account, chosen)]
    return [*filter(None, notes), "The numbers are log-odds, and add up to the last."]


def reasons_numbers(account: Account) -> pd.DataFrame:
    """The bars as they are printed. `unrounded` has the same signs."""
    names = {"length": "effect", "skip": "skip_capture"}
    table = pd.DataFrame(bars_of(account)).rename(columns=names)
    table["pattern"] = [*account.rows["pattern"], "together"]
    return table[["pattern", "effect", "towards", "skip_capture", "unrounded"]]


def answer_of(account: Account) -> str:
    return f"{clipped(account.label)} {account.probability:.1%}"


def bars_of(account: Account) -> list[Row]:
    """A row a bar, ending in the total. “The rest” takes the rounding, so the figures add up."""
    ahead = account.side if account.margin >= 0 else account.rival
    total = {"pattern": "together", "effect": account.margin, "skip": False}
    total["towards"] = account.labels[1] if account.is_neutral else ahead
    rows, rest, digits = [*rows_of(account.rows), total], len(account.reasons), account.digits
    rounded = [round(row["effect"], digits) for row in rows]
    rounded[rest] = round(rounded[rest] + rounded[-1] - sum(rounded[:-1]), digits)
    if rounded[rest] * rows[rest]["effect"] <= 0:
        rows[rest]["towards"] = account.side if rounded[rest] > 0 else account.rival
    way = direction(account.labels, account.side, account.rival)
    kinds = ["reason"] * rest + ["part", "part", "total"]
    return [
        {
            "row": number,
            "kind": kinds[number],
            "pattern": clipped(row["pattern"]),
            "skip": bool(row["skip"]),
            "unrounded": way * row["effect"] + 0.0,
            "length": way * rounded[number] + 0.0,
            "colour": class_colour(account.labels, row["towards"]),
            "figure": signed(way * rounded[number], digits),
            "towards": clipped(row["towards"]) if rounded[number] or row is total else "",
        }
        for number, row in enumerate(rows)
    ]


def scale_of(account: Account, bars: list[Row]) -> float:
    """How far the scale runs on each side of zero."""
    return max(SHORTEST_SCALE, 1.5 * (account.band or 0), *(abs(bar["length"]) for bar in bars))


def ends_of(account: Account) -> tuple[str, str, str]:
    """The labels of the scale: its left end, its neutral band if it has one, and its right end."""
    way = direction(account.labels, account.side, account.rival)
    left, right = (clipped(label, 16) for label in (account.rival, account.side)[::way])
    band = f"{account.labels[1]} ±{account.band:.{account.digits}f}" if account.band else ""
    return f"← {left}", band, f"{right} →"


def corrections_of(account: Account) -> str:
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


def capture_of(account: Account, chosen: int | None) -> Row | None:
    """The chosen reason's row if it is a skip capture, or else the first that is one."""
    rows = rows_of(account.rows)
    picked = [] if chosen is None else [rows[chosen]]
    return next((row for row in (*picked, *rows) if row["skip"]), None)


def joint_line(account: Account, chosen: int | None) -> str:
    """A capture's own effect, which the whole text's answer would hide when it is near 100%."""
    if (capture := capture_of(account, chosen)) is None:
        return ""
    first, second = (clipped(account.typed.spell([token]), 24) for token in capture["tokens"])
    return (
        f"It takes both words: together, “{first}” and “{second}” give {abs(capture['joint']):.1f} "
        f"more towards {clipped(capture['towards'])} than their own effects add up to."
    )


@cache
def _template() -> Spec:
    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=None, scale=alt.Scale(nice=False))

    bars = alt.Chart(alt.NamedData("bars")).encode(alt.Y("row:O", axis=None))
    axis = alt.Chart(alt.NamedData("axis")).transform_calculate(low="-datum.band", zero="0")
    tall = axis.encode(y=alt.value(0), y2=alt.value("height"))
    words = bars.transform_calculate(
        name="datum.pattern + (datum.skip ? '  (skip capture)' : '')",
        amount="datum.figure + '  ' + datum.towards",
    )
    weight = alt.ExprRef("datum.kind == 'total' ? 'bold' : 'normal'")
    ends: tuple[tuple[str, str, Any], ...] = (
        ("from", "left", "left"),
        ("zero", "mid", "center"),
        ("to", "right", "right"),
    )

    def fits(label: str) -> alt.ExprRef:
        """On a narrow chart the ends give way to the band, since each bar names its class."""
        return alt.ExprRef("0.75" if label == "mid" else "width < 220 ? 0 : 0.75")

    chart = alt.layer(
        tall.mark_rect(color=GREY, opacity=0.18, aria=False).encode(x("low"), x2="band:Q"),
        tall.mark_rule(color=GREY, aria=False).encode(x("zero")),
        bars.mark_bar(color=alt.ExprRef("datum.colour"), size=14, opacity=1).encode(x("length")),
        words.mark_text(align="right", dx=-8, color=INK, fontSize=13, fontWeight=weight).encode(
            x=alt.value(0), text="name:N"
        ),
        words.mark_text(align="left", dx=8, color=INK, fontSize=13, fontWeight=weight).encode(
            x=alt.value("width"), text="amount:N"
        ),
        *(
            axis.mark_text(align=align, dy=9, color=INK, fontSize=11, opacity=fits(label)).encode(
                x(place), y=alt.value("height"), text=f"{label}:N"
            )
            for place, label, align in ends
        ),
    ).properties(
        height=alt.Step(24), autosize=FIT_WIDTH, description="The reasons that add up to the answer"
    )
    return to_spec(chart) | {"config": {"view": {"stroke": None}}}
