"""The answer and its reasons, with a button for each word and each reason."""

from html import escape
from pathlib import Path

import streamlit as st

from tfvis import charts
from tfvis.explain import switches_line
from tfvis.text import is_nameable
from views.sentence.view import View

_SCRIPT, _STYLE = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".js", ".css"))
_HOLDER = '<section aria-label="The answer, and why"></section><p role="status"></p>'
_HINTS = {
    False: "<b>Pick two words</b> above, to see whether they act together.",
    True: "Click any two words to ask about them.",
}


def draw_answer(view: View) -> None:
    def picked() -> None:
        # A click may arrive after the text has changed.
        match st.session_state.answer.picked:
            case {"reason": int(number)} if number in range(len(view.account.reasons)):
                view.pick_reason(number)
            case {"words": [int(first), int(second)]} if max(first, second) < len(
                view.trace.tokens
            ):
                view.pick_words(first, second)

    html = charts.account_html(
        view.account,
        switches_line(view.trace),
        clickable=True,
        chosen=view.marked_reason,
        sentence=_sentence(view),
    )
    # Declared on each run, since the registry belongs to the runtime and this module outlives it.
    component = st.components.v2.component("answer", html=_HOLDER, css=_STYLE, js=_SCRIPT)
    component(key="answer", data={"html": html}, on_picked_change=picked)


def _sentence(view: View) -> str:
    """The text as typed, with an arc between the two picked words."""
    typed, marks = view.trace.typed, charts.word_marks(view.account)
    picked = typed.with_verbs(view.words or ())
    arc = "arc together" if view.pair and view.pair.together else "arc"
    html, end = [], 0
    for token, located in enumerate(typed.located):
        if token in typed.verbs:  # "don't" is one button, which picks "n't"
            continue
        head = token - 1 if token - 1 in typed.verbs else token
        start = typed.located[head].start
        word = escape(charts.clipped(typed.text[start : located.end]))
        if token in picked or is_nameable(located.read_as):
            word = _button(word, token, token in picked, marks.get(token))
        opening = f'<span class="{arc}">' if picked and head == picked[0] else ""
        closing = "</span>" if picked and token == picked[-1] else ""
        html.append(f"{' ' if start > end else ''}{opening}{word}{closing}")
        end = located.end
    verdict = escape(view.pair.verdict) if view.pair else ""
    return (
        f'<div class="words" role="toolbar" aria-label="Pick two words">{"".join(html)}</div>'
        f'<p class="verdict">{verdict} <span class="hint">{_HINTS[bool(verdict)]}</span></p>'
    )


def _button(word: str, token: int, is_picked: bool, mark: charts.Mark | None) -> str:
    marked = f' data-sign="{mark.sign}" style="--mark:{mark.colour}"' if mark else ""
    pressed = str(is_picked).lower()
    return f'<button data-token="{token}" aria-pressed="{pressed}"{marked}>{word}</button>'
