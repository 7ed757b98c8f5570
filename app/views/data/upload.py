"""The tab's own file, its columns, and what has been computed from it.

All of it lives in the tab's session: a shared cache would outlive the tab.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from tfvis.errors import TfvisError
from tfvis.progress import Progress
from tfvis.tables.columns import Columns, find_columns
from tfvis.tables.opening import read_table
from tfvis.tables.own import OwnTexts
from tfvis.tables.table import MAX_ROWS, ReadOptions, Table
from tfvis.text.markdown import literal
from ui import link
from views.data import file_settings

T = TypeVar("T")
_SAMPLE = Path(__file__).with_name("sample.csv")
_SERIALS = count()


@dataclass
class Upload:
    name: str
    content: bytes
    serial: int = field(default_factory=lambda: next(_SERIALS))  # keeps files' widgets apart
    sheets: tuple[str, ...] = ()  # kept, so that one that cannot be read can be left again
    raised_doubt: bool = False  # if so, the preview opens by itself
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def remember(self, task: str, inputs: object, compute: Callable[[Progress], T]) -> T:
        """The task's latest result, computed under a progress bar if its inputs have changed."""
        if task not in self._results or self._results[task][0] != inputs:
            bar = st.progress(0.0, task)
            try:
                self._results[task] = (inputs, compute(lambda done: bar.progress(done, task)))
            finally:
                bar.empty()
        result: T = self._results[task][1]
        return result


@dataclass(frozen=True)
class OpenFile:
    upload: Upload
    reading: ReadOptions
    keep_minus_one: bool
    own: OwnTexts

    @property
    def columns(self) -> Columns:
        return self.own.chosen

    def remember(self, task: str, inputs: object, compute: Callable[[Progress], T]) -> T:
        choices = (self.reading, self.columns, self.keep_minus_one)
        return self.upload.remember(task, (choices, inputs), compute)

    def key(self, name: str) -> str:
        """A widget's key, which changes with the file, its reading and its labels."""
        choices = (self.reading, self.columns.label, self.keep_minus_one)
        return f"{name}_{self.upload.serial}_{hash(choices)}"


def choose(uploads: bool) -> OpenFile | None:
    state = st.session_state
    if link.switch("sample").value and "upload" not in state:
        state.upload = Upload(_SAMPLE.name, _SAMPLE.read_bytes())
    if "upload" not in state:
        _ask(uploads)
        return None
    upload: Upload = state.upload
    row = st.container(horizontal=True, vertical_alignment="bottom")
    text_slot, label_slot = row.container(), row.container(width=200)
    row.button(f"Close {literal(upload.name[:30])}", icon=":material/close:", on_click=_close)
    account = st.container()

    reading = file_settings.chosen(upload.serial)
    table, found, doubt = upload.remember("Reading", reading, lambda _: _read(upload, reading))
    upload.raised_doubt |= bool(doubt)
    panel = st.expander("Preview the file, or change how it is read", upload.raised_doubt)
    with panel:
        file_settings.controls(upload.serial, upload.sheets)
    if table is None:
        account.warning(literal(doubt))
        return None

    names = list(table.rows.columns)
    key = f"{upload.serial}_{hash(tuple(names))}"  # Choices last while the columns are the same.
    text = text_slot.multiselect(
        "Text (several columns are joined)",
        names,
        found.text,
        key=f"text_{key}",
        persist_state="session",
    )
    if text and not found.text:  # The label can be looked for once the text is settled.
        found = upload.remember("Looking", (reading, text), lambda _: find_columns(table, text))
    label = label_slot.selectbox(
        "Label",
        [None, *names],
        [None, *names].index(found.label),
        format_func=lambda name: "(none)" if name is None else name,
        key=f"label_{key}_{found.label}",
        persist_state="session",
    )
    columns = Columns(tuple(text), label)
    if (columns.text, label) == (found.text, found.label):
        columns = found  # with its notes on what else might have been chosen
    with panel:
        file_settings.preview(table, columns)
    if not text or label in text:
        unclear = "" if text else doubt
        account.warning(literal(unclear or "Choose a column for the text, and another for labels."))
        return None

    keep = bool(state.get(f"minus_one_{key}"))
    inputs = (reading, columns, keep)
    own = upload.remember("Joining", inputs, lambda _: OwnTexts.of(table, columns, keep))
    account.caption(literal(own.summary(with_flags=False)))
    if keep or any(note.flag == "--keep-minus-one" for note in own.notes):
        account.checkbox("-1 is a class", key=f"minus_one_{key}", persist_state="session")
    return OpenFile(upload, reading, keep, own)


def _read(upload: Upload, reading: ReadOptions) -> tuple[Table | None, Columns, str]:
    """The table and its likely columns, as far as they are found, and what stopped the search."""
    table = None
    try:
        table = read_table(upload.content, upload.name, reading)
        upload.sheets = table.sheets
        return table, find_columns(table), ""
    except TfvisError as error:
        words = str(error).replace("with --text-column", "one or more above")
        return table, Columns((), None), words.replace("--encoding", "encoding below")


def _ask(uploads: bool) -> None:
    if uploads:
        st.file_uploader(
            f"CSV, TSV, xlsx, JSON, or plain text with one text a line; up to "
            f"{MAX_ROWS:,} rows. Only this browser tab sees it.",
            key="uploader",
            on_change=_keep_upload,
        )
    else:
        st.info("Uploads are off in a classroom. The sample still works.")
    st.button("Try a sample", type="primary", on_click=link.update, args=({"sample": True},))
    st.caption("The sample is made-up reviews, written and labelled by a language model.")


def _keep_upload() -> None:
    if file := st.session_state.uploader:
        st.session_state.upload = Upload(file.name, file.getvalue())


def _close() -> None:
    del st.session_state.upload
    link.update({"sample": None, "section": None})
