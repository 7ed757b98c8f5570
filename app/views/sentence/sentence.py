"""Figure 5: where one filter read the user's sentence."""

import streamlit as st

from tfvis.charts.figure5.marks import sampling_numbers, sampling_spec
from tfvis.charts.layers import whole_text_chart
from tfvis.charts.markup import probability_row
from tfvis.errors import TfvisError
from tfvis.explain.effects import probabilities_without
from tfvis.explain.filter_view import describe_switches, explain, whole_text
from tfvis.explain.reading import Reading
from ui import figure, header, link
from views.sentence import filter_controls, pins, whole_way

# Fading the old page at each keystroke only delays the new one.
st.html("<style>[data-stale=true] { opacity: 1 !important; transition: none !important }</style>")
model, library, text = header.with_text()
if not text.strip():
    raise TfvisError("Type a sentence above, to see where the model's filters read it.")

switches = filter_controls.Switches(model)
reading = Reading(model, text, switches.offsets)
choice = filter_controls.Choice(reading)
view = choice.view
rows = pins.stack(reading, view)
views = [row_view for _, row_view in rows]
spec = sampling_spec(views)

runs, muted = {"Prediction": reading.probabilities}, switches.mute.value
changes = [describe_switches(reading)] * (switches.offsets != "all")
changes += [f"filter {view.filter} off"] * muted
if changes:
    changed = probabilities_without(reading, view.layer, view.filter) if muted else None
    runs = {
        "Prediction": Reading(model, text).probabilities,
        f"With {' and '.join(changes)}": reading.probabilities if changed is None else changed,
    }
lines = (f"({'abcdefg'[i]}) " * (len(rows) > 1) + explain(*row) for i, row in enumerate(rows))

st.html(probability_row(model.labels, runs))
header.headline("\n".join(lines))
with st.container():
    if len(views) == 1:
        figure.draw(spec, "figure5", lambda cell: link.update({"position": cell["position"]}))
    else:
        figure.draw(spec, "stack")
    notes = pins.notes(model, rows)
    if view.layer != "conv1":
        notes.append(f"{view.layer} reads pooled positions; under each are the words it covers.")
    if len(view.tokens) < len(reading.tokens):
        st.plotly_chart(whole_text_chart(whole_text(reading, view), view.curve["position"]))
        notes.append(
            f"Showing tokens {view.tokens[0]:,} to {view.tokens[-1]:,} of {len(reading.tokens):,}, "
            "shaded in the strip of the whole text. The position slider moves the view."
        )
    if notes:
        st.caption(" ".join(notes))
filter_controls.capture_chips(reading, view)
with header.row():
    choice.draw()
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    switches.draw()
    pins.controls(text, keep_filter=choice.by_hand)
    captions = list(dict.fromkeys(each.caption for each in views))
    figure.downloads(spec, "figure5", captions, lambda: sampling_numbers(views))

whole_way.show(reading, view, library)
