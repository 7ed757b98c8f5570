"""The little that runs in the browser itself: styles, history and scrolling."""

import json
from functools import cache
from pathlib import Path

import streamlit as st


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")


def install() -> None:
    page = f"<style>{asset('page.css')}</style><script>{asset('page.js')}</script>"
    st.html(page, unsafe_allow_javascript=True)


def bring_into_view(result: object = None) -> None:
    """Scrolls to this point of the page when it first appears, and whenever `result` changes."""
    # The browser runs a script again only if its text has changed.
    run(f"tfvis.reveal(document.currentScript.parentElement) // {hash(repr(result))}")


def replace_address(query: str) -> None:
    """Streamlit hides its `embed` settings from the server, so the browser carries them over."""
    embedding = "(location.search.match(/[?&]embed[^&]*/gi) ?? []).map(s => '&' + s.slice(1))"
    run(f"history.replaceState({{}}, '', {json.dumps(f'?{query}')} + {embedding}.join(''))")


def run(script: str) -> None:
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
