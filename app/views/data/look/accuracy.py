"""A file's answers beside its labels."""

import streamlit as st

from tfvis.charts import account_html, confusion_chart
from tfvis.corpus import Evaluation, Exploration
from tfvis.text import literal
from tfvis.training import held_out_summary
from ui import browser, figure, header, tables
from views.data import row_list
from views.data.fix import training
from views.data.work import Work

_MAX_CLASSES_DRAWN = 40
_FEW_CLASSES = 3  # with more, the matrix pushes its texts off the screen
_SIDES = {"truth": "True label", "label": "Answer"}
_SCORES = {
    "label": "class",
    "precision": tables.percent("precision", "How often this answer is right."),
    "recall": tables.percent("recall", "How many of the class's texts are found."),
    "f1": tables.percent("F1", "Precision and recall in one figure."),
}


def show(work: Work) -> None:
    if work.file.own.labels is None:
        st.info("Accuracy needs labels. If the file has them, choose their column above.")
        return
    found = work.found
    if not found.mapping:
        training.suggest("The file's labels are not this model's. Say above what they mean.")
        return
    result = found.evaluation
    low, high = result.interval
    header.headline(
        f"Right on {result.accuracy:.1%} of {len(result.rows):,} texts (95% interval: {low:.1%} "
        f"to {high:.1%}). Always answering the majority class gives {result.majority:.1%}."
    )
    notes = [*result.notes]
    if corrected := len(work.fixes.corrections):
        notes.append(f"Your {corrected:,} correction(s) count.")
    if notes:
        st.caption(literal(" ".join(notes)))
    if result.held_out:
        st.caption(literal(f"As measured in training: {held_out_summary(work.model)}"))
    keys = {side: work.file.key(f"{side}_{work.model.labels}") for side in _SIDES}
    matrix, classes = st.columns(2, gap="large")
    with matrix:
        _confusion(found, result, keys)
    with classes:
        _classes(found, result, keys)
    _texts(found, result, keys)


def _confusion(found: Exploration, result: Evaluation, keys: dict[str, str]) -> None:
    spellings = {label: found.scored.spelled(label) for label in result.labels}
    labels = {spelled: label for label, spelled in spellings.items()}
    confusion = result.confusion()
    confusion = confusion.assign(**{side: confusion[side].map(spellings) for side in _SIDES})
    if len(result.labels) > _MAX_CLASSES_DRAWN:
        figure.table_download("Download the confusion matrix", "confusion", confusion)
        return
    st.caption("Click a cell to list its texts below.")
    figure.show(
        confusion_chart(confusion),
        "confusion",
        f"{found.model.name}: texts by true label and answer",
        confusion,
        lambda cell: st.session_state.update({keys[s]: labels.get(cell[s]) for s in _SIDES}),
    )


def _classes(found: Exploration, result: Evaluation, keys: dict[str, str]) -> None:
    scores = result.by_class()
    scores = scores.set_index(scores["label"]).assign(
        label=lambda table: table["label"].map(found.scored.spelled)
    )
    st.caption("Click a class to list its mistakes below.")
    tables.clickable(
        scores,
        f"classes_{keys['truth']}",
        lambda row: st.session_state.update({keys["truth"]: row.name, keys["label"]: None}),
        rows=11,
        column_config=_SCORES,
        marked=st.session_state.get(keys["truth"]) or "",
    )
    groups = result.by_negation()
    st.caption(" ".join(f"{g}: {share:.1%} of {n:,}." for g, n, share in groups.itertuples()))
    figure.table_download("Download the classes", "accuracy", scores)


def _texts(found: Exploration, result: Evaluation, keys: dict[str, str]) -> None:
    """The mistakes, or one cell of the confusion matrix."""
    spelled, cell = found.scored.spelled, [st.session_state.get(key) for key in keys.values()]
    with st.empty():
        if any(cell) and len(result.labels) > _FEW_CLASSES:
            browser.bring_into_view(cell)
    with header.row():
        truth, label = (row_list.choose_label(_SIDES[side], found, keys[side]) for side in _SIDES)
        chosen = result.rows if truth and truth == label else result.mistakes()
        if truth:
            chosen = chosen[chosen["truth"] == truth]
        if label:
            chosen = chosen[chosen["label"] == label]
        # The answer that counts may not be today's, and then today's main reason is not for it.
        today = found.answers().loc[chosen.index]
        rows = today[["text"]].assign(
            label=chosen["label"],
            confidence=chosen["confidence"],
            true_label=chosen["truth"],
            main_reason=today["main_reason"].where(today["label"] == chosen["label"], ""),
        )
        row_list.download(found, "mistakes", rows, "Download these rows")
        if truth or label:
            cleared = dict.fromkeys(keys.values())
            st.button("Show all mistakes", on_click=st.session_state.update, args=(cleared,))
    if truth and label:
        st.text(f"{len(rows):,} text(s) are {spelled(truth)} and answered {spelled(label)}.")
    else:
        st.text(f"{len(rows):,} mistake(s), the most confident first.")

    def reasons(row: int) -> None:
        counted, note = f"{spelled(rows['label'][row])} {rows['confidence'][row]:.1%}", ""
        if found.scored.hashes[row] in found.model.held_out:
            note = f"The model has since learned this row. Before that, it answered {counted}."
        elif result.labels != found.model.labels:
            note = f"Between the file's two classes, that counts as {counted}."
        st.html(account_html(found.model.trace(rows["text"][row]).account(), note))

    row_list.step_through(found, rows, keys["truth"], detail=reasons)
