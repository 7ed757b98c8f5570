"""The labels that the rest of the file contradicts, to keep or correct with one key each."""

from html import escape
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis.charts import clipped
from tfvis.corpus import disputed, suspects_in, suspects_table
from tfvis.tables import Rows, tokens_or_problem
from tfvis.text import literal
from ui import header
from ui.downloads import Downloads, offer
from views.data import training
from views.data.work import Decision, Work

_LONGEST_TEXT = 2_000
_TOO_MANY = 0.4  # of the labels


def offer_corrected(work: Work, menu: Downloads) -> None:
    """The user's own table, with nothing changed but the corrected labels."""
    if menu.open:
        place = menu.section("Your table, with the corrected labels")
        if not work.corrections:
            place.caption("It is here once you correct a label.")
        for kind in ("csv", "xlsx") if work.corrections else ():
            name = f"{Path(work.file.name).stem}-corrected.{kind}"
            offer(place, name, work.rows.table.to_bytes(kind))


def show(work: Work, menu: Downloads) -> None:
    if work.original.labels is None:
        st.info("This needs labels. If the file has them, choose their column above.")
        return
    # From the labels as they were uploaded, so that a correction does not reorder the list.
    rows = work.remember(
        "Reading the labels", work.meanings, lambda _: work.original.renamed(work.meanings)
    )
    suspects = work.remember(
        "Looking for wrong labels", work.meanings, lambda bar: disputed(suspects_in(rows, bar))
    )
    header.headline(
        f"The other rows speak against {len(suspects):,} of {len(rows.texts):,} labels."
    )
    st.caption(
        "Each row is judged by a simple model that never saw it. The most doubtful comes first, so "
        "stop when the labels start to look right. A decision holds for a text's copies too."
    )
    if len(suspects) > _TOO_MANY * (rows.required_labels() != "").sum():
        st.info("That is too many to trust: the file is too small, or too hard, for this judge.")
    decided = {
        row: f"now {work.original.spellings.get(label, label)}" if label else "kept"
        for label, copies in work.decisions
        for row in copies
    }
    suspects = suspects.assign(decision=[decided.get(row, "") for row in suspects.index])
    listing = suspects_table(rows, suspects)
    menu.table("The suspect labels", "suspects", listing)
    if suspects.empty:
        return
    with st.container(border=True):
        undecided, buttons = suspects[suspects["decision"] == ""], header.row()
        if undecided.empty:
            buttons.text("Every suspect is decided.")
        else:
            _decide(work, rows, undecided.iloc[0], buttons)
        buttons.button("Undo", on_click=work.undo, disabled=not work.decisions, shortcut="U")
    with st.container(horizontal=True, vertical_alignment="center"):
        kept = sum(decision == "kept" for decision in decided.values())
        tally = f"{len(work.corrections):,} corrected, {kept:,} kept."
        st.text(tally + " Your corrected table is under Download." * bool(work.corrections))
        if work.corrections:
            training.button("Train with these")
    shown = listing[["#", "text", "label", "suggested", "decision"]]
    st.dataframe(shown, hide_index=True, alt="The suspect labels")


def _decide(work: Work, rows: Rows, suspect: Any, buttons: DeltaGenerator) -> None:
    def spelled(label: str) -> str:
        return rows.spellings.get(label, label)

    def decide(label: str | None) -> None:
        decision = _decision(work, rows, row, None if label == suspect["label"] else label)
        if work.decisions[-1:] != [decision]:  # a double click
            work.decisions.append(decision)

    # Keyed by the row, so that a late click cannot decide one that was not yet shown.
    row, another = suspect.name, f"another_{suspect.name}_{len(work.decisions)}"
    for verb, side in (("Keep", "label"), ("Switch to", "suggested")):
        title, label = f"{verb} {literal(spelled(suspect[side])[:40])}", suspect[side]
        buttons.button(title, f"{side}_{row}", on_click=decide, args=(label,), shortcut=verb[0])
    buttons.selectbox(
        "Another label",
        rows.classes,
        None,
        format_func=spelled,
        placeholder="Another label",
        label_visibility="collapsed",
        width=200,
        key=another,
        on_change=lambda: decide(st.session_state.get(another)),
    )
    shown = escape(clipped(suspect["text"], _LONGEST_TEXT))
    st.html(f'<q dir="auto" style="font-size:1.15rem;overflow-wrap:anywhere">{shown}</q>')
    because = f", because of: {suspect['words']}" if suspect["words"] else ""
    st.text(
        f"Row {row + 1:,} is labelled {spelled(suspect['label'])}. The other rows suggest "
        f"{spelled(suspect['suggested'])}{because}. {suspect['note']}"
    )


def _decision(work: Work, rows: Rows, row: int, label: str | None) -> Decision:
    """For every row with the same words, once phrases are ignored, since those would outvote it."""
    tokenizer = work.model.tokenizer.with_words(None).ignoring(work.file.phrases)
    words = work.remember(
        "Finding the copies",
        tokenizer.ignored,
        lambda _: rows.texts.map(
            lambda text: " ".join(tokens_or_problem(text, "", tokenizer)[0]) or text
        ),
    )
    is_copy, meant = (words == words[row]) & (rows.problems == ""), rows.required_labels()
    if label is None:
        return Decision(None, (*words.index[is_copy & (meant == meant[row])],))
    # Where several labels mean one class, as 4 and 5 stars do, the commonest is written.
    written = work.original.required_labels()[meant == label].mode()[0]
    return Decision(written, (*words.index[is_copy & (meant != label)],))
