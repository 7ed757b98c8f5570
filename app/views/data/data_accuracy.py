"""A file's predictions beside its labels."""

import pandas as pd
import streamlit as st

from tfvis.charts.curves import confusion_chart
from tfvis.checkpoint.contents import Checkpoint
from tfvis.scoring.scored import Evaluation, Scored, evaluate, guess_mapping
from tfvis.text.markdown import literal
from ui import figure, header, link, tables
from views.data import data_results
from views.data.data_file import OpenFile

_MAX_MAPPED_BY_HAND, _MAX_CLASSES_DRAWN = 24, 40


def show(model: Checkpoint, scored: Scored, found: list[str], file: OpenFile) -> None:
    if not found:
        st.info("Accuracy needs labels. If the file has them, choose their column above.")
        return
    mapping = _mapping(model, found, file)
    if not mapping:
        st.info("The file's labels are not this model's. Pair them above, or train a new model.")
        st.button("Train on this file", on_click=link.update, args=({"section": "train"},))
        return
    result = evaluate(scored, mapping)
    header.headline(
        f"Right on {result.accuracy:.1%} of {len(result.rows):,} texts. Always answering the "
        f"majority class gives {result.majority:.1%}."
    )
    if result.seen:
        st.caption(
            f"Held-out rows only: the model was trained or selected on {result.seen:,} more."
        )
    key = file.key(f"cell_{model.name}")
    matrix, groups = st.columns(2, gap="large")
    with matrix:
        _confusion(model, result, key)
    with groups:
        parts = result.by_group()
        st.dataframe(parts, hide_index=True, column_config={"accuracy": tables.percent("right")})
        figure.table_download("Download", "accuracy", parts)
    if cell := st.session_state.get(key):
        chosen = result.rows[(result.rows[list(cell)] == pd.Series(cell)).all(axis=1)]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{len(chosen):,} texts are {cell['truth']} and predicted {cell['label']}.")
            st.button("Show all mistakes", on_click=st.session_state.pop, args=(key,))
    else:
        chosen = result.mistakes()
        listed = f"{len(chosen):,} mistake(s), the most confident first. Click one to open it."
        st.text(listed if len(chosen) else "No mistakes.")
    if len(chosen):
        data_results.rows(model, scored.table.loc[chosen.index], "mistakes")


def _confusion(model: Checkpoint, result: Evaluation, key: str) -> None:
    confusion = result.confusion(model.labels)
    if len(model.labels) > _MAX_CLASSES_DRAWN:
        figure.table_download("Download the confusion matrix", "confusion", confusion)
        return
    st.caption("Click a cell to list its texts below.")
    figure.show(
        confusion_chart(confusion),
        "confusion",
        f"{model.name}: texts by true and predicted label",
        confusion,
        lambda cell: st.session_state.update({key: cell}),
    )


def _mapping(model: Checkpoint, found: list[str], file: OpenFile) -> dict[str, str]:
    guess = guess_mapping(found, model.labels)
    if len(found) > _MAX_MAPPED_BY_HAND or all(guess.get(name) == name for name in found):
        if left_out := len(found) - len(guess):
            st.caption(f"{left_out:,} of the file's labels are not the model's, and are left out.")
        return guess
    options = [None, *model.labels]
    with st.container(horizontal=True):
        chosen = {
            name: st.selectbox(
                f"“{literal(name[:24])}” means",
                options,
                options.index(guess.get(name)),
                format_func=lambda label: "(leave out)" if label is None else label,
                key=file.key(f"means_{name}_{model.labels}"),
                width=170,
                persist_state="session",
            )
            for name in found
        }
    return {name: label for name, label in chosen.items() if label is not None}
