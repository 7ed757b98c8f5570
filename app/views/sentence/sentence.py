"""The answer to the user's sentence, why, and Figure 5: where one filter read it."""

import streamlit as st

from tfvis import TfvisError, charts
from tfvis.explain.views import caption_of
from ui import header, link, offsets
from ui.downloads import Downloads
from views.sentence.answer import draw_answer
from views.sentence.controls import draw_apart_switch, draw_choice, draw_muted
from views.sentence.figures import draw_figure5, draw_network, pull_the_words_apart
from views.sentence.live_page import offer_page
from views.sentence.view import View
from views.sentence.welcome import draw_examples, draw_welcome

model, library, text = header.with_text()
draw_welcome()
with header.end_of_row():
    menu = Downloads()
with header.below():
    draw_examples(model, text)
if not text.strip():
    raise TfvisError("Type a sentence above, to see what the model makes of it, and why.")

view = View(model, text)
with header.below():
    draw_answer(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        draw_apart_switch(view)
        if not view.is_apart:
            draw_choice(view)
        offsets.draw_switches(model, view.switch)
        draw_muted(view)
    if view.is_apart:
        pull_the_words_apart(view, library, menu)
    else:
        draw_figure5(view, menu)
link.wait_for_pause()
with st.container(gap="xsmall"):
    draw_network(view, menu)

if menu.open:
    account = view.account
    notes = [*caption_of(view.trace), *charts.reasons_notes(account, view.marked_reason)]
    menu.chart(
        "The reasons",
        "reasons",
        charts.reasons_spec(account),
        notes,
        charts.reasons_numbers(account),
    )
    offer_page(menu, model, library, text)
