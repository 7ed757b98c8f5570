"""Training on the tab's file. The run belongs to the server, so every tab sees it."""

from collections.abc import Callable
from itertools import count

import streamlit as st

from tfvis import Model, TfvisError, training
from tfvis.files import default_models_folder
from tfvis.folders import DEFAULT_MODEL, removable, remove_checkpoint
from tfvis.library import Library
from tfvis.serving import Serving
from tfvis.text import literal
from ui import link, table
from views.data.work import Work

SLOT = training.RunSlot()  # A module is imported once, so this outlives any tab.
_NEW_NETWORKS = {"A new TF-MCCNN (one layer)": "mccnn", "A new TF-DCNN (two layers)": "dcnn"}
_SCORES = {"precision": "precision", "recall": "recall", "f1": "F1", "baseline_f1": "baseline's F1"}


def offered() -> bool:
    return Serving.from_environment().can_train(st.get_option("server.address"))


def suggest(problem: str, has_labels: bool = True) -> None:
    """Says why the model does not suit the file, and offers to train one that does."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(problem)
        if offered() and has_labels:
            st.button("Train on this file", on_click=link.update, args=({"section": "train"},))


def show_form(work: Work) -> None:
    if work.rows.labels is None:
        st.info("Training needs labels. Choose their column above.")
        return
    library, rows = work.library, work.rows.renamed(work.meanings)
    starts = [*_NEW_NETWORKS, *(name for name in library.names if not library.is_twin(name))]
    suggested = work.remember(
        "Looking for a model to start from", work.meanings, lambda _: training.suggested_start(rows)
    )
    # Every tab sees a model's name, so none is made from the file's.
    names = ("my-model" if number == 1 else f"my-model-{number}" for number in count(1))
    free = next(name for name in names if name not in library.names)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"name_{len(library.names)}_{free}"
        name = st.text_input("Name the model", free, width=240, key=key, persist_state="session")
        start = st.selectbox(
            "Start from",
            starts,
            starts.index(suggested) if suggested in starts else 0,
            help="For a small file on a task that a model already knows, such as sentiment, start "
            "from that model: the new one keeps what it knows, negation included.",
            width=280,
            key=work.key(f"start_{suggested}"),
            persist_state="session",
        )
        twin = st.checkbox(
            "Also its plain twin",
            help="The same new network, with no moving taps.",
            disabled=start not in _NEW_NETWORKS,
            key=work.key("twin"),
            persist_state="session",
        )
    work.edit_phrases()
    corrected = f"It learns from your {len(work.corrections):,} corrected label(s). "
    st.caption(
        f"{corrected * bool(work.corrections)}A fifth of the rows are held out to measure it; then "
        "it learns from those too. The model is saved on this computer, and every tab sees it, its "
        "name and its labels. Its filters' patterns quote phrases of the file."
    )
    if not st.button("Start training", type="primary", disabled=SLOT.busy):
        return
    if not SLOT.busy:  # A double click comes here twice.
        if start in _NEW_NETWORKS:
            network = {"architecture": _NEW_NETWORKS[start], "twin": twin}
        else:
            network = {"start": library.folder_of(start)}
        choices = training.Choices.checked(ignore=work.file.phrases, **network)
        folder = training.new_model_folder(name.strip(), choices.twin)
        with st.spinner("Reading the rows"):
            run = SLOT.start(training.plan(choices, folder, rows))
            # This tab alone sees the notes on its file, and knows which model it would improve on.
            st.session_state.own_run = (
                run,
                work.model.name if rows.paired(work.model.labels) else None,
            )
    st.rerun()


def show_run(library: Library) -> None:
    if (run := SLOT.run) is None:
        return
    own, before = st.session_state.get("own_run", (None, None))
    with st.container(border=True):
        if run.running:
            _follow(run)
        else:
            _outcome(run, library, before if own is run and before in library.names else None)
        if own is run and run.notes:
            st.caption(literal(" ".join(run.notes)))


@st.fragment(run_every=1)
def _follow(run: training.BackgroundRun) -> None:
    if not run.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", on_click=run.cancel)
        st.progress(min(run.state.done, 1.0), literal(run.state.stage))


def _outcome(run: training.BackgroundRun, library: Library, before: str | None) -> None:
    def use() -> None:
        SLOT.dismiss()
        link.update({"model": names[0], "other": before, "section": before and "compare"})

    names = list(filter(None, map(library.name_of, run.folders)))
    if run.error:
        st.error(literal(run.error))
    if names:
        _result(*map(library.open, names))
    elif run.cancelled:
        st.info(
            f"Training of {literal(run.folders[0].name)} was cancelled. Start it again in the same "
            "way, and it resumes. Until then it is listed under your trained models."
        )
    elif run.folders[0].name in removable() and not library.problems:
        st.rerun()  # It ended after this page listed the models.
    with st.container(horizontal=True):
        if names:
            label = f"Use it, and compare with {literal(before)}" if before else "Use this model"
            st.button(label, type="primary", on_click=use)
        st.button("Dismiss", on_click=SLOT.dismiss)


def _result(model: Model, *twins: Model) -> None:
    accuracy, majority = (model.metrics.get(name) for name in ("test_accuracy", "test_majority"))
    if accuracy is None or majority is None:
        show, verdict = st.info, "is trained."
    elif accuracy <= majority:
        show, verdict = st.warning, "is no better than always giving the same answer:"
    else:
        show, verdict = st.success, "is ready:"
    lines = [f"{literal(model.name)} {verdict} {training.held_out_summary(model)}"]
    lines += [f"Its plain twin, {literal(t.name)}: {training.held_out_summary(t)}" for t in twins]
    show("\n\n".join(lines))
    if len(classes := training.class_table(model)):
        percent = st.column_config.NumberColumn
        columns = {name: percent(title, format="%.1f%%") for name, title in _SCORES.items()}
        headings = {"label": "class", "texts": "held-out texts"}
        table.show(classes, "trained", "Each class's scores", headings | columns, rows=6)


def show_models() -> None:
    listed = [(name, name, remove_checkpoint) for name in removable()]
    for name, size in training.unfinished().items():
        title = f"{name}, a cancelled run of {size / 1e6:.1f} MB"
        listed.append((name, title, training.remove_unfinished))
    if not listed:
        return
    with st.expander("Your trained models", key="trained_models"):
        st.text(f"They are kept in {default_models_folder()}")
        for name, title, remove in listed:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(title, width=340)
                if st.button("Remove", f"{remove.__name__}_{name}", icon=":material/delete:"):
                    _confirm_removal(name, remove)


@st.dialog("Remove it?")
def _confirm_removal(name: str, remove: Callable[[str], None]) -> None:
    st.text(f"{name} will be deleted from this computer. That cannot be undone.")
    with st.container(horizontal=True):
        if st.button("Keep it"):
            st.rerun()
        if not st.button("Delete it", type="primary"):
            return
    try:
        if name in removable() or name in training.unfinished():  # A double click comes twice.
            remove(name)
    except TfvisError as error:
        st.warning(literal(error))
        return
    if SLOT.run and SLOT.run.folders[0].name == name:
        SLOT.dismiss()
    if st.query_params.get("other") == name:
        link.update({"other": None})
    if st.session_state.get("model") == name:
        link.update({"model": DEFAULT_MODEL})
    st.rerun()
