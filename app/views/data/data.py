"""The user's own file through the model."""

from functools import partial

import streamlit as st

from tfvis.scoring.scored import POOR_FIT, file_labels, score
from tfvis.serving import Serving
from ui import header, link
from views.data import data_accuracy, data_file, data_results, data_training

model, library = header.with_title(
    "Your data",
    "Score a file of your own texts, see which patterns the model relies on, or train a new one.",
)
serving = Serving.from_environment()
data_training.show_run(library)
file = data_file.choose(uploads=not serving.classroom)
if file is not None:
    scored = file.remember("Scoring", model, partial(score, model, file.own, "all"))
    unscored = int((~scored.facts["scored"]).sum())
    summary = f"{len(scored.table) - unscored:,} texts scored. "
    summary += f"{unscored:,} could not be; the table says why. " * bool(unscored)
    summary += f"{scored.unknown_share:.1%} of the words are unknown to the model."
    if scored.unknown_share > POOR_FIT:
        st.warning(f"{summary} It is a poor fit for this file: train one on it instead.")
    else:
        st.text(summary)

    sections = ["predictions", "accuracy", "patterns", "offsets", "train"]
    section = link.choice("section", sections, sections[0])
    st.segmented_control(
        "Section",
        sections,
        format_func=str.title,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **section.widget(),
    )
    if section.value == "train":
        data_training.show_form(file, serving)
    elif unscored == len(scored.table) or section.value == "predictions":
        data_results.predictions(model, scored)
    elif section.value == "accuracy":
        data_accuracy.show(model, scored, file_labels(scored), file)
    elif section.value == "patterns":
        data_results.patterns(model, scored, file)
    else:
        data_results.offsets(model, scored, file)
