"""The server's training run, as every tab sees it: its progress, and then its result."""

from dataclasses import asdict

import streamlit as st

from tfvis.cards import held_out_summary
from tfvis.charts.learning import learning_chart
from tfvis.library import Library
from tfvis.networks.checkpoint import removable
from tfvis.text.markdown import literal
from tfvis.training.running.background import BackgroundRun, RunSlot
from ui import figure, link

SLOT = RunSlot()  # a module is imported once, so this outlives any tab
_CURVE = "Accuracy on the dev rows after each epoch"


def show_run(library: Library) -> None:
    run = SLOT.run
    if run is None:
        return
    with st.container(border=True):
        if run.running:
            _follow(run)
        else:
            _outcome(run, library)
        if "upload" not in st.session_state:
            st.caption(
                "A file stays only in the tab that opened it, until that tab is reloaded. Upload "
                "it again to score it, or to train on it once more."
            )


def forget(name: str) -> None:
    """Drops the result of the run that made this model."""
    if SLOT.run and SLOT.run.folders[0].name == name:
        SLOT.dismiss()


@st.fragment(run_every=1)
def _follow(run: BackgroundRun) -> None:
    if not run.running:
        st.rerun()
    curves = run.state.curves
    name = next(reversed(curves), run.folders[0].name)
    checks = curves.get(name)
    stage = f"epoch {checks[-1].epoch:g} is done" if checks else "the first epoch is under way"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", on_click=run.cancel)
        st.text(
            f"Training {name}: {stage}. It stops when the dev rows stop improving.", width="stretch"
        )
    _notes(run)
    if any(curves.values()):
        chart = learning_chart({model: list(map(asdict, curves[model])) for model in curves})
        figure.draw(chart, "learning", alt=_CURVE)


def _outcome(run: BackgroundRun, library: Library) -> None:
    names = list(filter(None, map(library.name_of, run.folders)))
    if names:
        _result(run, library, names)
    elif run.cancelled:
        name = literal(run.folders[0].name)
        st.info(
            f"Training of {name} was cancelled. Start it again in the same way, and it resumes."
        )
    elif run.error:
        st.error(literal(run.error))
    elif run.folders[0].name in removable() and not library.problems:
        st.rerun()  # it ended after this page listed the models
    with st.container(horizontal=True):
        if names:
            st.button("Use this model", type="primary", on_click=_use, args=(names[0],))
        st.button("Dismiss", on_click=SLOT.dismiss)


def _result(run: BackgroundRun, library: Library, names: list[str]) -> None:
    model, *twins = models = [library.open(name) for name in names]
    lines = [f"{literal(model.name)} is ready: {held_out_summary(model)}"]
    lines += [f"Its plain twin, {literal(t.name)}, gets {held_out_summary(t)}" for t in twins]
    st.success("\n\n".join(lines))
    _notes(run)
    st.caption(literal(f"It is kept in {run.folders[0]}"))
    curves = {each.name: each.metrics.get("curve", []) for each in models}
    if any(curves.values()):
        figure.draw(learning_chart(curves), "learned", alt=_CURVE)


def _notes(run: BackgroundRun) -> None:
    if run.notes:
        st.caption(literal(" ".join(run.notes)))


def _use(name: str) -> None:
    SLOT.dismiss()
    link.update({"model": name, "section": "accuracy"})
