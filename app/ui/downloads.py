"""A page's one download menu."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis.charts import FORMATS, AnyChart, Spec, render
from tfvis.tables import MEDIA_TYPES, table_bytes

Chart = AnyChart | Spec
Numbers = pd.DataFrame | Callable[[], pd.DataFrame]
_TYPES = {**FORMATS, **MEDIA_TYPES, "html": "text/html"}


class Downloads:
    """Its button stands where it is made, and any later part of the page may add to it.

    Nothing is made while it is closed, and no picture until it is asked for.
    """

    def __init__(self) -> None:
        icon = ":material/download:"
        self._menu = st.popover("Download", icon=icon, key="downloads", on_change="rerun")
        self.open = bool(self._menu.open)

    def section(self, title: str) -> DeltaGenerator:
        """A place in the open menu."""
        section = self._menu.container(gap="xsmall", width=340)
        section.markdown(f"**{title}**")
        return section

    def chart(
        self,
        title: str,
        name: str,
        chart: Chart,
        caption: Sequence[str],
        numbers: Numbers,
    ) -> None:
        """As SVG, PNG and PDF with the caption under it, and its numbers as CSV."""
        if self.open:
            row = self.section(title).container(horizontal=True, gap="xsmall")
            for kind in FORMATS:
                offer(row, f"{name}.{kind}", partial(render, chart, kind, caption))
            offer(row, f"{name}.csv", _csv(numbers, caption))

    def table(self, title: str, name: str, table: Numbers, caption: Sequence[str] = ()) -> None:
        """As bytes: a file that is made on a click can be swept away by a rerun on its way."""
        if self.open:
            offer(self.section(title), f"{name}.csv", _csv(table, caption))


def offer(place: DeltaGenerator, name: str, content: bytes | Callable[[], bytes | str]) -> None:
    kind = name.rpartition(".")[2]
    place.download_button(
        kind.upper(), content, name, _TYPES[kind], key=f"save_{name}", on_click="ignore"
    )


def _csv(table: Numbers, caption: Sequence[str]) -> bytes:
    """A caption goes in the first row of a last column."""
    rows = table if isinstance(table, pd.DataFrame) else table()
    if caption and len(rows):
        rows = rows.assign(caption=[" ".join(caption), *[""] * (len(rows) - 1)])
    return table_bytes(rows, "csv")
