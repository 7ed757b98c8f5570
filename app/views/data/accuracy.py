"""A file's predictions beside its labels."""

import streamlit as st

from tfvis.charts.curves import confusion_chart
from tfvis.corpus.accuracy import Evaluation, evaluate
from tfvis.corpus.scored import Scored
from tfvis.model import Model
from ui import browser, figure, header, link, tables
from views.data import row_list, training
from views.data.upload import OpenFile

_MAX_CLASSES_DRAWN = 40
_FEW_CLASSES = 3  # with more, the matrix pushes its texts off the screen
_SIDES = {"truth": "True label", "label": "Predicted"}


def accuracy(model: Model, scored: Scored, file: OpenFile) -> None:
    if file.own.labels is None:
        st.info("Accuracy needs labels. If the file has them, choose their column above.")
        return
    mapping = file.for_model(model)
    if not mapping:
        st.info("The file's labels are not this model's. Pair them above, or use another model.")
        if training.offered():
            st.button("Train on this file", on_click=link.update, args=({"section": "train"},))
        return
    result = evaluate(scored, mapping)
    header.headline(
        f"Right on {result.accuracy:.1%} of {len(result.rows):,} texts. Always answering the "
        f"majority class gives {result.majority:.1%}."
    )
    if result.notes:
        st.caption(" ".join(result.notes))
    keys = {side: file.key(f"{side}_{model.labels}") for side in _SIDES}
    matrix, groups = st.columns(2, gap="large")
    with matrix:
        _confusion(model, result, keys)
    with groups:
        parts = result.by_group()
        st.dataframe(
            parts,
            hide_index=True,
            column_config={"accuracy": tables.percent("right")},
            alt="Accuracy by group of texts",
        )
        figure.table_download("Download", "accuracy", parts)
    _texts(model, scored, result, keys)


def _confusion(model: Model, result: Evaluation, keys: dict[str, str]) -> None:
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
        lambda cell: st.session_state.update({keys[side]: cell[side] for side in _SIDES}),
    )


def _texts(model: Model, scored: Scored, result: Evaluation, keys: dict[str, str]) -> None:
    """The mistakes, or one cell of the confusion matrix."""
    cell = [st.session_state.get(key) for key in keys.values()]
    with st.empty():
        if all(cell) and len(model.labels) > _FEW_CLASSES:
            browser.bring_into_view(cell)
    row = header.row()
    truth, label = (
        row_list.choose_label(row, title, model, keys[side]) for side, title in _SIDES.items()
    )
    chosen = result.rows if truth and truth == label else result.mistakes()
    if truth:
        chosen = chosen[chosen["truth"] == truth]
    if label:
        chosen = chosen[chosen["label"] == label]
    if truth and label:
        row.text(f"{len(chosen):,} text(s) are {truth} and predicted {label}.")
    else:
        row.text(f"{len(chosen):,} mistake(s), the most confident first.")
    if truth or label:
        cleared = dict.fromkeys(keys.values())
        row.button("Show all mistakes", on_click=st.session_state.update, args=(cleared,))
    row_list.step_through(model, scored, scored.answers.loc[chosen.index], keys["truth"])
