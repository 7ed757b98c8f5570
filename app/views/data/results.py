"""A file's predictions, the patterns behind them, and the rows that depend on offsets."""

from functools import partial

import pandas as pd
import streamlit as st

from tfvis.corpus.reliance import offset_dependence, relied_patterns
from tfvis.corpus.scored import Scored
from tfvis.model import Model
from ui import figure, header, tables
from views.data import row_list
from views.data.upload import OpenFile

_PATTERNS_SHOWN = 100
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def predictions(model: Model, scored: Scored, file: OpenFile) -> None:
    table, key = scored.answers, file.key("predictions")
    row = header.row()
    with row:
        part = st.text_input(
            "Text contains", type="search", key=f"contains_{key}", persist_state="session"
        )
        label = row_list.choose_label(row, "Predicted", model, f"{key}_{model.labels}")
        figure.table_download(
            "Download CSV", "predictions", partial(row_list.joinable, scored, table)
        )
        st.download_button(
            "Download Excel", scored.to_xlsx, "predictions.xlsx", _XLSX, on_click="ignore"
        )
    if part:
        table = table[table["text"].str.contains(part, case=False, regex=False)]
    if label:
        table = table[table["label"] == label]
    if part or label:
        st.text(f"{len(table):,} of {len(scored.answers):,} rows match.")
    row_list.step_through(model, scored, table, key)


def patterns(model: Model, scored: Scored, file: OpenFile) -> None:
    found = file.remember("Finding patterns", model, partial(relied_patterns, model, scored))
    key = file.key(f"pattern_{model.name}_{hash(file.columns.text)}")
    with header.row():
        label = st.selectbox(
            "For the class", model.labels, width=220, key=f"class_{key}", persist_state="session"
        )
        st.caption(
            "A pattern's effect is the sum of the reasons with its words, in log-odds, over the "
            "whole file. Click one to list its rows."
        )
        figure.table_download("Download all", "patterns", partial(_by_text, scored, found))
    own = found[found["label"] == label]
    if own.empty:
        st.info("No reason in this file speaks for that class.")
        return
    clicked = st.session_state.get(key)
    chosen = own.loc[clicked if clicked in own.index else own.index[0]]
    titles = {True: "patterns with a gap", False: "patterns with no gap"}
    for column, (gapped, title) in zip(st.columns(2), titles.items(), strict=True):
        best = own[own["gapped"] == gapped].head(_PATTERNS_SHOWN)
        with column:
            tables.clickable(
                best[["pattern", "effect"]].assign(rows=best["rows"].map(len)),
                f"{gapped}_{key}",
                lambda row: st.session_state.update({key: row.name}),
                rows=5,
                column_config={"pattern": title, "effect": tables.number("effect")},
                marked=chosen.name,
            )
    header.headline(f"{len(chosen['rows']):,} row(s) have the reason “{chosen['pattern']}”.")
    row_list.step_through(model, scored, scored.answers.loc[chosen["rows"]], key)


def offsets(model: Model, scored: Scored, file: OpenFile) -> None:
    if not model.network.config.has_offsets:
        st.info("This is a plain model: it has no offsets to depend on.")
        return
    lost = file.remember("Turning offsets off", model, partial(offset_dependence, model, scored))
    table = scored.answers[["text", "label"]].join(lost, how="inner")
    table = table.sort_values("probability_lost", ascending=False)
    changed = int((table["label"] != table["label_offsets_off"]).sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(
            f"With all offsets off, {changed:,} of {len(table):,} predictions change. First come "
            "the rows whose label loses the most probability.",
            width="stretch",
        )
        figure.table_download("Download all", "offsets", partial(row_list.joinable, scored, table))
    row_list.step_through(model, scored, table, file.key("offsets"))


def _by_text(scored: Scored, found: pd.DataFrame) -> pd.DataFrame:
    """A row for each pattern and each text that has it, with the filter that read it there."""
    uses = found.explode("rows").astype({"rows": int}).set_index("rows")
    table = uses[["label", "pattern", "gapped", "effect"]].assign(
        text=scored.answers["text"].loc[uses.index].to_numpy(),
    )
    return row_list.joinable(scored, table.rename(columns={"effect": "total_effect"}))
