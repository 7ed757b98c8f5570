"""What a user has decided about a file. It belongs to the tab, and outlasts pages and models."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

import tfvis
from tfvis.tables import MEDIA_TYPES, OwnTexts, Table, table_bytes, whole_table
from tfvis.text import literal
from ui import browser
from views.data.upload import OpenFile


@dataclass
class Fixes:
    name: str  # the file's
    table: Table
    column: str  # of labels
    # In the order in which they were made: a row, and its new cell or None to keep its label.
    decisions: list[tuple[int, str | None]] = field(default_factory=list)
    downloaded: dict[int, str] = field(default_factory=dict)
    phrases: tuple[str, ...] | None = None  # None follows the model's own list

    @property
    def corrections(self) -> dict[int, str]:
        return {row: cell for row, cell in dict(self.decisions).items() if cell is not None}

    @property
    def is_unsaved(self) -> bool:
        return bool(self.corrections) and self.corrections != self.downloaded

    def corrected_table(self) -> Table:
        return self.table.with_cells(self.column, self.corrections)

    def corrected(self, own: OwnTexts) -> OwnTexts:
        """As the corrected table would be read."""
        return OwnTexts.of(self.corrected_table(), own.chosen)

    def ignored(self, model: tfvis.Model) -> tuple[str, ...]:
        return model.ignore if self.phrases is None else self.phrases

    def ignore(self, phrase: str, model: tfvis.Model) -> None:
        if phrase.casefold() not in map(str.casefold, self.ignored(model)):
            self.phrases = (*self.ignored(model), phrase)


def fixes_of(file: OpenFile) -> Fixes:
    blank = Fixes(file.name, file.own.table, file.columns.label or "")
    return _all_fixes().setdefault(file.key("fixes"), blank)


def guard_corrections(file: OpenFile | None) -> None:
    """Neither a reload nor closing the file loses corrections without a warning."""
    for key, fixes in list(_all_fixes().items()):
        if file and key == file.key("fixes"):
            continue
        if not fixes.is_unsaved:
            if "upload" not in st.session_state:
                _discard(key)
            continue
        with st.container(border=True):
            st.warning(
                f"Your {len(fixes.corrections):,} correction(s) to {literal(fixes.name)} are not "
                "downloaded, and that file is now closed or read in another way."
            )
            with st.container(horizontal=True):
                offer_table(fixes, key)
                st.button("Discard them", f"discard_{key}", on_click=_discard, args=(key,))
    # The browser keeps this on every page of the app.
    asks = any(fixes.is_unsaved for fixes in _all_fixes().values())
    browser.run(
        f"window.onbeforeunload = {'(event) => event.preventDefault()' if asks else 'null'}"
    )


def offer_table(fixes: Fixes, key: str) -> None:
    """The user's own table, with nothing changed but the corrected labels."""

    def content(kind: str) -> bytes:
        table = fixes.corrected_table()
        if kind == "xlsx":
            return whole_table(table, pd.DataFrame(index=table.rows.index))
        return table_bytes(table.rows, kind)

    def note_download() -> None:
        fixes.downloaded = fixes.corrections

    for kind, title in (("csv", "CSV"), ("xlsx", "Excel")):
        st.download_button(
            f"Corrected {title}",
            partial(content, kind),
            f"{Path(fixes.name).stem}-corrected.{kind}",
            MEDIA_TYPES[kind],
            key=f"{kind}_{key}",
            icon=":material/download:",
            on_click=note_download,
            disabled=not fixes.corrections,
        )


def edit_phrases(fixes: Fixes, model: tfvis.Model) -> tuple[str, ...]:
    def keep() -> None:
        lines = (" ".join(line.split()) for line in st.session_state.phrases.splitlines())
        fixes.phrases = tuple(dict.fromkeys(filter(None, lines)))

    st.session_state.phrases = "\n".join(fixes.ignored(model))
    st.text_area(
        "Phrases for the next model to ignore, one a line",
        height=100,
        placeholder="In any letter case. Three dots stand for a few words.",
        key="phrases",
        on_change=keep,
    )
    return fixes.ignored(model)


def _discard(key: str) -> None:
    _all_fixes().pop(key, None)


def _all_fixes() -> dict[str, Fixes]:
    fixes: dict[str, Fixes] = st.session_state.setdefault("fixes", {})
    return fixes
