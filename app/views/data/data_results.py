"""A file's predictions, the patterns behind them, and the rows that depend on offsets."""

import pandas as pd
import streamlit as st

from tfvis.checkpoint.contents import Checkpoint
from tfvis.scoring.reliance import offset_dependence, relied_patterns
from tfvis.scoring.scored import Scored
from ui import figure, tables
from views.data.data_file import OpenFile

_PATTERNS_SHOWN = 50
_ANY = None


def predictions(model: Checkpoint, scored: Scored) -> None:
    table = scored.table
    with st.container(horizontal=True, vertical_alignment="bottom"):
        part = st.text_input(
            "Text contains", type="search", key="contains", persist_state="session"
        )
        label = st.selectbox(
            "Predicted",
            model.labels,
            _ANY,
            placeholder="any",
            width=200,
            key="predicted",
            persist_state="session",
        )
        figure.table_download("Download all", "predictions", scored.table)
    if part:
        table = table[table["text"].str.contains(part, case=False, regex=False)]
    if label is not _ANY:
        table = table[table["label"] == label]
    st.caption(f"{len(table):,} rows. Click a heading to sort, or a row to see where filters read.")
    rows(model, table, "predictions")


def rows(model: Checkpoint, table: pd.DataFrame, name: str, index: int | None = None) -> None:
    """Rows of `Scored.table`, numbered from 1."""
    if "problem" in table and not table["problem"].any():
        table = table.drop(columns="problem")
    columns = {f"p_{label}": tables.percent(f"p_{label}") for label in model.labels}
    columns["text"] = st.column_config.TextColumn("text", width="large")
    columns["probability_lost"] = tables.percent("probability lost")
    tables.of_texts(_numbered(table), name, index, column_config=columns)


def patterns(model: Checkpoint, scored: Scored, file: OpenFile) -> None:
    found = file.remember("Finding patterns", model, lambda r: relied_patterns(model, scored, r))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox("For the class", model.labels, width=220)
        figure.table_download("Download all", "patterns", lambda: _flat(found))
    st.caption(
        "Effect is the log-odds that a pattern's conv1 filters add to the class, summed over the "
        "rows predicted so (a first-order estimate). Click a pattern to list its rows."
    )
    key, own = file.key(f"pattern_{model.name}_{file.columns.text}"), found[found["label"] == label]
    for column, gapped in zip(st.columns(2), (True, False), strict=True):
        best = own[own["gapped"] == gapped].head(_PATTERNS_SHOWN)
        shown = best[["pattern", "effect", "filters"]].assign(rows=best["rows"].map(len))
        with column:
            st.markdown("**With a gap**" if gapped else "**Contiguous**")
            tables.clickable(
                shown.assign(filters=[", ".join(map(str, each)) for each in best["filters"]]),
                f"patterns_{gapped}",
                lambda row: st.session_state.update({key: row.name}),
                rows=6,
                column_config={"effect": tables.number("effect")},
            )
    if len(own):
        clicked = st.session_state.get(key)
        chosen = own.loc[clicked if clicked in own.index else own.index[0]]
        st.text(f"Rows that rely on “{chosen['pattern']}”. Click one to see the filter read it.")
        rows(model, scored.table.loc[chosen["rows"]], "pattern_rows", chosen["filters"][0])


def offsets(model: Checkpoint, scored: Scored, file: OpenFile) -> None:
    if not model.network.config.has_offsets:
        st.info("This is a plain model: it has no offsets to depend on.")
        return
    lost = file.remember(
        "Turning offsets off", model, lambda r: offset_dependence(model, scored, r)
    )
    table = scored.table[["text", "label"]].join(lost, how="inner")
    table = table.sort_values("probability_lost", ascending=False)
    changed = int((table["label"] != table["label_offsets_off"]).sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(
            f"With all offsets off, {changed:,} of {len(table):,} predictions change. First come "
            "the rows whose label loses the most probability.",
            width="stretch",
        )
        figure.table_download("Download all", "offsets", lambda: _numbered(table))
    rows(model, table, "offsets")


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    """The row's number in the file comes first, unless the file has a column of that name."""
    numbers = pd.Series(table.index + 1, table.index, name="#")
    return table if "#" in table else pd.concat([numbers, table], axis=1)


def _flat(found: pd.DataFrame) -> pd.DataFrame:
    return found.assign(
        filters=[" ".join(map(str, filters)) for filters in found["filters"]],
        rows=[" ".join(str(row + 1) for row in numbers) for numbers in found["rows"]],
    )
