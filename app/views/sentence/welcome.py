"""What a newcomer sees first: what this is, and sentences to try."""

import streamlit as st

from tfvis import Model
from tfvis.text import literal
from tfvis.web import wording
from ui import header, link

_QUESTIONS = (
    "How far is it from Lisbon to Oslo?",
    "Who painted the ceiling of this chapel?",
    "What does the word “tap” mean?",
)


def draw_welcome() -> None:
    with header.above():
        st.markdown(
            f"**{wording.NAME}** · {wording.PURPOSE} :gray[:small[After {wording.CITATION}.]]",
            anchors=False,
        )
        header.terms(
            "filter", "tap", notes=["Effects are in log-odds: 2 turns even odds into 88%."]
        )


def draw_examples(model: Model, text: str) -> None:
    examples = _QUESTIONS if model.name.startswith("trec-") else wording.EXAMPLES
    current = link.Setting("example", text if text in examples else None)
    st.pills(
        "Examples",
        examples,
        format_func=literal,
        label_visibility="collapsed",
        size="small",
        wrap=False,
        **current.widget(lambda example: link.update({"text": example or text})),
    )
