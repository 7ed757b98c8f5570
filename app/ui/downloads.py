"""A page's one download menu."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis.charts import FORMATS, AnyChart, Spec, render
from tfvis.tables import table_bytes

Caption = str | Sequence[str]
Numbers = pd.DataFrame | Callable[[], pd.DataFrame]


class Downloads:
    """Its button stands where it is made, and any later part of the page may add to it.

    Nothing is drawn while it is closed, and no file is made until it is asked for.
    """

    def __init__(self) -> None:
        icon = ":material/download:"
        self._menu = st.popover("Download", icon=icon, key="downloads", on_change="rerun")
        self.open = bool(self._menu.open)

    def section(self, title: str) -> DeltaGenerator:
        """A place in the open menu, for a download that has choices of its own."""
        section = self._menu.container(gap="xsmall", width=340)
        section.markdown(f"**{title}**")
        return section

    def chart(
        self, title: str, name: str, chart: AnyChart | Spec, caption: Caption, numbers: Numbers
    ) -> None:
        """As SVG, PNG and PDF with the caption under it, and its numbers as CSV."""
        if self.open:
            row = self.section(title).container(horizontal=True, gap="xsmall")
            for kind, mime in FORMATS.items():
                _button(row, f"{name}.{kind}", partial(render, chart, kind, caption), mime)
            _button(row, f"{name}.csv", partial(_csv, numbers, caption), "text/csv")

    def table(self, title: str, name: str, table: Numbers, caption: Caption = "") -> None:
        self.file(title, f"{name}.csv", partial(_csv, table, caption), "text/csv")

    def file(
        self, title: str, name: str, content: bytes | str | Callable[[], bytes | str], mime: str
    ) -> None:
        if self.open:
            _button(self.section(title), name, content, mime)


def _button(
    place: DeltaGenerator, name: str, content: bytes | str | Callable[[], bytes | str], mime: str
) -> None:
    kind = name.rpartition(".")[2].upper()
    place.download_button(kind, content, name, mime, key=f"save_{name}", on_click="ignore")


def _csv(table: Numbers, caption: Caption) -> bytes:
    """A caption goes in the first row of a last column."""
    rows = table if isinstance(table, pd.DataFrame) else table()
    if caption and len(rows):
        words = caption if isinstance(caption, str) else " ".join(caption)
        rows = rows.assign(caption=[words, *[""] * (len(rows) - 1)])
    return table_bytes(rows, "csv")
