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
from tfvis.scoring.scored import Report
from tfvis.tables import opening
from tfvis.tables.columns import Columns, find_columns, text_candidates
from tfvis.tables.own import OwnTexts
from tfvis.text.markdown import literal
from ui import link

T = TypeVar("T")
_SAMPLE = Path(__file__).with_name("sample.csv")
_HEADERS = {"find out": None, "yes": True, "no": False}
_SERIALS = count()


@dataclass
class Upload:
    name: str
    content: bytes
    serial: int = field(default_factory=lambda: next(_SERIALS))  # keeps files' widgets apart
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def remember(self, task: str, inputs: object, compute: Callable[[Report], T]) -> T:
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
    header: bool | None
    columns: Columns
    own: OwnTexts

    def remember(self, task: str, inputs: object, compute: Callable[[Report], T]) -> T:
        return self.upload.remember(task, (self.header, self.columns, inputs), compute)

    def key(self, name: str) -> str:
        return f"{name}_{self.upload.serial}_{self.header}_{self.columns.label}"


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
    key = f"header_{upload.serial}"
    choice = row.selectbox("Header row", _HEADERS, key=key, width=130, persist_state="session")
    row.button(f"Close {literal(upload.name[:30])}", icon=":material/close:", on_click=_close)
    header = _HEADERS[choice]
    table, text, label = upload.remember("Reading", header, lambda _: _read(upload, header))
    names = list(table.rows.columns)
    text = text_slot.multiselect(
        "Text (several columns are joined)",
        names,
        text,
        key=f"text_{key}_{header}",
        persist_state="session",
    )
    label = label_slot.selectbox(
        "Label",
        [None, *names],
        0 if label is None else 1 + names.index(label),
        format_func=lambda name: "(none)" if name is None else name,
        key=f"label_{key}_{header}",
        persist_state="session",
    )
    if table.notes:
        st.caption(literal(" ".join(table.notes)))
    if not text:
        likely = ", ".join(text_candidates(table))
        raise TfvisError("Choose the column of text." + f" It may be: {likely}." * bool(likely))
    if label in text:
        raise TfvisError(f"{label} cannot be both the text and the label.")
    columns = Columns(tuple(text), label)
    own = upload.remember("Joining", (header, columns), lambda _: OwnTexts.of(table, columns))
    return OpenFile(upload, header, columns, own)


def _read(upload: Upload, header: bool | None) -> tuple[opening.Table, list[str], str | None]:
    table = opening.read_table(upload.content, upload.name, header)
    try:
        found = find_columns(table)
    except TfvisError:
        return table, [], None
    return table, list(found.text), found.label


def _ask(uploads: bool) -> None:
    if uploads:
        st.file_uploader(
            f"CSV, TSV, xlsx, JSON Lines, or plain text with one text a line; up to "
            f"{opening.MAX_ROWS:,} rows. Only this browser tab sees it.",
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
