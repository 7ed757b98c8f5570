"""Opening a file: how it is read, which columns count, and what its labels mean."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from tfvis import Model, TfvisError
from tfvis.library import Library
from tfvis.tables import DELIMITERS, MAX_ROWS, ReadOptions, Rows, Table, numbers_of, read_table
from tfvis.text import THREE_WAY_SENTIMENT, literal
from ui import link
from views.data.work import File, Work

_SAMPLE = Path(__file__).with_name("sample.csv")
_MADE_UP = "Made-up reviews, written and labelled by a language model."
_ENCODINGS = "utf-8 windows-1252 mac-roman utf-16-le cp1250 cp1251 cp932 gb18030".split()
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 30
# It has no cleanup, so the browser goes on asking on the app's other pages.
_GUARD = """export default function ({ data }) {
  window.onbeforeunload = data.asks ? (event) => event.preventDefault() : null;
}"""


def choose(model: Model, library: Library, uploads: bool) -> Work | None:
    """Asks for a file, or shows how the open one is read."""
    # The first releases had two more samples.
    wants_sample = link.choice("sample", ["off", "on", "sst", "goemotions"], "off").value != "off"
    if wants_sample and "file" not in st.session_state:
        st.session_state.file = File(_SAMPLE.name, _SAMPLE.read_bytes(), is_sample=True)
    file: File | None = st.session_state.get("file")
    if file is None:
        _ask(uploads)
        return None
    row, account = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    text_slot, label_slot = row.container(), row.container(width=200)
    panel = row.popover("Reading and labels", icon=":material/tune:").container(width=720)
    if row.button(f"Close {literal(file.name[:30])}", icon=":material/close:"):
        (_confirm_closing if file.holds_work(model) else _close)()
    with panel:
        options = _reading_controls(file)
    try:
        table = file.remember(
            "Reading", options, lambda _: read_table(file.content, file.name, options)
        )
    except TfvisError as error:
        account.warning(literal(error))
        return None
    file.sheets, names = table.sheets, [*table.cells.columns]
    panel.dataframe(table.cells.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS], hide_index=True)

    key = f"{file.serial}_{hash(tuple(names))}"  # Choices last while the columns are the same.
    guess = _rows(file, "Looking for the text", options, table, (), None)
    text = text_slot.multiselect(
        "Text (several columns are joined)",
        names,
        () if isinstance(guess, str) else guess.text_columns,
        key=f"text_{key}",
        persist_state="session",
    )
    if text and isinstance(guess, str):  # The label can be looked for once the text is settled.
        guess = _rows(file, "Looking for labels", options, table, tuple(text), None)
    likely = "" if isinstance(guess, str) else guess.label_column or ""
    label = label_slot.selectbox(
        "Label",
        ["", *names],
        ["", *names].index(likely),
        format_func=lambda name: name or "(none)",
        key=f"label_{key}_{likely}",
        persist_state="session",
    )
    if not text or label in text:
        unclear = guess if isinstance(guess, str) else ""
        account.warning(literal(unclear or "Choose a column for the text, and another for labels."))
        return None
    rows = guess  # which says what else might have been chosen
    if isinstance(rows, str) or (rows.text_columns, likely) != (tuple(text), label):
        rows = _rows(file, "Joining", options, table, tuple(text), label)
    if isinstance(rows, str):
        account.warning(literal(rows))
        return None
    with panel:
        meanings = _meanings(rows, model, f"{file.serial}_{label}")
    pairs = rows.paired(model.labels, meanings)
    paired = rows.pairing_in_words(pairs) if pairs else ""
    account.caption(literal(f"{_MADE_UP * file.is_sample} {rows.summary(False)} {paired}".strip()))
    decisions = file.decisions.setdefault((options, label), [])
    if any(others for others in file.decisions.values() if others is not decisions):
        account.info(
            "What you decided while the file was read otherwise comes back with that reading."
        )
    return Work(model, library, file, (options, tuple(text), label), rows, meanings, decisions)


def ask_before_leaving(model: Model) -> None:
    file: File | None = st.session_state.get("file")
    guard = st.components.v2.component("ask_before_leaving", js=_GUARD)
    guard(key="guard", data={"asks": bool(file and file.holds_work(model))})


def _rows(
    file: File,
    task: str,
    options: ReadOptions,
    table: Table,
    text: tuple[str, ...],
    label: str | None,
) -> Rows | str:
    """The rows, or why the choice of columns is not clear."""

    def find(_: object) -> Rows | str:
        try:
            return Rows.of(table, text, label)
        except TfvisError as error:
            return str(error)

    return file.remember(task, (options, text, label), find)


def _reading_controls(file: File) -> ReadOptions:
    row, serial = st.container(horizontal=True, vertical_alignment="bottom"), file.serial
    common: dict[str, Any] = {"placeholder": "find out", "width": 170, "persist_state": "session"}
    select = partial(row.selectbox, index=None, **common)
    number = partial(row.number_input, value=None, step=1, **common)
    chosen: dict[str, Any] = {}
    if file.sheets:
        chosen["sheet"] = select("Sheet", file.sheets, key=f"sheet_{serial}")
    else:
        quotes = {True: "enclose cells", False: "are just text"}
        chosen = {
            "encoding": select(
                "Encoding", _ENCODINGS, key=f"encoding_{serial}", accept_new_options=True
            ),
            "delimiter": select("Delimiter", [*DELIMITERS], key=f"delimiter_{serial}"),
            "quotes": select(
                "Quotation marks", quotes, format_func=quotes.get, key=f"quotes_{serial}"
            ),
        }
    header = number("Header row (0 for none)", min_value=0, key=f"header_row_{serial}")
    chosen |= {"header": False} if header == 0 else {"header_row": header}
    first = number("First row of texts", min_value=1, key=f"first_row_{serial}")
    return ReadOptions(first_row=first, **chosen)


def _meanings(rows: Rows, model: Model, key: str) -> dict[str, str]:
    """One setting, which scoring and training both follow. It outlasts a change of model."""
    if not rows.classes:
        return {}
    # Ratings start out as three classes, which a small file can teach better than five.
    sides = rows.paired(THREE_WAY_SENTIMENT)
    ratings = pd.Series(numbers_of(sides), dtype=float)
    ranges = [f"{r.min():g}..{r.max():g}={side}" for side, r in ratings.groupby(sides.get)]
    name = literal(rows.spellings.get(rows.classes[0], rows.classes[0])[:40])
    lines = st.text_area(
        f"What the labels mean, one a line. “{name}={literal(model.labels[0][:40])}” renames or "
        f"merges a label, “{name}=” leaves its rows out, and “4..5=good” names a range of ratings.",
        "\n".join(ranges) if len(ratings) > 3 else "",
        key=f"meanings_{key}",
        persist_state="session",
    )
    try:
        return rows.meanings([*filter(str.strip, lines.splitlines())])
    except TfvisError as error:
        st.warning(literal(error))
        return {}


def _ask(uploads: bool) -> None:
    def keep() -> None:
        if given := st.session_state.get("uploader"):
            st.session_state.file = File(given.name, given.getvalue())
            link.update({"file": True})  # The address outlasts the session.

    if link.switch("file").value:
        st.warning(
            "The file that was open here is gone: it is kept only for its tab, and not after a "
            "reload, a restart of the app or a long time away. Open it again."
        )
    if uploads:
        st.file_uploader(
            "CSV, TSV, Excel, ODS, JSON, Parquet, or plain text with one text a line; up to "
            f"{MAX_ROWS:,} rows. Only this browser tab sees it.",
            key="uploader",
            on_change=keep,
        )
    else:
        st.info("Uploads are off in a classroom. The sample still works.")
    with st.container(horizontal=True, vertical_alignment="center"):
        sample = {"sample": "on", "file": None}
        st.button("Try a sample", type="primary", on_click=link.update, args=(sample,))
        st.caption(_MADE_UP)


@st.dialog("Close the file?")
def _confirm_closing() -> None:
    st.text(
        "Your decisions on labels, and your phrases to ignore, go with it. The corrected table is "
        "under Download."
    )
    with st.container(horizontal=True):
        if st.button("Keep it open"):
            st.rerun()
        if st.button("Close it", type="primary"):
            _close()


def _close() -> None:
    st.session_state.pop("file", None)
    link.update({"sample": None, "file": None, "section": None})
    st.rerun()
