"""A gap that grows, and the tap that follows the word across it."""

import streamlit as st

from tfvis.charts.curves import gap_chart
from tfvis.charts.figure5.marks import sampling_numbers, sampling_spec
from tfvis.explain.views.filter_view import filter_view
from tfvis.negation.frames import PRESETS, compare_curves, fill, find_carrier, gap_curves
from tfvis.scoring.readings import read_text
from tfvis.text.markdown import literal
from ui import figure, header, link
from views.negation import many_sentences

_ROWS_AT_FIRST = 4


def use_preset() -> None:
    frame, fillers = PRESETS[st.session_state.preset]
    link.update({"frame": frame, "fillers": fillers})


opening = next(iter(PRESETS.values()))
frame, fillers = link.text("frame", opening[0]), link.text("fillers", opening[1])
with header.row():
    st.text_input("Frame, with a blank ___", **frame.widget())
    st.text_input("Fillers, with | between them", **fillers.widget())
    st.menu_button("Presets", list(PRESETS), key="preset", on_click=use_preset)
    model, library = header.model_picker()

variants = fill(frame.value, fillers.value.split("|"), model.tokenizer)
readings = [read_text(model, variant.text) for variant in variants]
carrier, captured = find_carrier(readings, variants)
first, second = (readings[0].typed.words[index] for index in variants[0].pair)
pattern = f"“{first} … {second}”"
if carrier is None:
    index = readings[0].most_active("conv1")
    header.headline(f"No filter captures {pattern}. Shown instead: {index}, the most active.")
else:
    index = carrier
    gapped = sum(variant.gap > 0 for variant in variants)
    claim = "carries" if 2 * sum(captured) >= gapped else "only sometimes catches"
    header.headline(
        f"Filter {index} {claim} {pattern}: it makes a skip capture in {sum(captured)} of the "
        f"{gapped} sentences with a gap, and no other filter makes more."
    )

stack, beside = st.columns([2, 1], gap="large")
gaps = sorted({variant.gap for variant in variants})
gap = link.choice("gap", gaps, variants[:_ROWS_AT_FIRST][-1].gap)
shown = [i for i, variant in enumerate(variants) if variant.gap <= gap.value]
views = [filter_view(readings[i], "conv1", index) for i in shown]
with stack:
    spec = sampling_spec(views, compact=True)
    figure.show(spec, "gaps", views[0].caption, lambda: sampling_numbers(views))

twin_name = library.twin_of(model)
twin = library.open(twin_name) if twin_name else None
with beside:
    if len(gaps) > 1:
        st.select_slider("Grow the gap, in tokens", gaps, **gap.widget())
    label, curves = gap_curves(model, twin, variants)
    chart = gap_chart(curves, "probability", f"probability of {label}")
    caption = f"{model.name}: “{frame.value}”. The control leaves out “{first}”."
    figure.draw(chart, "curve")
    st.text(compare_curves(label, curves))
    no_twin = " No plain twin of it is listed." * (model.network.config.has_offsets and not twin)
    st.caption(f"The control is the same sentence without “{literal(first)}”.{no_twin}")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        figure.downloads(chart, "gap-curve", caption, curves)
        st.button(
            "Open the longest",
            icon=":material/open_in_new:",
            type="tertiary",
            on_click=link.show_sentence,
            args=(variants[shown[-1]].text,),
            kwargs={"filter": index},
        )

many_sentences.show(model, twin)
