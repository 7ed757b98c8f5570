"""Starts training on the tab's file, and lists what training has left on this computer."""

from collections.abc import Callable
from itertools import count

import streamlit as st

import tfvis
from tfvis.files import default_models_folder
from tfvis.folders import removable, remove_checkpoint
from tfvis.serving import Serving
from tfvis.text import literal
from tfvis.training import (
    Choices,
    new_model_folder,
    plan,
    remove_unfinished,
    suggested_start,
    unfinished,
)
from ui import link
from views.data.fix import fixes, progress
from views.data.work import Work

_NEW_NETWORKS = {"A new TF-MCCNN (one layer)": "mccnn", "A new TF-DCNN (two layers)": "dcnn"}


def offered() -> bool:
    return Serving.from_environment().can_train(st.get_option("server.address"))


def suggest(problem: str, has_labels: bool = True) -> None:
    """Says why the model does not suit the file, and offers to train one that does."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(problem)
        if offered() and has_labels:
            st.button("Train on this file", on_click=link.update, args=({"section": "train"},))


def show(work: Work) -> None:
    if not offered():
        st.info(
            "Training is off, since this app serves other machines. Train on your own computer."
        )
        return
    if work.file.own.labels is None:
        st.info("Training needs labels. Choose their column above.")
    else:
        _form(work)
    show_models()


def show_models() -> None:
    if not offered():
        return
    models, runs = removable(), unfinished()
    if not (models or runs):
        return
    with st.expander("Your trained models", key="trained_models"):
        st.text(f"They are kept in {default_models_folder()}")
        for name in models:
            _removable(name, name, f"remove_{name}", remove_checkpoint)
        for name, size in runs.items():
            title = f"{name}, a cancelled run of {size / 1e6:.1f} MB"
            _removable(name, title, f"cancelled_{name}", remove_unfinished)


def _form(work: Work) -> None:
    file, library, corrections = work.file, work.library, work.fixes.corrections
    starts = [*_NEW_NETWORKS, *library.names]
    suggested = work.original.remember(
        "Looking for a model to start from",
        file.meanings,
        lambda _: suggested_start(work.original.for_training()),
    )
    # Every tab sees a model's name, so none is made from the file's.
    names = ("my-model" if number == 1 else f"my-model-{number}" for number in count(1))
    free = next(name for name in names if name not in library.names)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name the model",
            free,
            width=240,
            key=f"name_{len(library.names)}_{free}",
            persist_state="session",
        )
        start = st.selectbox(
            "Start from",
            starts,
            starts.index(suggested) if suggested in starts else 0,
            help="For a small file on a task that a model already knows, such as sentiment, start "
            "from that model: the new one keeps what it knows, negation included.",
            width=280,
            key=file.key(f"start_{suggested}"),
            persist_state="session",
        )
        twin = st.checkbox(
            "Also its plain twin",
            help="The same new network, with no moving taps.",
            disabled=start not in _NEW_NETWORKS,
            key=f"twin_{file.serial}",
            persist_state="session",
        )
    ignore = fixes.edit_phrases(work.fixes, work.model)
    corrected = f"It learns from your {len(corrections):,} corrected label(s). " * bool(corrections)
    st.caption(
        f"{corrected}A fifth of the rows are held out to measure it; then it learns from those "
        "too. The model is saved on this computer, and every tab sees it, its name and its labels. "
        "Its filters' patterns quote phrases of the file."
    )
    if not st.button("Start training", type="primary", disabled=progress.SLOT.busy):
        return
    if progress.SLOT.busy:  # a double click
        st.rerun()
    try:
        if start in _NEW_NETWORKS:
            choices = Choices.checked(architecture=_NEW_NETWORKS[start], twin=twin, ignore=ignore)
        else:
            choices = Choices.checked(start=library.folder_of(start), ignore=ignore)
        folder = new_model_folder(name.strip(), choices.twin)
        with st.spinner("Splitting the rows"):
            run = progress.SLOT.start(plan(choices, folder, file.for_training()))
            progress.claim(run, work.model.name if file.for_model(work.model) else None)
    except tfvis.TfvisError as error:
        st.warning(literal(error))
    else:
        st.rerun()


def _removable(name: str, title: str, key: str, remove: Callable[[str], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(title, width=340)
        if st.button("Remove", key=key, icon=":material/delete:"):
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
        if name in removable() or name in unfinished():  # A double click comes here twice.
            remove(name)
    except tfvis.TfvisError as error:
        st.warning(literal(error))
        return
    progress.forget(name)
    link.update({key: None for key in ("model", "other") if st.session_state.get(key) == name})
    st.rerun()
