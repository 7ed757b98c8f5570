"""The least that a live Streamlit page with a chart can do. Its input waits as long as ours."""

import altair as alt
import pandas as pd
import streamlit as st
import torch

words = st.text_input("Type a sentence", "a bare page", live="120ms").split()
table = pd.DataFrame({"word": words, "letters": torch.tensor([len(w) for w in words]).tolist()})
chart = alt.Chart(table).mark_bar().encode(alt.X("word:N", sort=None), y="letters:Q")
st.altair_chart(chart.properties(usermeta={"embedOptions": {"renderer": "svg"}}))
