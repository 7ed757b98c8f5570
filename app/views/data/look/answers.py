"""Every row of the file, with the model's answer."""

import pandas as pd
import streamlit as st

from tfvis.corpus import POOR_FIT, Exploration
from tfvis.tables import MEDIA_TYPES, table_bytes
from ui import figure, header
from views.data import row_list
from views.data.fix import training
from views.data.work import Work


def show(work: Work) -> None:
    found, key = work.found, work.file.key("predictions")
    _summarise(work)
    table = found.answers()
    with header.row():
        part = st.text_input(
            "Text contains", type="search", key=f"contains_{key}", persist_state="session"
        )
        label = row_list.choose_label("Answer", found, f"{key}_{work.model.labels}")
        if part:
            table = table[table["text"].str.contains(part, case=False, regex=False)]
        if label:
            table = table[table["label"] == label]
        _downloads(found, table.index)
    if part or label:
        st.text(f"{len(table):,} of {len(found.index):,} rows match. A download has only those.")
    row_list.step_through(found, table, key)


def _summarise(work: Work) -> None:
    scored = work.found.scored
    count = int(scored.facts["scored"].sum())
    parts = [f"{count:,} texts scored."]
    if unscored := len(scored.answers) - count:
        parts.append(f"{unscored:,} could not be; the table says why.")
    parts.append(f"{scored.unknown_share:.1%} of the words are unknown to the model.")
    has_labels = work.file.own.labels is not None
    if has_labels and not work.found.mapping:
        training.suggest(f"{' '.join(parts)} The model was made for other labels than the file's.")
    elif scored.unknown_share > POOR_FIT:
        training.suggest(f"{' '.join(parts)} It is a poor fit for this file.", has_labels)
    else:
        st.text(" ".join(parts))


def _downloads(found: Exploration, rows: pd.Index) -> None:
    is_whole = len(rows) == len(found.index)
    name = "predictions" if is_whole else "matching-predictions"

    def table() -> pd.DataFrame:
        return row_list.joinable(found, found.explained().answers.loc[rows])

    def workbook() -> bytes:
        return found.explained().to_xlsx() if is_whole else table_bytes(table(), "xlsx")

    figure.table_download("Download CSV", name, table)
    st.download_button(
        "Download Excel", workbook, f"{name}.xlsx", MEDIA_TYPES["xlsx"], on_click="ignore"
    )
