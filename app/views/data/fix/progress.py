"""The server's training run, as every tab sees it: its progress, and then its result."""

from typing import NamedTuple

import streamlit as st

import tfvis
from tfvis.charts import learning_chart
from tfvis.folders import removable
from tfvis.library import Library
from tfvis.text import literal
from tfvis.training import BackgroundRun, RunSlot, class_table, held_out_summary
from ui import browser, figure, link

SLOT = RunSlot()  # a module is imported once, so this outlives any tab
_CURVE = "Accuracy on the held-out rows after each epoch"
_SCORES = {"precision": "precision", "recall": "recall", "f1": "F1", "baseline_f1": "baseline's F1"}


class _Claim(NamedTuple):
    run: BackgroundRun
    before: str | None  # the model that the new one is meant to improve on


def claim(run: BackgroundRun, before: str | None) -> None:
    """This tab started the run, so it alone sees the notes on its file."""
    st.session_state.own_run = _Claim(run, before)


def show_run(library: Library) -> None:
    run = SLOT.run
    if run is None:
        return
    with st.empty():
        if _claim_on(run):
            browser.bring_into_view(id(run))
    with st.container(border=True):
        if run.running:
            _follow(run)
        else:
            _outcome(run, library)
        if _claim_on(run) and run.notes:
            st.caption(literal(" ".join(run.notes)))
        if "upload" not in st.session_state:
            st.caption(
                "A file stays only in the tab that opened it, until that tab is reloaded. Upload "
                "it again to score it, or to train on it once more."
            )


def forget(name: str) -> None:
    """Drops the result of the run that made this model."""
    if SLOT.run and SLOT.run.folders[0].name == name:
        SLOT.dismiss()


def _claim_on(run: BackgroundRun) -> _Claim | None:
    own: _Claim | None = st.session_state.get("own_run")
    return own if own and own.run is run else None


@st.fragment(run_every=1)
def _follow(run: BackgroundRun) -> None:
    if not run.running:
        st.rerun()
    state = run.state
    name = next(reversed(state.curves), run.folders[0].name)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", on_click=run.cancel)
        st.progress(min(state.done, 1.0), literal(f"Training {name}: {state.stage}."))
    if any(state.curves.values()):
        figure.draw(learning_chart(state.curves), "learning", alt=_CURVE)


def _outcome(run: BackgroundRun, library: Library) -> None:
    names = list(filter(None, map(library.name_of, run.folders)))
    if names:
        _result(*(library.open(name) for name in names))
    elif run.cancelled:
        st.info(
            f"Training of {literal(run.folders[0].name)} was cancelled. Start it again in the same "
            "way, and it resumes. Until then it is listed under your trained models."
        )
    elif run.error:
        st.error(literal(run.error))
    elif run.folders[0].name in removable() and not library.problems:
        st.rerun()  # it ended after this page listed the models
    with st.container(horizontal=True):
        if names:
            own = _claim_on(run)
            before = own.before if own and own.before in library.names else None
            label = f"Use it, and compare with {literal(before)}" if before else "Use this model"
            st.button(label, type="primary", on_click=_use, args=(names[0], before))
        st.button("Dismiss", on_click=SLOT.dismiss)


def _result(model: tfvis.Model, *twins: tfvis.Model) -> None:
    accuracy, majority = (model.metrics.get(name) for name in ("test_accuracy", "test_majority"))
    if accuracy is None or majority is None:
        say, verdict = st.info, "is trained."
    elif accuracy <= majority:
        say, verdict = st.warning, "is no better than always giving the same answer:"
    else:
        say, verdict = st.success, "is ready:"
    lines = [f"{literal(model.name)} {verdict} {held_out_summary(model)}"]
    lines += [f"Its plain twin, {literal(t.name)}, gets {held_out_summary(t)}" for t in twins]
    say("\n\n".join(lines))
    classes = class_table(model)
    if not classes.empty:
        percent = st.column_config.NumberColumn
        st.dataframe(
            classes,
            hide_index=True,
            height=min(250, 38 + 35 * len(classes)),
            column_config={"label": "class", "texts": "held-out texts"}
            | {name: percent(title, format="%.1f%%") for name, title in _SCORES.items()},
            placeholder="–",
            alt="Precision, recall and F1 of each class",
        )


def _use(name: str, before: str | None) -> None:
    SLOT.dismiss()
    link.update({"model": name, "other": before, "section": "compare" if before else "accuracy"})
