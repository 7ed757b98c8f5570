"""A gap that grows, and the tap that follows the word across it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis.charts.curves import gap_chart
from tfvis.charts.figure5.marks import sampling_numbers, sampling_spec
from tfvis.explain.views.filter_view import filter_view
from tfvis.model import Model
from tfvis.negation.frames import PRESETS, compare_curves, fill, find_carrier, gap_curves
from ui import figure, header, link

_LONGEST_ROWS = 3  # drawn under the row with no filler


def draw_growing_gap(model: Model, twin: Model | None, controls: DeltaGenerator) -> None:
    opening = next(iter(PRESETS.values()))
    frame, fillers = link.text("frame", opening[0]), link.text("fillers", opening[1])
    stack, beside = st.columns([2, 1], gap="large")
    with beside, header.row():
        st.text_input("Frame, with a blank ___", **frame.widget())
        st.menu_button("Presets", list(PRESETS), key="preset", on_click=_use_preset)
    beside.text_input("Fillers, with | between them", **fillers.widget())

    filled = fill(frame.value, fillers.value.split("|"), model.tokenizer)
    traces = [model.trace(sentence.text) for sentence in filled]
    carrier = find_carrier(traces, filled)
    gaps = sorted({sentence.gap for sentence in filled})
    gap = link.choice("gap", gaps, gaps[-1], outdated_by=("frame", "fillers"))
    first, *others = (r for r, each in zip(traces, filled, strict=True) if each.gap <= gap.value)
    shown = [first, *others[-_LONGEST_ROWS:]]
    views = [filter_view(trace, index=carrier.filter) for trace in shown]
    spec = sampling_spec(views, compact=True)
    with stack:
        header.headline(carrier.line)
        figure.draw(spec, "gaps")

    label, curves = gap_curves(model, twin, filled, carrier.first)
    chart = gap_chart(curves, "probability", "probability", height=80)
    control = f"The control leaves out “{first.typed.words[carrier.first]}”."
    with beside:
        if len(gaps) > 1:
            st.select_slider("Grow the gap, in tokens", gaps, **gap.widget())
        figure.draw(chart, "curve", alt="The probability of that answer, against the gap")
        st.text(f"{compare_curves(label, curves)} {control}")
        if model.network.config.has_offsets and twin is None:
            st.caption("No plain twin of this model is listed.")
    with controls:
        figure.downloads(spec, "gaps", views[0].caption, sampling_numbers(views), "Taps")
        caption = f"{model.name}: the probability of {label} for “{frame.value}”. {control}"
        figure.downloads(chart, "gap-curve", caption, curves, "Curve")
        st.button(
            "Open the last row",
            icon=":material/open_in_new:",
            type="tertiary",
            on_click=link.show_sentence,
            args=(shown[-1].typed.text,),
            kwargs={"filter": carrier.filter},
        )


def _use_preset() -> None:
    frame, fillers = PRESETS[st.session_state.preset]
    link.update({"frame": frame, "fillers": fillers})
