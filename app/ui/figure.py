"""Draws a chart, and reports the clicks on it."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import streamlit as st

from tfvis.charts import AnyChart, Spec, to_spec

OnPick = Callable[[dict[str, Any]], None]
# A canvas would not take the theme's text colour, and its words could not be read aloud.
_EMBEDDING = {"usermeta": {"embedOptions": {"renderer": "svg", "actions": False}}}


def draw(
    chart: AnyChart | Spec, name: str, on_pick: OnPick | None = None, alt: str | None = None
) -> None:
    """`on_pick` gets the fields of the chart's selection called "picked", at every click.

    `alt` names the chart for a screen reader. A change to it makes the browser rebuild the chart.
    """
    key = f"chart_{name}"
    spec = to_spec(chart) | _EMBEDDING
    if alt:
        spec.pop("description", None)
    # Straight to Arrow: Streamlit would go through pandas, which costs more than the model.
    spec["datasets"] = {part: pa.Table.from_pylist(rows) for part, rows in spec["datasets"].items()}
    if on_pick is None:
        st.vega_lite_chart(spec, width="stretch", key=key, alt=alt)
        return

    before = _points(key)

    def picked() -> None:
        nonlocal before
        now = _points(key)
        toggled, before = (now - before) or (before - now), now
        if toggled:
            on_pick(json.loads(list(toggled)[-1]))

    st.vega_lite_chart(_toggling(spec), width="stretch", key=key, on_select=picked, alt=alt)


def _toggling(spec: Spec) -> Spec:
    """Streamlit reports only a change of selection, so each click adds its point or removes it."""
    changed = dict(spec)
    for part in ("layer", "vconcat", "hconcat", "params"):
        if part in spec:
            changed[part] = [_toggling(inner) for inner in spec[part]]
    if spec.get("name") == "picked":
        changed["select"] = spec["select"] | {"toggle": "true", "clear": False}
    return changed


def _points(key: str) -> Counter[str]:
    selection = st.session_state.get(key, {}).get("selection", {})
    return Counter(map(json.dumps, selection.get("picked", ())))
