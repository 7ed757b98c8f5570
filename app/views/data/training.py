"""Training on the tab's file. The run belongs to the server, so every tab sees it."""

from itertools import count

import streamlit as st

from tfvis import Model, training
from tfvis.files import default_models_folder
from tfvis.library import Library
from tfvis.serving import Serving
from tfvis.text import literal
from ui import link
from views.data.work import Work

SLOT = training.RunSlot()  # A module is imported once, so this outlives any tab.


def offered() -> bool:
    return Serving.from_environment().can_train(st.get_option("server.address"))


def button(label: str) -> None:
    if offered():
        st.button(label, on_click=link.update, args=({"section": "train"},))


def show_form(work: Work) -> None:
    if work.rows.labels is None:
        st.info("Training needs labels. Choose their column above.")
        return
    # Every tab sees a model's name, so none is made from the file's.
    names = ("my-model" if number == 1 else f"my-model-{number}" for number in count(1))
    free = next(name for name in names if name not in work.library.names)
    key = f"name_{len(work.library.names)}_{free}"
    name = st.text_input("Name the model", free, width=240, key=key, persist_state="session")
    work.edit_phrases()
    corrected = f"It learns from your {len(work.corrections):,} corrected label(s). "
    st.caption(
        f"{corrected * bool(work.corrections)}A small file of opinions starts from the default "
        "model. A fifth of the rows are held out to measure it; then it learns from those too. "
        "Every tab sees the model, its name and its labels. Its filters' patterns quote phrases of "
        f"the file. It is saved in {literal(default_models_folder())}."
    )
    # A double click comes here twice.
    if st.button("Start training", disabled=SLOT.busy) and not SLOT.busy:
        rows = work.rows.renamed(work.meanings)
        with st.spinner("Reading the rows"):
            run = SLOT.train(rows, name.strip(), ignore=list(work.file.phrases))
            # This tab alone sees the notes on its file, and knows which model it would improve on.
            before = work.model.name if rows.paired(work.model.labels) else None
            st.session_state.own_run = run, before
        st.rerun()


def show_run() -> None:
    if (run := SLOT.run) is None:
        return
    own, before = st.session_state.get("own_run", (None, None))
    with st.container(border=True):
        if run.running:
            _follow(run)
        else:
            _outcome(run, before if own is run else None)
        if own is run and run.notes:
            st.caption(literal(" ".join(run.notes)))


@st.fragment(run_every=1)
def _follow(run: training.BackgroundRun) -> None:
    if not run.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", on_click=run.cancel)
        st.progress(min(run.state.done, 1.0), literal(run.state.stage))


def _outcome(run: training.BackgroundRun, before: str | None) -> None:
    def use() -> None:
        SLOT.dismiss()
        link.update({"model": name, "other": before, "section": before and "compare"})

    library = Library(Serving.from_environment().folders)  # The page's may be older than the model.
    if run.error:
        st.error(literal(run.error))
    if name := library.name_of(run.folders[0]):
        _result(library.open(name))
    elif run.cancelled:
        cancelled = literal(run.folders[0].name)
        st.info(f"Training of {cancelled} was cancelled. Start it in the same way, and it resumes.")
    with st.container(horizontal=True):
        if name:
            label = f"Use it, and compare with {literal(before)}" if before else "Use this model"
            st.button(label, on_click=use)
        st.button("Dismiss", on_click=SLOT.dismiss)


def _result(model: Model) -> None:
    accuracy, majority = (model.metrics.get(name) for name in ("test_accuracy", "test_majority"))
    if accuracy is None or majority is None:
        show, verdict = st.info, "is trained."
    elif accuracy <= majority:
        show, verdict = st.warning, "is no better than always giving the same answer:"
    else:
        show, verdict = st.success, "is ready:"
    show(f"{literal(model.name)} {verdict} {training.held_out_summary(model)}")
