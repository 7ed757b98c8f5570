"""The Negation page's test on many sentences."""

from functools import lru_cache

import streamlit as st

from tfvis.charts.curves import gap_chart
from tfvis.model import Model
from tfvis.negation.sweep_report import sweep_report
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
    gaps, kinds = st.columns(2, gap="large")
    with gaps:
        st.markdown("##### “X is (not) *gap* ADJECTIVE”")
        st.text(report.summary)
        chart = gap_chart(report.by_gap, "accuracy", "right answers")
        figure.show(chart, "sweep", f"{model.name}: the negation sweep", report.by_gap)
    with kinds:
        st.markdown("##### Other ways to negate")
        st.caption("Click a row to open its example: a failure, if there is one.")
        shown = {"accuracy": tables.percent("right"), "text": "example"}
        tables.of_texts(report.constructions, "constructions", rows=9, column_config=shown)
    st.markdown(f"##### All {len(report.failures):,} failures")
    st.caption("Click one to open it on the Sentence page.")
    tables.of_texts(report.failures, "failures")
