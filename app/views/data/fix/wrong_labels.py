"""The labels that the rest of the file contradicts, to keep or correct with one key each."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import pandas as pd
import streamlit as st

from tfvis.charts import account_html
from tfvis.corpus import disputed, suspects_in, suspects_table
from tfvis.tables import OwnTexts
from tfvis.text import literal
from ui import figure, header, link, tables
from views.data import row_list
from views.data.fix import training
from views.data.fix.fixes import Fixes, offer_table
from views.data.work import Work

_LONGEST_TEXT = 2_000


@dataclass(frozen=True)
class _Suspects:
    """From the labels as they were uploaded, so that a correction does not reorder the list."""

    own: OwnTexts
    rows: pd.DataFrame
    cells: dict[str, str]  # how the file most often writes each class

    @classmethod
    def of(cls, own: OwnTexts, progress: Callable[[float], object]) -> "_Suspects":
        rows, labels = disputed(suspects_in(own, progress)), own.required_labels()
        written = own.table.rows[own.chosen.label][labels != ""].groupby(labels)
        return cls(own, rows, {str(label): cells.mode()[0] for label, cells in written})

    def spelled(self, label: str) -> str:
        return self.own.spellings.get(label, label)


def show(work: Work) -> None:
    file, fixes = work.original, work.fixes
    if file.own.labels is None:
        st.info("This needs labels. If the file has them, choose their column above.")
        return
    suspects = file.remember(
        "Looking for wrong labels",
        file.meanings,
        lambda progress: _Suspects.of(file.for_training(), progress),
    )
    rows, key, decided = suspects.rows, file.key("suspect"), dict(fixes.decisions)
    header.headline(
        f"The other rows speak against {len(rows):,} of {len(file.own.texts):,} labels."
    )
    st.caption(
        "Each row is judged by a simple model that never saw it. The most doubtful comes first, so "
        "stop when the labels start to look right."
    )
    row = st.session_state.get(key)
    if row not in rows.index:
        row = next((each for each in rows.index if each not in decided), None)
    if not rows.empty:
        with st.container(border=True):
            _decide(work, suspects, row, key)
    _tally(fixes, suspects, key)
    if not rows.empty:
        _listing(suspects, decided, row, key)


def _decide(work: Work, suspects: _Suspects, row: int | None, key: str) -> None:
    fixes = work.fixes

    def decide(label: str | None) -> None:
        assert row is not None
        keeps = label in (None, suspects.rows["label"][row])
        decision = (row, None if keeps else suspects.cells[str(label)])
        if fixes.decisions[-1:] != [decision]:  # a double click
            fixes.decisions.append(decision)
        later, decided = suspects.rows.loc[row:].index, dict(fixes.decisions)
        st.session_state[key] = next((each for each in later if each not in decided), None)

    def undo() -> None:
        if fixes.decisions:
            st.session_state[key] = fixes.decisions.pop()[0]

    with st.container(horizontal=True, vertical_alignment="center"):
        if row is None:
            st.text("Every suspect is decided.")
        else:
            # Keyed by the row, so that a late click cannot decide one that was not yet shown.
            label, suggested = suspects.rows["label"][row], suspects.rows["suggested"][row]
            keep, change = (literal(suspects.spelled(each)[:40]) for each in (label, suggested))
            st.button(f"Keep {keep}", f"keep_{row}", on_click=decide, args=(None,), shortcut="K")
            st.button(
                f"Switch to {change}",
                f"switch_{row}",
                on_click=decide,
                args=(suggested,),
                shortcut="S",
            )
            another = f"another_{row}_{len(fixes.decisions)}"
            st.selectbox(
                "Another label",
                suspects.cells,
                None,
                format_func=suspects.spelled,
                placeholder="Another label",
                label_visibility="collapsed",
                width=200,
                key=another,
                on_change=lambda: decide(st.session_state.get(another)),
            )
        st.button("Undo", "undo", on_click=undo, disabled=not fixes.decisions, shortcut="U")
        if row is not None:
            row_list.open_button(suspects.rows["text"][row], "open")
    if row is not None:
        _evidence(work, suspects, row)


def _evidence(work: Work, suspects: _Suspects, row: int) -> None:
    text, label, suggested, words, note = (
        suspects.rows[name][row] for name in ("text", "label", "suggested", "words", "note")
    )
    shown = escape(text[:_LONGEST_TEXT]) + "…" * (len(text) > _LONGEST_TEXT)
    st.html(f'<q dir="auto" style="font-size:1.15rem;overflow-wrap:anywhere">{shown}</q>')
    because = f", because of: {words}" if words else ""
    st.text(
        f"Row {row + 1:,} is labelled {suspects.spelled(label)}. The other rows suggest "
        f"{suspects.spelled(suggested)}{because}. {note}"
    )
    model = work.model
    if work.original.for_model(model) and len(text) <= _LONGEST_TEXT and model.read(text).located:
        learned = ", which has learned this row's label" * (model.row_hash(text) in model.seen)
        st.html(account_html(model.trace(text).account(), f"The answer of {model.name}{learned}."))


def _tally(fixes: Fixes, suspects: _Suspects, key: str) -> None:
    decided, corrected = dict(fixes.decisions), len(fixes.corrections)
    table = suspects.rows.assign(decision=_decisions(suspects, decided))
    with st.container(horizontal=True, vertical_alignment="center"):
        unsaved = " A reload would lose that, so download the table." * fixes.is_unsaved
        st.text(
            f"{corrected:,} corrected, {len(decided) - corrected:,} kept.{unsaved}", width="stretch"
        )
        offer_table(fixes, key)
        figure.table_download(
            "Download the suspects", "suspects", lambda: suspects_table(suspects.own, table)
        )
        if corrected and training.offered():
            st.button("Train with these", on_click=link.update, args=({"section": "train"},))


def _listing(
    suspects: _Suspects, decided: dict[int, str | None], row: int | None, key: str
) -> None:
    rows = suspects.rows
    table = pd.DataFrame({"#": rows.index + 1, "text": rows["text"]}).assign(
        label=rows["label"].map(suspects.spelled),
        suggested=rows["suggested"].map(suspects.spelled),
        decision=_decisions(suspects, decided),
    )
    tables.clickable(
        table,
        key,
        lambda clicked: st.session_state.update({key: clicked.name}),
        rows=6,
        marked=-1 if row is None else row,
    )


def _decisions(suspects: _Suspects, decided: dict[int, str | None]) -> pd.Series:
    said = {row: "kept" if cell is None else f"now {cell}" for row, cell in decided.items()}
    return pd.Series(said, dtype="str").reindex(suspects.rows.index, fill_value="")
