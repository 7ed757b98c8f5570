"""The report: one file to send to a colleague."""

from pathlib import Path

import streamlit as st

from tfvis.web.report import report_html
from ui import header
from views.data import check
from views.data.fix.fixes import offer_table
from views.data.work import Work


def show(work: Work) -> None:
    header.headline("One HTML file, which opens in any browser and prints well.")
    st.text(
        "It has the accuracy beside a baseline's, the confusion matrix, the worst mistakes, the "
        "suspect labels, each class's patterns with examples, and any comparison. It quotes your "
        "texts, so send it only to people who may read them."
    )
    other = check.choose_other(work, "Include a comparison with")
    found, theirs = work.found, work.explored_by(other) if other else None
    corrected = len(work.fixes.corrections)
    source = work.file.name + f", with {corrected:,} label(s) corrected" * bool(corrected)
    html = work.file.remember(
        "Writing the report",
        (found, theirs),
        lambda progress: report_html(found, theirs, source, progress).encode(),
    )
    with st.container(horizontal=True):
        st.download_button(
            "Download the report",
            lambda: html,
            f"{Path(work.file.name).stem}-report.html",
            "text/html",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
        if corrected:
            offer_table(work.fixes, "share")
