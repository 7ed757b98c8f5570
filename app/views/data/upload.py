"""The tab's own file, its columns, and what has been computed from it.

All of it lives in the tab's session: a shared cache would outlive the tab.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

import tfvis
from tfvis.research import SAMPLES
from tfvis.tables import (
    MAX_ROWS,
    Columns,
    OwnTexts,
    ReadOptions,
    Table,
    find_columns,
    label_mapping,
    read_table,
    table_bytes,
)
from tfvis.text import literal
from ui import link
from views.data import file_settings, labels

Progress = Callable[[float], object]
T = TypeVar("T")
_SAMPLE = Path(__file__).with_name("sample.csv")
_MADE_UP = "Made-up reviews, written and labelled by a language model."
_SERIALS = count()


@dataclass
class Upload:
    name: str
    content: bytes
    sample: str = "off"  # the link's name for it, if it is not the user's own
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
    own: OwnTexts  # with the labels as they are in the file
    meanings: labels.Meanings

    @property
    def name(self) -> str:
        return self.upload.name

    @property
    def serial(self) -> int:
        return self.upload.serial

    @property
    def columns(self) -> Columns:
        return self.own.chosen

    def for_model(self, model: tfvis.Model) -> dict[str, str]:
        """The model's label for each of the file's labels that counts."""
        return labels.paired(self.own, self.meanings, model)

    def for_training(self) -> OwnTexts:
        return label_mapping.renamed(self.own, self.meanings)

    def remember(self, task: str, inputs: object, compute: Callable[[Progress], T]) -> T:
        """Put `meanings` among the inputs of a task that depends on them."""
        return self.upload.remember(task, (self.reading, self.columns, inputs), compute)

    def key(self, name: str) -> str:
        """A widget's key, which changes with the file, its reading and its column of labels."""
        return f"{name}_{self.serial}_{hash((self.reading, self.columns.label))}"


def choose(model: tfvis.Model, uploads: bool) -> OpenFile | None:
    """Asks for a file, or shows how the open one is read."""
    upload = _current()
    if upload is None:
        _ask(uploads)
        return None
    row = st.container(horizontal=True, vertical_alignment="bottom")
    text_slot, label_slot = row.container(), row.container(width=200)
    row.button(f"Close {literal(upload.name[:30])}", icon=":material/close:", on_click=_close)
    account = st.container()
    if upload.sample != "off":
        account.caption(SAMPLES[upload.sample].credit if upload.sample in SAMPLES else _MADE_UP)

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

    own = upload.remember("Joining", (reading, columns), lambda _: OwnTexts.of(table, columns))
    account.caption(literal(own.summary(with_flags=False)))
    if own.refusal:
        account.warning(literal(f"The labels are not used, since {own.refusal}."))
    return OpenFile(upload, reading, own, labels.choose(own, model, f"{upload.serial}_{label}"))


def _current() -> Upload | None:
    """The open file, or the sample that the link names."""
    upload: Upload | None = st.session_state.get("upload")
    sample = link.choice("sample", ["off", "on", *SAMPLES], "off").value
    if sample != "off" and (upload is None or upload.sample not in ("off", sample)):
        try:
            upload = st.session_state.upload = _sample(sample)
        except tfvis.TfvisError as error:
            link.discard("sample", f"{error} The small sample needs no download.")
    # The address outlasts the session, so it can tell that a file was lost with it.
    if upload and upload.sample == "off" and not link.switch("file").value:
        link.update({"file": True})
    if link.switch("file").value and upload is None:
        st.warning(
            "The file that was open here is gone: it is kept only for its tab, and not after a "
            "reload, a restart of the app or a long time away. Open it again."
        )
    return upload


def _sample(name: str) -> Upload:
    if name not in SAMPLES:
        return Upload(_SAMPLE.name, _SAMPLE.read_bytes(), name)
    words = f"Downloading {SAMPLES[name].title}"
    bar = st.progress(0.0, words)
    try:
        rows = SAMPLES[name].load(lambda done: bar.progress(min(done, 1.0), words))
    finally:
        bar.empty()
    return Upload(f"{name}.jsonl", table_bytes(rows, "jsonl"), name)


def _read(upload: Upload, reading: ReadOptions) -> tuple[Table | None, Columns, str]:
    """The table and its likely columns, as far as they are found, and what stopped the search."""
    table = None
    try:
        table = read_table(upload.content, upload.name, reading)
        upload.sheets = table.sheets
        return table, find_columns(table), ""
    except tfvis.TfvisError as error:
        return table, Columns((), None), str(error)


def _ask(uploads: bool) -> None:
    if uploads:
        st.file_uploader(
            "CSV, TSV, Excel, ODS, JSON, Parquet, or plain text with one text a line; up to "
            f"{MAX_ROWS:,} rows. Only this browser tab sees it.",
            key="uploader",
            on_change=_keep_upload,
        )
    else:
        st.info("Uploads are off in a classroom. The samples still work.")
    offers = {"on": ("Try a sample", _MADE_UP)} | {
        name: (sample.title, f"Real text, downloaded on first use. {sample.credit}")
        for name, sample in SAMPLES.items()
    }
    for column, (name, (title, credit)) in zip(
        st.columns(len(offers)), offers.items(), strict=True
    ):
        column.button(
            title,
            type="primary" if name == "on" else "secondary",
            on_click=link.update,
            args=({"sample": name, "file": None},),
        )
        column.caption(credit)


def _keep_upload() -> None:
    if file := st.session_state.get("uploader"):
        st.session_state.upload = Upload(file.name, file.getvalue())
        link.update({"file": True})


def _close() -> None:
    st.session_state.pop("upload", None)  # A double click calls this twice.
    link.update({"sample": None, "file": None, "section": None})
