"""The Negation page's test on many sentences."""

from functools import lru_cache

import streamlit as st

from tfvis import Model
from tfvis.charts import gap_chart
from tfvis.negation import sweep_report
from ui import browser, figure, link, tables

_report = lru_cache(maxsize=16)(sweep_report)


def draw_many_sentences(model: Model, twin: Model | None) -> None:
    opened = link.switch("sweep")
    if opened.value:
        browser.bring_into_view()
    with st.expander("Does it hold on many sentences?", opened.value, **opened.widget()):
        if opened.value:
            _sweep(model, twin)


def _sweep(model: Model, twin: Model | None) -> None:
    with st.spinner("Running the sentences"):
        report = _report(model, twin)
    if report is None:
        st.info("This test needs a model that tells good from bad, and this one does not.")
        return
    st.markdown("##### “X is (not) *gap* ADJECTIVE”")
    st.text(report.summary)
    chart = gap_chart(report.by_gap, "accuracy", "right answers", height=140, legend_at="right")
    figure.show(
        chart, "sweep", [f"{model.name}: the negation sweep.", report.summary], report.by_gap
    )
    st.markdown("##### Other ways to negate")
    st.caption("Click a row to open its example: a failure, if there is one.")
    shown = {"accuracy": tables.percent("right"), "text": "example"}
    tables.of_texts(report.constructions, "constructions", rows=9, column_config=shown)
    st.markdown(f"##### All {len(report.failures):,} failures")
    st.caption("Click one to open it on the Sentence page.")
    tables.of_texts(report.failures, "failures")
