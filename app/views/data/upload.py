"""Opening a file: how it is read, which columns count, and what its labels mean."""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis import Model, TfvisError
from tfvis.library import Library
from tfvis.serving import Serving
from tfvis.tables import MAX_ROWS, ReadOptions, Rows, Table, numbers_of, read_table
from tfvis.text import THREE_WAY_SENTIMENT, literal
from ui import header, link
from views.data.work import File, Work

_SAMPLE = Path(__file__).with_name("sample.csv")
_MADE_UP = "Made-up reviews, written and labelled by a language model."
_KEPT: dict[str, Any] = {"persist_state": "session"}  # while another page is open
# It has no cleanup, so the browser goes on asking on the app's other pages.
_GUARD = """export default function ({ data }) {
  window.onbeforeunload = data.asks ? (event) => event.preventDefault() : null;
}"""


def choose(model: Model, library: Library) -> Work | None:
    """Asks for a file, or shows how the open one is read."""
    # The first releases had two more samples.
    wants_sample = link.choice("sample", ["off", "on", "sst", "goemotions"], "off").value != "off"
    if wants_sample and "file" not in st.session_state:
        st.session_state.file = File(_SAMPLE.name, _SAMPLE.read_bytes(), is_sample=True)
    file: File | None = st.session_state.get("file")
    if file is None:
        _ask()
        return None
    row = header.row()
    choices = row.container(horizontal=True, vertical_alignment="bottom")
    with row:
        _offer_closing(file, model)
    table = _table(file, choices)
    rows = _rows(file, table, choices)
    with choices:
        meanings = _meanings(rows, model, f"{file.serial}_{rows.label_column}")
    pairs = rows.paired(model.labels, meanings)
    paired = rows.pairing_in_words(pairs, model.spellings) if pairs else ""
    st.caption(literal(f"{_MADE_UP * file.is_sample} {rows.summary(False)} {paired}".strip()))
    decisions = file.decisions.setdefault((file.sheet, rows.label_column), [])
    if any(others for others in file.decisions.values() if others is not decisions):
        st.info("What you decided for another sheet or label column comes back with it.")
    reading = (file.sheet, rows.text_columns, rows.label_column)
    return Work(model, library, file, reading, rows, meanings, decisions)


def ask_before_leaving(model: Model) -> None:
    file: File | None = st.session_state.get("file")
    guard = st.components.v2.component("ask_before_leaving", js=_GUARD)
    guard(key="guard", data={"asks": bool(file and file.holds_work(model))})


def _table(file: File, place: DeltaGenerator) -> Table:
    def read(_: object) -> Table:
        return read_table(file.content, file.name, ReadOptions(sheet=file.sheet))

    # The names are kept, so that a sheet that cannot be read can be left again.
    file.sheets = file.sheets or file.remember("Reading", None, read).sheets
    if len(file.sheets) > 1:
        key = f"sheet_{file.serial}"
        file.sheet = place.selectbox(
            "Sheet", file.sheets, None, placeholder="find out", width=160, key=key, **_KEPT
        )
    return file.remember("Reading", file.sheet, read)


def _rows(file: File, table: Table, place: DeltaGenerator) -> Rows:
    """By the chosen columns, which at first are the likeliest."""
    names, problem = [*table.cells.columns], "Choose a column for the text, and another for labels."
    try:
        likely = file.remember("Looking for the text", file.sheet, lambda _: Rows.of(table))
        defaults = likely.text_columns, likely.label_column
    except TfvisError as unclear:
        defaults, problem = ((), None), str(unclear)
    key = f"{file.serial}_{hash(tuple(names))}"  # Choices last while the columns are the same.
    title, mode = "Text (several columns are joined)", {"selection_mode": "multi", **_KEPT}
    text = tuple(
        place.pills(title, names, default=defaults[0], format_func=literal, key=key, **mode)
    )
    labels, named = ["", *names], lambda name: name or "(none)"
    first = labels.index(defaults[1] or "")
    label = place.selectbox("Label", labels, first, named, f"label_{key}", width=200, **_KEPT)
    if not text or label in text:
        raise TfvisError(problem)
    if (text, label or None) == defaults:
        return likely  # which says what else might have been chosen
    chosen = (file.sheet, text, label)
    return file.remember("Joining", chosen, lambda _: Rows.of(table, text, label))


def _meanings(rows: Rows, model: Model, key: str) -> dict[str, str]:
    """One setting, which scoring and training both follow. It outlasts a change of model."""
    if not rows.classes:
        return {}
    # Ratings start out as three classes, which a small file can teach better than five.
    sides = rows.paired(THREE_WAY_SENTIMENT)
    ratings = pd.Series(numbers_of(sides), dtype=float)
    ranges = [f"{r.min():g}..{r.max():g}={side}" for side, r in ratings.groupby(sides.get)]
    name = literal(rows.spellings.get(rows.classes[0], rows.classes[0])[:40])
    panel = st.popover("What the labels mean", icon=":material/tune:").container(width=480)
    lines = panel.text_area(
        f"One a line. “{name}={literal(model.labels[0][:40])}” renames or "
        f"merges a label, “{name}=” leaves its rows out, and “4..5=good” names a range of ratings.",
        "\n".join(ranges) if len(ratings) > 3 else "",
        key=f"meanings_{key}",
        **_KEPT,
    )
    return rows.meanings([*filter(str.strip, lines.splitlines())])


def _ask() -> None:
    def keep() -> None:
        if given := st.session_state.get("uploader"):
            st.session_state.file = File(given.name, given.getvalue())
            link.update({"file": True})  # The address outlasts the session.

    if link.switch("file").value:
        st.warning(
            "The file that was open here is gone: it is kept only for its tab, and not after a "
            "reload, a restart of the app or a long time away. Open it again."
        )
    if not Serving.from_environment().classroom:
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
        st.button("Try a sample", on_click=link.update, args=(sample,))
        st.caption(_MADE_UP)


def _offer_closing(file: File, model: Model) -> None:
    def close() -> None:
        st.session_state.pop("file", None)
        link.update({"sample": None, "file": None, "section": None})

    label, icon = f"Close {literal(file.name[:30])}", ":material/close:"
    if file.holds_work(model):
        with st.popover(label, icon=icon):
            st.text("Your decisions on labels, and your phrases to ignore, go with it.")
            st.button("Close it", on_click=close)
    else:
        st.button(label, icon=icon, on_click=close)
