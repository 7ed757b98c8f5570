"""The little that runs in the browser itself."""

from functools import cache
from pathlib import Path

import streamlit as st


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")


def bring_into_view(result: object = None) -> None:
    pass


def run(script: str) -> None:
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
