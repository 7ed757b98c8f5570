"""Two words pulled apart, in presets and in the phrases that the model found by itself."""

from functools import partial

import streamlit as st

from tfvis.corpus.atlas import gapped_phrases
from tfvis.negation import FILLERS, PRESETS, pull_apart
from tfvis.text import literal
from ui import header, link, offsets
from ui.downloads import Downloads
from views.sentence.apart import ask_for_fillers, draw_apart

_SOURCES = {"ours": "Our presets", "the paper": "The paper's patterns"}

model, library = header.with_title(
    "Negation", "Pull two words apart, and see whether a filter's tap moves to follow."
)
with header.top().row:
    menu = Downloads()

presets = {preset.name: preset for preset in PRESETS}
found = {row["pattern"]: row for row in gapped_phrases(model).to_dict("records")}
name = link.choice("preset", presets, PRESETS[0].name, ["phrase"]).value
phrase = link.choice("phrase", found, None, ["model", "preset"]).value


def choose(setting: str, value: str | None) -> None:
    if value is not None:  # A second click on the chosen one changes nothing.
        link.update({setting: value})


with header.top().below:
    header.terms("filter", "tap")
    with st.container(horizontal=True):
        for source, title in _SOURCES.items():
            names = [preset.name for preset in PRESETS if preset.source == source]
            chosen = name if name in names and not phrase else None
            setting = link.Setting(f"preset of {source}", chosen).widget(partial(choose, "preset"))
            st.pills(title, names, size="small", wrap=True, **setting)
    if found:
        st.pills(
            "What this model found by itself in real text, each shown in a phrase of ours",
            list(found),
            format_func=literal,
            size="small",
            **link.Setting("phrase", phrase).widget(partial(choose, "phrase")),
        )
    else:
        st.caption("This model's atlas lists no gapped phrase from real text.")
    picture = st.container(gap="xsmall")

if phrase:
    text, words = found[phrase]["text"], (found[phrase]["first"], found[phrase]["second"])
    stock, leans = FILLERS, None
else:
    preset = presets[name]
    text, words, stock, leans = preset.text, preset.tokens(model), preset.fillers, preset.leans

fillers = ask_for_fillers(stock, ["preset", "phrase"])
with st.container(horizontal=True, vertical_alignment="center"):
    offsets.draw_switches(model, link.update)
    st.button(
        "Change this sentence on the Sentence page",
        icon=":material/edit:",
        on_click=link.show_sentence,
        args=(text,),
        kwargs={
            "words": words,
            "apart": True,
            "fillers": None if fillers == FILLERS else " | ".join(fillers),
        },
    )
header.terms("offset")
rows = pull_apart(model, text, *words, fillers, offsets.asked_for(model))
with picture:
    # With a user's own fillers, the right answer may be another.
    draw_apart(rows, model, library, menu, leans if fillers == stock else None)
