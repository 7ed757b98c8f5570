"""The entry script: navigation, the link, and the last word on errors."""

import streamlit as st

from tfvis import TfvisError
from tfvis.text import literal
from tfvis.web import wording
from ui import header, link, turns

# Drawn here, since Streamlit fetches its named page icons from a CDN.
_ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<path d="M1 3h4v12H1zM11 3h4v12h-4z" fill="#2f86d6"/>
<path d="M0 14l5-1 3-11 3 11 5 1" fill="none" stroke="#e0452b" stroke-width="2"/></svg>"""
_LOGO = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 54 20">
<svg y="2" width="16" height="16">{_ICON}</svg>
<text x="20" y="15" font-family="sans-serif" font-size="14" font-weight="700" fill="#2f86d6">
{wording.NAME}</text></svg>"""

_PAGES = [
    st.Page(link.SENTENCE_PAGE, title="Sentence", default=True),
    st.Page("views/evidence/evidence.py", title="The paper"),
    st.Page(link.NEGATION_PAGE, title="Negation"),
    st.Page(link.SHAPES_PAGE, title="Filter shapes"),
    st.Page("views/tour/tour.py", title="How it works"),
    st.Page(link.DATA_PAGE, title="Your data"),
]

page = st.navigation(_PAGES, position="top")
st.set_page_config(f"{page.title} · tfvis", _ICON, layout="wide")
st.logo(_LOGO, size="large")
has_text = page.url_path in ("", "tour")
link.begin(page.title, has_text)
notices = st.empty()
with turns.turn():
    try:
        if page.url_path != "evidence":
            header.draw(has_text)
        page.run()
    except TfvisError as error:
        st.warning(literal(error), icon=":material/info:")
    link.wait_for_pause()
if problems := link.notices():
    notices.warning(literal(" ".join(problems)), icon=":material/link_off:")
