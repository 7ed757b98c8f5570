"""Draws a chart, and offers it and its numbers as files."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st

from tfvis.charts.export import FORMATS, render
from tfvis.charts.style import AnyChart, Spec, to_spec
from tfvis.tables.spreadsheet import to_csv

# A canvas would not take the theme's text colour, and its words could not be read aloud.
_EMBEDDING = {"usermeta": {"embedOptions": {"renderer": "svg", "actions": False}}}


def draw(
    chart: AnyChart | Spec, name: str, on_pick: Callable[[dict[str, Any]], None] | None = None
) -> None:
    """`on_pick` gets the fields of the chart's selection called "picked"."""
    key = f"chart_{name}"

    def picked() -> None:
        if on_pick and (points := st.session_state[key].selection.get("picked")):
            on_pick(points[0])

    spec = to_spec(chart) | _EMBEDDING
    # Straight to Arrow: Streamlit would go through pandas, which costs more than the model.
    spec["datasets"] = {part: pa.Table.from_pylist(rows) for part, rows in spec["datasets"].items()}
    st.vega_lite_chart(spec, width="stretch", key=key, on_select=picked if on_pick else "ignore")


def downloads(
    chart: AnyChart | Spec,
    name: str,
    caption: str | Sequence[str],
    numbers: pd.DataFrame | Callable[[], pd.DataFrame],
) -> None:
    menu = st.popover(
        "Download",
        icon=":material/download:",
        type="tertiary",
        key=f"save_{name}",
        on_change="rerun",
    )
    if not menu.open:
        return
    with menu.container(horizontal=True):
        for kind, mime in FORMATS.items():
            content = partial(render, chart, kind, caption)
            st.download_button(kind.upper(), content, f"{name}.{kind}", mime, on_click="ignore")
        table_download("CSV", name, numbers)


def table_download(label: str, name: str, table: pd.DataFrame | Callable[[], pd.DataFrame]) -> None:
    def content() -> bytes:
        # The byte order mark makes Excel read it as UTF-8.
        return to_csv(table if isinstance(table, pd.DataFrame) else table()).encode("utf-8-sig")

    st.download_button(label, content, f"{name}.csv", "text/csv", on_click="ignore")


def show(
    chart: AnyChart | Spec,
    name: str,
    caption: str | Sequence[str],
    numbers: pd.DataFrame | Callable[[], pd.DataFrame],
    on_pick: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    spec = to_spec(chart)
    draw(spec, name, on_pick)
    downloads(spec, name, caption, numbers)
