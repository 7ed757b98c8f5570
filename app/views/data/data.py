"""The user's own file, as a loop: look at a model on it, fix a fault, check the fix, share it."""

import streamlit as st

from tfvis.serving import Serving
from ui import browser, header, link
from views.data import check, share, upload
from views.data.fix import fixes, progress, training, wrong_labels
from views.data.look import accuracy, answers, captures, filters, patterns
from views.data.work import Work

# Each step's sections, by their names in a link.
_STEPS = {
    "1 Look": {
        "predictions": ("Answers", answers.show),
        "accuracy": ("Accuracy", accuracy.show),
        "patterns": ("Patterns", patterns.show),
        "captures": ("Captures", captures.show),
        "filters": ("Filters", filters.show),
    },
    "2 Fix": {"labels": ("Wrong labels", wrong_labels.show), "train": ("Train", training.show)},
    "3 Check": {"compare": ("Two models", check.show)},
    "4 Share": {"report": ("Report", share.show)},
}
_EARLIER_NAMES = {"offsets": "compare"}


def show_section(work: Work, section: str, steps: dict[str, list[str]]) -> None:
    step = next(step for step in steps if section in steps[step])
    with st.empty():
        if section != "predictions":  # a new file first shows how it was read
            browser.bring_into_view(section)
    st.session_state.loop = step
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.segmented_control(
            "Step",
            steps,
            required=True,
            label_visibility="collapsed",
            key="loop",
            on_change=lambda: link.update({"section": steps[st.session_state.loop][0]}),
        )
        if len(steps[step]) > 1:
            titles = {name: _STEPS[step][name][0] for name in steps[step]}
            st.pills(
                "Section",
                titles,
                format_func=lambda name: titles.get(name, name),
                required=True,
                label_visibility="collapsed",
                wrap=True,
                **link.Setting("section", section).widget(relabelled=True),
            )
    _STEPS[step][section][1](work)


model, library = header.with_title(
    "Your data",
    "Look at a model on your own texts, fix its faults, check the fix, and share what you found.",
)
classroom = Serving.from_environment().classroom
steps = {
    step: [name for name in sections if not (classroom and name == "train")]
    for step, sections in _STEPS.items()
}
names = [name for sections in steps.values() for name in sections]
section = link.choice("section", [*names, *_EARLIER_NAMES], names[0]).value
with st.container():
    if training.offered():
        progress.show_run(library)
unsaved = st.container()
file = upload.choose(model, uploads=not classroom)
with unsaved:
    fixes.guard_corrections(file)
if file:
    show_section(Work(model, library, file), _EARLIER_NAMES.get(section, section), steps)
else:
    if section == "filters":
        filters.ask_for_a_file(model)
    training.show_models()
