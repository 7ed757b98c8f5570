"""A gap that grows, and the tap that follows the word across it."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis import Model
from tfvis.charts import gap_chart, sampling_numbers, sampling_spec
from tfvis.negation import PRESETS, compare_curves, fill, find_carrier, gap_curves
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
    views = [trace.view(filter=carrier.filter) for trace in shown]
    outcomes = ["reaches" if row.typed.text in carrier.crossed else "misses" for row in shown[1:]]
    noted = [
        replace(view, prediction=f"{outcome} · {view.prediction}")
        for view, outcome in zip(views[1:], outcomes, strict=True)
    ]
    spec = sampling_spec([views[0], *noted], compact=True)
    with stack:
        header.headline(carrier.line)
        figure.draw(spec, "gaps")

    label, curves = gap_curves(model, twin, filled, carrier.first)
    chart = gap_chart(curves, "probability", label[:16], height=80)
    control = f"The control leaves out “{first.typed.words[carrier.first]}”."
    findings = f"{compare_curves(label, curves)} {control}"
    with beside:
        if len(gaps) > 1:
            st.select_slider("Grow the gap, in tokens", gaps, **gap.widget())
        figure.draw(chart, "curve", alt="The probability of that answer, against the gap")
        st.text(findings)
        if model.has_offsets and twin is None:
            st.caption("No plain twin of this model is listed.")
    with controls:
        figure.downloads(
            spec, "gaps", [carrier.line, views[0].caption], sampling_numbers(views), "Taps"
        )
        caption = f"{model.name}: the probability of {label} for “{frame.value}”. {findings}"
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
    if preset := PRESETS.get(st.session_state.preset):
        link.update({"frame": preset[0], "fillers": preset[1]})
