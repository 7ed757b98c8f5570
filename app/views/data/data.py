"""The user's own file, as a loop: look at a model on it, fix a fault, check the fix, share it."""

from pathlib import Path

import streamlit as st

from tfvis.web.report import report_html
from ui import header, link
from ui.downloads import Downloads
from views.data import labels, patterns, rows, training, upload
from views.data.work import Work

# A link's `section` names one of the last three, or else which rows to show.
_SECTIONS = {"predictions": "Rows", "patterns": "Patterns", "labels": "Labels", "train": "Train"}
_NEAREST = {"rows": "predictions", "report": "predictions", "offsets": "compare"}


@st.dialog("The report")
def offer_report(work: Work) -> None:
    st.text(
        "One HTML file, with the accuracy beside a baseline's, the worst mistakes, the suspect "
        "labels and each class's patterns. It quotes your texts, so send it only to people who may "
        "read them."
    )
    found, other, corrected = work.found, work.other().value, len(work.corrections)
    theirs = None if other == "none" else work.explored_by(work.library.open(other))
    source = work.file.name + f", with {corrected:,} label(s) corrected" * bool(corrected)
    if theirs:
        st.text(f"It includes the comparison with {other}, as chosen under Rows.")
    html = work.remember(
        "Writing the report", (found, theirs), lambda bar: report_html(found, theirs, source, bar)
    )
    name = f"{Path(work.file.name).stem}-report.html"
    st.download_button("Save the report", html, name, "text/html", on_click="ignore")


def show_sections(work: Work, place: str) -> None:
    section = place if place in _SECTIONS else "predictions"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Section",
            [name for name in _SECTIONS if name != "train" or training.offered()],
            format_func=_SECTIONS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **link.Setting("section", section).widget(),
        )
        st.space("stretch")
        wants_report = st.button("Report", icon=":material/description:")
        menu = Downloads()
    labels.offer_corrected(work, menu)
    if section == "train":
        training.show_form(work)
    elif section == "labels":
        labels.show(work, menu)
    elif section == "patterns":
        patterns.show(work, menu)
    else:
        rows.show(work, place, menu)
    if wants_report:
        offer_report(work)


model, library = header.with_title(
    "Your data",
    "Look at a model on your own texts, fix its faults, check the fix, and share what you found.",
)
place = link.choice("section", [*_SECTIONS, *rows.VIEWS, *_NEAREST], "predictions").value
place = _NEAREST.get(place, place)
with st.container():
    if training.offered():
        training.show_run()
    elif place == "train":
        st.info("Training is off, since this app serves other machines. Use your own computer.")
        place = "predictions"
guard = st.container()
try:
    if work := upload.choose(model, library):
        show_sections(work, place)
    elif place == "filters":
        st.info("Open a file or the sample, to see the texts on which the filter fires.")
finally:
    with guard:
        upload.ask_before_leaving(model)
