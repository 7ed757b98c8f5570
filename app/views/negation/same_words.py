"""Same words, opposite answers: one "not" moves between two clauses."""

from functools import lru_cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis.charts import reasons_notes, reasons_spec
from tfvis.charts.curves import gap_chart
from tfvis.charts.figure5.marks import sampling_numbers, sampling_spec
from tfvis.explain.views.sheets import account_table
from tfvis.model import Model
from tfvis.negation.scope_report import scope_report, typical_pair, view_of_not
from tfvis.negation.sweep import GAPS
from tfvis.text.markdown import literal
from ui import figure, link

_CLAUSES = {1: "“not” in the first clause", 2: "in the second"}
_REASONS_HEIGHT = 119  # pixels, however many there are, so that the two sides line up
_TYPICAL = "A typical case: of the sentences behind the curve, these have the most common outcome."
_report = lru_cache(maxsize=16)(scope_report)
_pair = lru_cache(maxsize=16)(typical_pair)


def draw_same_words(
    model: Model, twin: Model | None, deeper: Model, controls: DeltaGenerator
) -> None:
    with st.spinner("Running the sentences"):
        report = _report(model, twin, deeper)
    if report is None:
        st.info("This view needs a model that tells good from bad, and this one does not.")
        return
    clause, apart = link.choice("clause", _CLAUSES, 1), link.choice("apart", GAPS, GAPS[-1])
    controls.select_slider("The gap, in tokens", GAPS, **apart.widget())
    models = [model] if twin is None else [model, twin]
    text, is_positive = _pair(apart.value, *models)[clause.value - 1]
    truth = model.labels[report.positive if is_positive else 1 - report.positive]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Where “not” stands",
            _CLAUSES,
            format_func=_CLAUSES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **clause.widget(),
        )
        marked = literal(text).replace(" not", " **:red[not]**", 1)
        st.markdown(marked, help=_TYPICAL, width="stretch")

    left, right = st.columns(2, gap="large")
    with left:
        title = "Moving taps" if model.network.config.has_offsets else "Fixed taps"
        _draw_side(model, title, text, apart.value, truth)
    with right:
        if twin is None:
            st.info("No plain twin of this model is listed, to stand beside it.")
        else:
            _draw_side(twin, "Plain twin", text, apart.value, truth)

    curve, findings = st.columns(2, gap="large")
    with curve, st.container(horizontal=True, vertical_alignment="bottom", gap=None):
        chart = gap_chart(report.by_gap, "accuracy", "right", height=90, legend_at="right")
        figure.draw(chart, "scope", alt="Accuracy against the gap")
        figure.downloads(chart, "scope", [model.name, *report.findings], report.by_gap, "Curve")
    with findings:
        for finding in report.findings:
            st.text(finding)


def _draw_side(model: Model, title: str, text: str, gap: int, truth: str) -> None:
    trace = model.trace(text)
    account, view = trace.account(), view_of_not(trace, gap)
    verdict = ":green[✓ right]" if account.label == truth else ":red[✗ wrong]"
    side = title.lower().replace(" ", "-")
    reasons = reasons_spec(account) | {"height": _REASONS_HEIGHT}
    sampling = sampling_spec([view], compact=True, keyed=False)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(f"{title}: **{literal(trace.answer)}** {verdict}", width="stretch")
        caption = reasons_notes(account)
        figure.downloads(reasons, f"{side}-reasons", caption, account_table(account), "Reasons")
        figure.downloads(
            sampling, f"{side}-figure5", view.caption, sampling_numbers([view]), "Taps"
        )
    figure.draw(reasons, f"{side}_reasons")
    figure.draw(sampling, f"{side}_figure5")
