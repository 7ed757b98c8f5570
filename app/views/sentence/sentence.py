"""The answer to the user's sentence, why, and Figure 5: where one filter read it."""

import streamlit as st

from tfvis.charts import reasons_notes, reasons_spec
from tfvis.charts.figure5.marks import sampling_numbers, sampling_spec
from tfvis.charts.layers import whole_text_chart
from tfvis.errors import TfvisError
from tfvis.explain.views.layer_views import whole_text
from tfvis.explain.views.lines import switches_line
from tfvis.explain.views.sheets import account_table
from ui import figure, header
from views.sentence.answer import draw_answer
from views.sentence.choice import Choice, Switches
from views.sentence.details import draw_details
from views.sentence.page_download import offer_page
from views.sentence.pins import Pins

# Fading the old page at each keystroke only delays the new one.
st.html("<style>[data-stale=true] { opacity: 1 !important; transition: none !important }</style>")
model, library, text = header.with_text()
if not text.strip():
    raise TfvisError("Type a sentence above, to see what the model makes of it, and why.")

switches = Switches(model)
unmuted = model.trace(text, offsets=switches.offsets)
pins = Pins(model, unmuted)
choice = Choice(unmuted, pins.ranked_on)
pins.stack(choice)
trace, view = choice.trace, choice.view
account, spec = trace.account(), sampling_spec(pins.views)

draw_answer(account, switches_line(trace), choice.reason, choice.pick_reason)
header.headline(pins.lines())
with st.container():
    choice.draw_readers()
    figure.draw(spec, "figure5", pins.pick_cell)
    notes = pins.notes()
    if view.chunked:
        notes.append(f"{view.layer} reads pooled positions; under each are the words it covers.")
    if view.is_excerpt:
        st.plotly_chart(whole_text_chart(whole_text(trace, view), view.curve["position"]))
        notes.append(
            "It is shaded in the strip of the whole text. A click on a reason, "
            "or the position slider below, moves the view."
        )
    if notes:
        st.caption(" ".join(notes))

with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    pins.draw_controls()
    figure.downloads(
        reasons_spec(account),
        "reasons",
        reasons_notes(account),
        lambda: account_table(account),
        label="Download the reasons",
    )
    captions = list(dict.fromkeys(each.caption for each in pins.views))
    figure.downloads(
        spec, "figure5", captions, lambda: sampling_numbers(pins.views), label="Download the figure"
    )
    offer_page(model, library, text)

switched = bool(trace.change.mute) or switches.offsets != "all"
st.session_state.setdefault("controls", switched)
controls = st.expander("Choose a filter, or turn offsets off", key="controls", on_change="rerun")
if controls.open:
    with controls:
        with header.row():
            choice.draw()
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            switches.draw()
            choice.draw_mute()

draw_details(model, trace, view, library)
