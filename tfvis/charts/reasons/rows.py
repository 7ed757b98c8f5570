"""What the HTML and the chart both show of an account."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from tfvis.charts.markup import clipped, direction, signed
from tfvis.charts.palette import class_colour
from tfvis.explain.tables import softmax

if TYPE_CHECKING:
    from tfvis.explain.account import Account
    from tfvis.explain.ledger import Reason

SHORTEST_SCALE = 3.0  # log-odds, so that weak reasons look weak
MOST_CORRECTIONS = 4
HIDDEN = "▢"  # stands for an unknown word in the place of a real one
Bar = dict[str, Any]


class SmallAnswer(NamedTuple):
    words: str
    label: str
    probability: float


def answer_of(account: Account) -> str:
    return f"{clipped(account.label)} {account.probability:.1%}"


def bars_of(account: Account) -> list[Bar]:
    """A row a bar, ending in the total. “The rest” takes the rounding, so the figures add up."""
    columns = (account.rows[name].tolist() for name in ("pattern", "effect", "towards", "skip"))
    rows = [list(row) for row in zip(*columns, strict=True)]
    ahead = account.side if account.margin >= 0 else account.rival
    is_neutral = account.band is not None and abs(account.margin) < account.band
    rows.append(["together", account.margin, account.labels[1] if is_neutral else ahead, False])
    rounded = [round(effect, 1) for _, effect, _, _ in rows]
    rest = len(account.reasons)
    rounded[rest] = round(rounded[rest] + rounded[-1] - sum(rounded[:-1]), 1)
    if rounded[rest] * rows[rest][1] <= 0:
        rows[rest][2] = account.side if rounded[rest] > 0 else account.rival
    way = direction(account.labels, account.side, account.rival)
    kinds = ["reason"] * rest + ["part", "part", "total"]
    return [
        {
            "row": number,
            "kind": kinds[number],
            "pattern": clipped(pattern),
            "skip": bool(skip),
            "effect": effect,
            "length": way * rounded[number],
            "colour": class_colour(account.labels, towards),
            "figure": signed(way * rounded[number]),
            "towards": clipped(towards) if rounded[number] or kinds[number] == "total" else "",
        }
        for number, (pattern, effect, towards, skip) in enumerate(rows)
    ]


def scale_of(account: Account, bars: list[Bar]) -> float:
    """How far the scale runs on each side of zero."""
    return max(SHORTEST_SCALE, 1.5 * (account.band or 0), *(abs(bar["length"]) for bar in bars))


def ends_of(account: Account) -> tuple[str, str, str]:
    """The labels of the scale: its left end, its neutral band if it has one, and its right end."""
    way = direction(account.labels, account.side, account.rival)
    left, right = (clipped(label, 16) for label in (account.rival, account.side)[::way])
    band = f"{account.labels[1]} ±{account.band:.1f}" if account.band else ""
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


def capture_of(account: Account, chosen: int | None = None) -> Reason | None:
    """The chosen reason if it is a skip capture, or else the first that is one."""
    picked = [] if chosen is None else [account.reasons[chosen]]
    return next((reason for reason in (*picked, *account.reasons) if reason.skip), None)


def small_answers(account: Account, capture: Reason) -> list[SmallAnswer]:
    """The answer with both of a capture's words, with each alone, and with neither."""
    assert capture.pair is not None
    pair = capture.pair
    first, second = (clipped(account.typed.spell([end]), 16) for end in (pair.first, pair.second))
    kept = [(first, second), (first, HIDDEN), (HIDDEN, second), (HIDDEN, HIDDEN)]
    return [
        SmallAnswer(" … ".join(words), account.labels[chances.argmax()], float(chances.max()))
        for words, chances in zip(kept, softmax(pair.logits), strict=True)
    ]
