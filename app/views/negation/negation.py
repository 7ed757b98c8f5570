"""Two words pulled apart, in presets and in the phrases that the model found by itself."""

from functools import partial

import streamlit as st

from tfvis.corpus.atlas import gapped_phrases
from tfvis.negation import FILLERS, PRESETS, pull_apart
from tfvis.text import literal
from ui import header, link, offsets
from ui.downloads import Downloads
from views.sentence.apart import ask_for_fillers, draw_apart

_SOURCES = {"ours": "Negation", "the paper": "The paper's patterns"}

model, library = header.with_title(
    "Negation, and other words that act across a gap",
    "A plain filter reads neighbours. Pull two words apart, and see whether a tap moves to follow.",
)
with header.end_of_row():
    menu = Downloads()

presets = {preset.name: preset for preset in PRESETS}
found = {row["pattern"]: row for row in gapped_phrases(model).to_dict("records")}
name = link.choice("preset", presets, PRESETS[0].name, ["phrase"]).value
phrase = link.choice("phrase", found, None, ["model", "preset"]).value


def choose(setting: str, value: str | None) -> None:
    if value is not None:  # A second click on the chosen one changes nothing.
        link.update({setting: value})


with st.container(horizontal=True, gap="medium"):
    for source, title in _SOURCES.items():
        names = [preset.name for preset in PRESETS if preset.source == source]
        chosen = link.Setting(f"preset of {source}", name if name in names and not phrase else None)
        st.pills(title, names, size="small", **chosen.widget(partial(choose, "preset")))
if found:
    st.pills(
        "Found by the model itself in real text, and shown in a sentence of ours",
        list(found),
        format_func=literal,
        size="small",
        **link.Setting("phrase", phrase).widget(partial(choose, "phrase")),
    )
else:
    st.caption("This model's atlas lists no gapped phrases from real text.")

if phrase:
    text, words = found[phrase]["text"], (found[phrase]["first"], found[phrase]["second"])
    stock, leans = FILLERS, None
else:
    preset = presets[name]
    text, words, stock, leans = preset.text, preset.tokens(model), preset.fillers, preset.leans

with header.row():
    fillers = ask_for_fillers(stock, ["preset", "phrase"])
    offsets.draw_switches(model, link.update)
with st.container(gap="xsmall"):
    rows = pull_apart(model, text, *words, fillers, offsets.asked_for(model))
    # With a user's own fillers, the right answer may be another.
    is_stock = [filler.strip() for filler in fillers] == list(stock)
    draw_apart(rows, model, library, menu, leans if is_stock else None)
    header.terms("filter", "tap", "offset")
st.button(
    "Change this sentence on the Sentence page",
    icon=":material/edit:",
    on_click=link.show_sentence,
    args=(text,),
    kwargs={"words": words, "apart": True, "fillers": " | ".join(map(str.strip, fillers))},
)
