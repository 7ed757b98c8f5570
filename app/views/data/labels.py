"""The labels that the rest of the file contradicts, to keep or correct with one key each."""

from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from tfvis.corpus import disputed, suspects_in, suspects_table
from tfvis.tables import MEDIA_TYPES, Rows, tokens_or_problem
from tfvis.text import literal
from ui import header, link, table
from ui.downloads import Downloads
from views.data import training
from views.data.rows import open_button
from views.data.work import Decision, Work, offer_rows

_LONGEST_TEXT = 2_000
_TOO_MANY = 0.4  # of the labels


def offer_corrected(work: Work, menu: Downloads) -> None:
    """The user's own table, with nothing changed but the corrected labels."""
    if menu.open and work.corrections:
        for kind, title in (("csv", "Corrected CSV"), ("xlsx", "Corrected Excel")):
            name = f"{Path(work.file.name).stem}-corrected.{kind}"
            menu.file(title, name, work.rows.table.to_bytes(kind), MEDIA_TYPES[kind])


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
    spelled, key = work.original.spellings, work.key("suspect")
    decided = {
        row: f"now {spelled.get(each.label, each.label)}" if each.label else "kept"
        for each in work.decisions
        for row in each.copies
    }
    suspects = suspects.assign(decision=[decided.get(row, "") for row in suspects.index])
    offer_rows(menu, "The suspect labels", "suspects", lambda: suspects_table(rows, suspects))
    if suspects.empty:
        return
    row = st.session_state.get(key)
    if row not in suspects.index:
        row = next(iter(suspects.index[suspects["decision"] == ""]), None)
    with st.container(border=True):
        _decide(work, rows, None if row is None else suspects.loc[row], key)
    with st.container(horizontal=True, vertical_alignment="center"):
        kept = sum(decision == "kept" for decision in decided.values())
        tally = f"{len(work.corrections):,} corrected, {kept:,} kept."
        st.text(tally + " Your corrected table is under Download." * bool(work.corrections))
        if work.corrections and training.offered():
            st.button("Train with these", on_click=link.update, args=({"section": "train"},))
    shown = suspects_table(rows, suspects)[["#", "text", "label", "suggested", "decision"]]
    action = ("Show", lambda chosen: st.session_state.update({key: chosen.name}))
    table.show(shown, key, "The suspect labels", rows=6, action=action)


def _decide(work: Work, rows: Rows, suspect: Any, key: str) -> None:
    def spelled(label: str) -> str:
        return rows.spellings.get(label, label)

    def decide(label: str | None) -> None:
        decision = _decision(work, rows, suspect.name, None if label == suspect["label"] else label)
        if work.decisions[-1:] != [decision]:  # a double click
            work.decisions.append(decision)
        st.session_state[key] = None

    def undo() -> None:
        if work.decisions:
            st.session_state[key] = work.decisions.pop().row

    with st.container(horizontal=True, vertical_alignment="center"):
        if suspect is None:
            st.text("Every suspect is decided.")
        else:
            # Keyed by the row, so that a late click cannot decide one that was not yet shown.
            row, another = suspect.name, f"another_{suspect.name}_{len(work.decisions)}"
            for verb, side in (("Keep", "label"), ("Switch to", "suggested")):
                title, label = f"{verb} {literal(spelled(suspect[side])[:40])}", suspect[side]
                st.button(title, f"{side}_{row}", on_click=decide, args=(label,), shortcut=verb[0])
            st.selectbox(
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
        st.button("Undo", "undo", on_click=undo, disabled=not work.decisions, shortcut="U")
    if suspect is None:
        return
    text, model = suspect["text"], work.model
    shown = escape(text[:_LONGEST_TEXT]) + "…" * (len(text) > _LONGEST_TEXT)
    st.html(f'<q dir="auto" style="font-size:1.15rem;overflow-wrap:anywhere">{shown}</q>')
    because = f", because of: {suspect['words']}" if suspect["words"] else ""
    st.text(
        f"Row {row + 1:,} is labelled {spelled(suspect['label'])}. The other rows suggest "
        f"{spelled(suspect['suggested'])}{because}. {suspect['note']}"
    )
    if len(text) <= _LONGEST_TEXT and model.read(text).located and rows.paired(model.labels):
        learned = ", which has learned this row's label" * (model.row_hash(text) in model.seen)
        work.show_reasons(text, f"The answer of {model.name}{learned}.")
        open_button(text)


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
        return Decision(row, None, (*words.index[is_copy & (meant == meant[row])],))
    # Where several labels mean one class, as 4 and 5 stars do, the commonest is written.
    written = work.original.required_labels()[meant == label].mode()[0]
    return Decision(row, written, (*words.index[is_copy & (meant != label)],))
