"""The entry script: navigation, the link, and the last word on errors."""

import streamlit as st

from tfvis.errors import TfvisError
from tfvis.text.markdown import literal
from ui import link

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4rem min(3rem, 4vw) 3rem; max-width: 1500px }
[data-testid="stVerticalBlock"] { row-gap: 0.6rem }
.st-key-headline [data-testid="stText"] * { font-size: 1.15rem; font-weight: 600 }
</style>"""

st.set_page_config("tfvis", ":material/linear_scale:", layout="wide")
st.html(_STYLE)
page = st.navigation(
    [
        st.Page(link.SENTENCE_PAGE, title="Sentence", default=True),
        st.Page("views/negation.py", title="Negation"),
        st.Page("views/shapes.py", title="Filter shapes"),
        st.Page("views/tour.py", title="How it works"),
        st.Page("views/data.py", title="Your data"),
    ],
    position="top",
)
link.begin()
notices = st.empty()
try:
    page.run()
except TfvisError as error:
    st.warning(literal(error), icon=":material/info:")
if problems := link.finish():
    notices.warning(literal(" ".join(problems)), icon=":material/link_off:")
