"""An answer and its reasons, for a file."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import altair as alt

from tfvis.charts.markup import clipped
from tfvis.charts.palette import GREY, INK
from tfvis.charts.reasons import rows
from tfvis.charts.style import FIT_WIDTH, Spec, captioned, to_spec

if TYPE_CHECKING:
    from tfvis.explain.account import Account


def reasons_chart(account: Account) -> alt.LayerChart:
    """Signed bars for one `trace.account()`."""
    answer = f"{account.model}, with {account.switches}: {rows.answer_of(account)}."
    caption = [f"“{clipped(account.typed.text, 200)}”", answer]
    return captioned(reasons_spec(account) | {"width": 320}, caption + reasons_notes(account))


def reasons_spec(account: Account) -> Spec:
    """The same as a Vega-Lite dict, with no title."""
    bars = rows.bars_of(account)
    scale, band = rows.scale_of(account, bars), account.band or 0.0
    left, middle, right = rows.ends_of(account)
    axis = {"from": -scale, "to": scale, "band": band, "left": left, "mid": middle, "right": right}
    return _template() | {"datasets": {"bars": bars, "axis": [axis]}}


def reasons_notes(account: Account, chosen: int | None = None) -> list[str]:
    """What the HTML says beside the bars, as lines of a caption."""
    notes = [account.doubt, rows.corrections_of(account)]
    if capture := rows.capture_of(account, chosen):
        answers = rows.small_answers(account, capture)
        listed = "; ".join(f"“{words}” {label} {chance:.0%}" for words, label, chance in answers)
        notes.append(f"It takes both words ({rows.HIDDEN} hides one): {listed}.")
    return [*filter(None, notes), "The numbers are log-odds, and add up to the last."]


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
