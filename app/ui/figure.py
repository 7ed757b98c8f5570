"""Draws a chart, and offers it and its numbers as files."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis.charts import FORMATS, AnyChart, Spec, render, to_spec
from tfvis.tables import table_bytes

Caption = str | Sequence[str]
Numbers = pd.DataFrame | Callable[[], pd.DataFrame]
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


def download_menu(name: str, label: str = "Download") -> DeltaGenerator | None:
    """The menu if it is open, so that nothing need be made for one that is not."""
    icon = ":material/download:"
    menu = st.popover(label, icon=icon, type="tertiary", key=f"save_{name}", on_change="rerun")
    return menu if menu.open else None


def offer(
    menu: DeltaGenerator, chart: AnyChart | Spec, name: str, caption: Caption, numbers: Numbers
) -> None:
    with menu.container(horizontal=True):
        for kind, mime in FORMATS.items():
            content = partial(render, chart, kind, caption)
            st.download_button(kind.upper(), content, f"{name}.{kind}", mime, on_click="ignore")
        table_download("CSV", name, numbers, caption)


def downloads(
    chart: AnyChart | Spec, name: str, caption: Caption, numbers: Numbers, label: str = "Download"
) -> None:
    if menu := download_menu(name, label):
        offer(menu, chart, name, caption, numbers)


def table_download(label: str, name: str, table: Numbers, caption: Caption = "") -> None:
    """A caption goes in the first row of a last column."""

    def content() -> bytes:
        rows = table if isinstance(table, pd.DataFrame) else table()
        if caption and len(rows):
            rows = rows.assign(caption=[_joined(caption), *[""] * (len(rows) - 1)])
        return table_bytes(rows, "csv")

    st.download_button(label, content, f"{name}.csv", "text/csv", on_click="ignore")


def show(
    chart: AnyChart | Spec,
    name: str,
    caption: Caption,
    numbers: Numbers,
    on_pick: OnPick | None = None,
) -> None:
    spec = to_spec(chart)
    draw(spec, name, on_pick, _joined(caption))
    downloads(spec, name, caption, numbers)


def _joined(caption: Caption) -> str:
    return caption if isinstance(caption, str) else " ".join(caption)
