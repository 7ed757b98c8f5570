"""What holds of the paper's claims, from the shipped results."""

import streamlit as st

from tfvis.charts.gains import gains_chart
from tfvis.charts.verdicts import verdict_list
from tfvis.experiments.findings import comparison, report
from tfvis.experiments.findings.claims import claims
from tfvis.experiments.runs.results import read_results
from ui import figure, link

results = read_results()
st.markdown(
    "#### Do moving taps help?\nWe ran the experiments of Xiao et al. (2018) again, comparing each "
    "transformable (TF) model with a plain twin whose taps cannot move. Unlike the app's main "
    f"models, none was taught negation. {comparison.summary(results)}",
    anchors=False,
)
st.html(verdict_list(claims(results)))
st.space("xsmall")

gains = comparison.gains(results)
for column, model in zip(st.columns(2, gap="large"), gains["model"].unique(), strict=False):
    with column:
        caption = f"{model} minus its plain twin, in test accuracy"
        figure.show(gains_chart(gains, model), model, caption, gains[gains["model"] == model])

for name, (title, (key, table)) in zip(
    ("table2", "table3", "offsets"), report.sections(results).items(), strict=True
):
    opened = link.switch(name)
    with st.expander(title, opened.value, **opened.widget()):
        if opened.value:
            st.caption(key)
            st.dataframe(table, height="content")
            figure.table_download("Download", name, table.reset_index())
for title, text in report.method().items():
    st.expander(title).markdown(text)
figure.table_download("Download every run", "results", results)
