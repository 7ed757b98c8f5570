"""The user's own file through the model."""

from functools import partial

import streamlit as st

from tfvis.corpus.scored import POOR_FIT, Scored, score
from tfvis.model import Model
from tfvis.serving import Serving
from ui import browser, header, link
from views.data import accuracy, progress, results, training, upload


def summarise(scored: Scored) -> None:
    count = int(scored.facts["scored"].sum())
    parts = [f"{count:,} texts scored."]
    if unscored := len(scored.table) - count:
        parts.append(f"{unscored:,} could not be; the table says why.")
    parts.append(f"{scored.unknown_share:.1%} of the words are unknown to the model.")
    if scored.unknown_share > POOR_FIT:
        advice = ": train one on it instead" if training.offered() else ""
        st.warning(f"{' '.join(parts)} It is a poor fit for this file{advice}.")
    else:
        st.text(" ".join(parts))


def choose_section() -> str:
    sections = ["predictions", "accuracy", "patterns", "offsets"]
    if not serving.classroom:
        sections.append("train")
    section = link.choice("section", sections, sections[0])
    with st.empty():
        if section.value != sections[0]:  # a new file first shows how it was read
            browser.bring_into_view(section.value)
    st.segmented_control(
        "Section",
        sections,
        format_func=str.title,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **section.widget(),
    )
    return section.value


def show_file(model: Model, file: upload.OpenFile) -> None:
    scored = file.remember("Scoring", model, partial(score, model, file.own, "all", explain=True))
    summarise(scored)
    section = choose_section()
    if section == "train":
        training.show_form(file, serving)
    elif section == "predictions" or not scored.facts["scored"].any():
        results.predictions(model, scored, file)
    elif section == "accuracy":
        accuracy.accuracy(model, scored, file)
    elif section == "patterns":
        results.patterns(model, scored, file)
    else:
        results.offsets(model, scored, file)


model, library = header.with_title(
    "Your data",
    "Score a file of your own texts, see which patterns the model relies on, or train a new one.",
)
serving = Serving.from_environment()
if training.offered():
    progress.show_run(library)
if file := upload.choose(model, uploads=not serving.classroom):
    show_file(model, file)
else:
    training.show_models()
