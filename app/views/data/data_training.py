"""Starts training on the tab's file, and follows it."""

import re
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import streamlit as st

from tfvis.api.background import BackgroundRun, new_model_folder
from tfvis.api.library import Library
from tfvis.cards.card import held_out_summary
from tfvis.charts.curves import learning_chart
from tfvis.files import default_models_folder
from tfvis.serving import Serving
from tfvis.text.markdown import literal
from ui import figure, link
from views.data.data_file import OpenFile

_ARCHITECTURES = {"mccnn": "TF-MCCNN (one layer)", "dcnn": "TF-DCNN (two layers)"}


def show_form(file: OpenFile, serving: Serving) -> None:
    if not serving.can_train(st.get_option("server.address")):
        st.info("Training is off, since this app serves other machines. Use `tfvis train FILE`.")
        return
    if file.columns.label is None:
        st.info("Training needs labels. Choose their column above.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suggestion = re.sub(r"\W+", "-", Path(file.upload.name).stem).strip("-")[:50]
        name = st.text_input("Name the model", suggestion or "mine", width=260)
        kind = st.selectbox(
            "Network", _ARCHITECTURES, format_func=_ARCHITECTURES.__getitem__, width=220
        )
        twin = st.checkbox("Also its plain twin", help="The same network, with no moving taps.")
        start = st.button("Start training", type="primary")
    st.caption(
        "70% of the rows train it, 15% decide when to stop, and 15% measure it. The model is saved "
        "on this computer and joins the picker in every tab; its atlas quotes phrases of the file."
    )
    if start:
        flags = [f"--architecture={kind}", f"--label-column={file.columns.label}"]
        flags += [f"--text-column={column}" for column in file.columns.text] + ["--twin"] * twin
        flags += {None: [], True: ["--header"], False: ["--no-header"]}[file.header]
        folder = new_model_folder(default_models_folder(), name, twin)
        st.session_state.run = BackgroundRun(file.upload.content, file.upload.name, folder, flags)
        st.rerun()


def show_run(library: Library) -> None:
    run: BackgroundRun | None = st.session_state.get("run")
    if run is None:
        return
    with st.container(border=True):
        if run.running:
            _follow(run)
            return
        name = library.name_of(run.folder)
        if name:
            model = library.open(name)
            st.success(f"{literal(name)} is ready: {held_out_summary(model)}")
            figure.draw(learning_chart(pd.DataFrame(model.metrics["curve"])), "learned")
        elif run.cancelled:
            st.info("Training was cancelled. Start it again under the same name, and it resumes.")
        elif run.error:
            st.error(literal(run.error))
        else:  # it ended after this page listed the models
            st.button("Show the result")
        with st.container(horizontal=True):
            if name:
                st.button("Use this model", type="primary", on_click=_dismiss, args=(name,))
            st.button("Dismiss", on_click=_dismiss)


@st.fragment(run_every=1)
def _follow(run: BackgroundRun) -> None:
    if not run.running:
        st.rerun()
    curves = run.curves()
    name = next(reversed(curves), run.folder.name)
    checks = curves.get(name, [])
    with st.container(horizontal=True, vertical_alignment="center"):
        stage = f"{checks[-1].epoch:g} epoch(s) done" if checks else "the first epoch is under way"
        st.text(
            f"Training {name}: {stage}. It stops when the dev rows stop improving.", width="stretch"
        )
        st.button("Cancel", on_click=run.cancel)
    if checks:
        figure.draw(learning_chart(pd.DataFrame(map(asdict, checks))), "learning")


def _dismiss(use: str | None = None) -> None:
    del st.session_state.run
    if use:
        link.update({"model": use, "section": "accuracy"})
