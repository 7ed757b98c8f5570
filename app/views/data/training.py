"""Starts training on the tab's file, and lists the models that training has made."""

import re
from pathlib import Path

import streamlit as st

from tfvis.errors import TfvisError
from tfvis.files import default_models_folder
from tfvis.library import Library
from tfvis.networks.checkpoint import removable, remove_checkpoint
from tfvis.serving import Serving
from tfvis.text.markdown import literal
from tfvis.training import Choices, plan, suggested_start
from tfvis.training.running.background import new_model_folder
from ui import link
from views.data import progress
from views.data.upload import OpenFile

_NEW_NETWORKS = {"A new TF-MCCNN (one layer)": "mccnn", "A new TF-DCNN (two layers)": "dcnn"}


def offered() -> bool:
    return Serving.from_environment().can_train(st.get_option("server.address"))


def show_form(file: OpenFile, serving: Serving) -> None:
    if not offered():
        st.info("Training is off, since this app serves other machines. Use `tfvis train FILE`.")
        return
    if file.own.labels is None:
        st.info("Training needs labels. Choose their column above.")
    else:
        _form(file, Library(serving.shelves))
    show_models()


def show_models() -> None:
    names = list(removable())
    if not (names and offered()):
        return
    with st.expander("Your trained models", key="trained_models"):
        st.text(f"Each is a folder in {default_models_folder()}")
        for name in names:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(name, width=260)
                if st.button("Remove", key=f"remove_{name}", icon=":material/delete:"):
                    _confirm_removal(name)


def _form(file: OpenFile, library: Library) -> None:
    own = file.for_training()
    serial, starts = file.upload.serial, [*_NEW_NETWORKS, *library.names]
    suggestion = re.sub(r"\W+", "-", Path(file.upload.name).stem).strip("-")[:50] or "mine"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name the model", suggestion, width=240, key=f"name_{serial}", persist_state="session"
        )
        start = st.selectbox(
            "Start from",
            starts,
            starts.index(suggested_start(own) or starts[0]),
            help="For a small file on a task that a model already knows, such as sentiment, start "
            "from that model: the new one keeps what it knows, negation included.",
            width=280,
            key=file.key("start"),
            persist_state="session",
        )
        twin = st.checkbox(
            "Also its plain twin",
            help="The same new network, with no moving taps.",
            disabled=start not in _NEW_NETWORKS,
            key=f"twin_{serial}",
            persist_state="session",
        )
        pressed = st.button("Start training", type="primary", disabled=progress.SLOT.busy)
    st.caption(
        "70% of the rows train it, 15% decide when to stop, and 15% measure it. The model is saved "
        "on this computer and joins the picker in every tab; its atlas quotes phrases of the file."
    )
    if not pressed:
        return
    if start in _NEW_NETWORKS:
        choices = Choices.checked(architecture=_NEW_NETWORKS[start], twin=twin)
    else:
        choices = Choices(start=library.folder_of(start))
    try:
        folder = new_model_folder(name.strip(), choices.twin)
        with st.spinner("Splitting the rows"):
            progress.SLOT.start(plan(choices, folder, own))
    except TfvisError as error:
        st.warning(literal(error))
    else:
        st.rerun()


@st.dialog("Remove this model?")
def _confirm_removal(name: str) -> None:
    st.text(f"{name} will be deleted from this computer. That cannot be undone.")
    with st.container(horizontal=True):
        if st.button("Keep it"):
            st.rerun()
        if not st.button("Delete it", type="primary"):
            return
    try:
        remove_checkpoint(name)
    except TfvisError as error:
        st.warning(literal(error))
        return
    progress.forget(name)
    if st.session_state.get("model") == name:
        link.update({"model": None})
    st.rerun()
