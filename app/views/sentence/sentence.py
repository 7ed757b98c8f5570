"""The answer to the user's sentence, why, and Figure 5: where one filter read it."""

import streamlit as st

from tfvis import TfvisError, charts
from tfvis.explain.views import reasons_sheet, whole_text
from tfvis.text import literal
from ui import figure, header
from views.sentence.answer import draw_answer
from views.sentence.controls import draw_comparison, draw_controls, draw_readers
from views.sentence.details import draw_details
from views.sentence.page_download import offer_page
from views.sentence.pins import draw_pins
from views.sentence.view import View

# Fading the old page at each keystroke only delays the new one.
st.html("<style>[data-stale=true] { opacity: 1 !important; transition: none !important }</style>")
model, library, text = header.with_text()
if not text.strip():
    raise TfvisError("Type a sentence above, to see what the model makes of it, and why.")

view = View(model, text)
account, spec = view.account, charts.sampling_spec(view.views)

draw_answer(view)
header.headline("\n".join(view.lines))
with st.container():
    draw_readers(view)
    figure.draw(spec, "figure5", view.pick_cell)
    notes = view.notes
    if view.shown.is_excerpt:
        curve = whole_text(view.trace, view.shown)
        st.plotly_chart(charts.whole_text_chart(curve, view.shown.units["position"]))
        notes.append("It is shaded in the strip of the whole text. A click on a reason moves it.")
    if notes:
        st.caption(literal(" ".join(notes)))

with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    draw_comparison(view)
    draw_pins(view)
    if menu := figure.download_menu("reasons", "Download the reasons"):
        caption = [*view.caption, *charts.reasons_notes(account, view.reason)]
        sheet = reasons_sheet(view.trace, account.rows)
        figure.offer(menu, charts.reasons_spec(account), "reasons", caption, sheet)
    if menu := figure.download_menu("figure5", "Download the figure"):
        numbers = charts.sampling_numbers(view.views)
        figure.offer(menu, spec, "figure5", view.figure_caption, numbers)
    offer_page(model, library, text)

draw_controls(view)
draw_details(view, library)
