"""The top of the Sentence page: the answer, and the reasons that add up to it."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from tfvis.charts import account_html
from tfvis.explain.account import Account

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
# As tall as four reasons, so that the chart below stays where it is while the user types.
_HOLDER = '<section aria-label="The answer, and why" style="min-height: 180px"></section>'


def draw_answer(
    account: Account, note: str, chosen: int | None, on_pick: Callable[[int], None]
) -> None:
    """`chosen` and `on_pick` count the account's reasons from 0."""

    def picked() -> None:
        click = st.session_state.answer.picked
        if click and click["reason"] in range(len(account.reasons)):
            on_pick(click["reason"])

    html = account_html(account, note, clickable=True, chosen=chosen)
    component = st.components.v2.component("answer", html=_HOLDER, js=_SCRIPT)
    component(key="answer", data={"html": html}, on_picked_change=picked)
