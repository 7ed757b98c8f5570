"""The top of the Sentence page: the answer, and the reasons that add up to it."""

from pathlib import Path

import streamlit as st

from tfvis import charts
from tfvis.explain.views import switches_line
from views.sentence.view import View

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
# As tall as four reasons, so that the chart below stays where it is while the user types.
_HOLDER = '<section aria-label="The answer, and why" style="min-height: 202px"></section>'


def draw_answer(view: View) -> None:
    def picked() -> None:
        click = st.session_state.answer.picked
        if click and click["reason"] in range(len(view.account.reasons)):
            view.pick_reason(click["reason"])

    note = switches_line(view.trace)
    html = charts.account_html(view.account, note, clickable=True, chosen=view.reason)
    component = st.components.v2.component("answer", html=_HOLDER, js=_SCRIPT)
    component(key="answer", data={"html": html}, on_picked_change=picked)
