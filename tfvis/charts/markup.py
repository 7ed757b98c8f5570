"""Pictures that are mostly text, as HTML: probabilities and each word's effect."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd

from tfvis.charts.style import AMBER, BLUE, GREY

_LABELS_SHOWN = 6


def probability_row(labels: Sequence[str], runs: Mapping[str, np.ndarray]) -> str:
    """Each run's probabilities, side by side. The likeliest label is bold, on a blue bar."""
    likeliest = np.argsort(-np.max(list(runs.values()), 0), kind="stable")[:_LABELS_SHOWN]
    groups = []
    for title, chances in runs.items():
        bars = (_bar(labels[i], chances[i], i == chances.argmax()) for i in sorted(likeliest))
        heading = f'<span style="font-size:0.875rem">{escape(title)}</span>'
        groups.append(_flex([heading, *bars], gap="4px 8px"))
    return _flex(groups, gap="6px 28px")


def coloured_text(effects: pd.DataFrame, label: str) -> str:
    """Each word is shaded by the log-odds that it adds, and shows the number."""
    largest = max(float(effects["effect"].abs().max()), 1e-6)

    def shaded(text: str, effect: float, note: str = "", title: str = "") -> str:
        colour = f"{BLUE if effect > 0 else AMBER}{round(150 * abs(effect) / largest):02x}"
        style = f"background:{colour};text-align:center;padding:2px 6px;border-radius:4px"
        return (
            f'<span title="{escape(title)}" style="{style}">{escape(text)}'
            f'<small style="display:block">{note}</small></span>'
        )

    words = [
        shaded(word[:40], effect, f"{effect:+.1f}", f"Without it: {label} {without:.0%}")
        for _, word, effect, without in effects.itertuples(index=False)
    ]
    legend = [shaded(f"+ towards {label}", largest), shaded("− away from it", -largest)]
    key = f'<div style="margin-top:8px;font-size:0.85em">{_flex(legend, "4px")}</div>'
    return _flex(words, "4px 2px") + key


def _bar(label: str, chance: float, wins: bool) -> str:
    colour, weight = (f"{BLUE}66", 700) if wins else (f"{GREY}55", 400)
    style = (
        f"background:linear-gradient(90deg,{colour} {chance:.1%},{GREY}1c {chance:.1%});"
        f"font-weight:{weight};padding:4px 10px;border-radius:6px;min-width:8em"
    )
    return f'<span style="{style}">{escape(label[:40])} {chance:.1%}</span>'


def _flex(parts: Sequence[str], gap: str) -> str:
    style = f"display:flex;flex-wrap:wrap;align-items:center;gap:{gap}"
    return f'<div style="{style}">{"".join(parts)}</div>'
