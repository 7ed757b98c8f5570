"""The entry script: navigation, the link, and the last word on errors."""

import streamlit as st

from tfvis import TfvisError
from tfvis.text import literal
from ui import browser, link, turns

# Drawn here, since Streamlit fetches its named page icons from a CDN.
_ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<path d="M1 3h4v12H1zM11 3h4v12h-4z" fill="#2f86d6"/>
<path d="M0 14l5-1 3-11 3 11 5 1" fill="none" stroke="#e0452b" stroke-width="2"/></svg>"""

if "pages" not in st.session_state:
    st.session_state.pages = [
        st.Page(link.SENTENCE_PAGE, title="Sentence", default=True),
        st.Page("views/negation/negation.py", title="Negation"),
        st.Page("views/shapes/shapes.py", title="Filter shapes"),
        st.Page("views/tour/tour.py", title="How it works"),
        st.Page("views/data/data.py", title="Your data"),
        st.Page("views/evidence/evidence.py", title="Evidence"),
    ]
page = st.navigation(st.session_state.pages, position="top")
link.begin(page.title)
if not link.only_changed("text"):  # the browser remembers it, and keystrokes should be quick
    st.set_page_config(f"{page.title} · tfvis", _ICON, layout="wide")
browser.install()
notices = st.empty()
whole = True
try:
    with turns.turn():
        page.run()
except TfvisError as error:
    whole = False
    st.warning(literal(error), icon=":material/info:")
if problems := link.finish(whole):
    notices.warning(literal(" ".join(problems)), icon=":material/link_off:")
