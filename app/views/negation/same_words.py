"""Same words, opposite answers: one "not" moves between two clauses."""

from functools import lru_cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis import Model, Trace, charts
from tfvis.explain.views import caption_of, filter_line, reasons_sheet
from tfvis.negation import GAPS, scope_report, typical_pair, view_of_not
from tfvis.text import literal
from ui import figure, header, link

_CLAUSES = {1: "“not” in the first clause", 2: "in the second"}
_REASONS_HEIGHT = 112  # pixels, however many there are, so that the page keeps still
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
    apart = link.choice("apart", GAPS, GAPS[-1])
    controls.select_slider("The gap, in tokens", GAPS, **apart.widget())
    models = {"Moving taps" if model.has_offsets else "Fixed taps": model}
    if twin is not None:
        models["Plain twin"] = twin
    texts, are_positive = zip(*_pair(apart.value, *models.values()), strict=True)
    truths = [report.ends[is_positive] for is_positive in are_positive]
    traces = {title: [each.trace(text) for text in texts] for title, each in models.items()}

    # It opens where the models differ, and each says beside its answer how it does on the other.
    differs = [len({pair[index].side for pair in traces.values()}) > 1 for index in (0, 1)]
    clause = link.choice("clause", _CLAUSES, 2 if differs == [False, True] else 1)
    shown, other = clause.value - 1, 2 - clause.value
    header.headline(report.findings[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Where “not” stands",
            _CLAUSES,
            format_func=_CLAUSES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **clause.widget(),
        )
        marked = literal(texts[shown]).replace(" not", " **not**", 1)
        st.markdown(marked, width="content")
        chosen = "A pair on which the models differ." if any(differs) else "A typical pair."
        st.caption(f"{chosen} The curve counts all.", width="stretch")
    for title, pair in traces.items():
        verdicts = [_verdict(trace, truth) for trace, truth in zip(pair, truths, strict=True)]
        _draw_model(title, pair[shown], apart.value, verdicts[shown], verdicts[other])
    if twin is None:
        st.caption("No plain twin of this model is listed, to stand beside it.")

    curve, findings = st.columns(2, gap="large")
    with curve, st.container(horizontal=True, vertical_alignment="bottom", gap=None):
        chart = charts.gap_chart(report.by_gap, "accuracy", "right", height=90, legend_at="right")
        figure.draw(chart, "scope", alt="Accuracy against the gap")
        figure.downloads(chart, "scope", [model.name, *report.findings], report.by_gap, "Curve")
    with findings:
        for finding in report.findings[1:]:
            st.text(finding)


def _verdict(trace: Trace, truth: str) -> str:
    """As in the curve, a neutral answer is judged by the end that it leans to."""
    is_neutral = trace.labels[trace.predicted] != trace.side
    leaning = f", leaning {trace.side}" if is_neutral else ""
    return f"{trace.answer}{leaning} {'✓ right' if trace.side == truth else '✗ wrong'}"


def _draw_model(title: str, trace: Trace, gap: int, verdict: str, otherwise: str) -> None:
    account, view = trace.account(), view_of_not(trace, gap)
    name = title.lower().replace(" ", "-")
    reasons, sampling = charts.reasons_spec(account), charts.sampling_spec([view], compact=True)
    otherwise = f"With “not” in the other clause: {otherwise}"
    caption = [*caption_of(trace), f"{title}: {verdict}. {otherwise}."]
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(f"{title}: **{literal(verdict)}**", width="content")
        st.caption(literal(otherwise), width="stretch")
        line = filter_line(trace, view)
        numbers = charts.sampling_numbers([view])
        figure.downloads(sampling, f"{name}-figure5", [line, *caption], numbers, "Taps")
        notes, sheet = charts.reasons_notes(account), reasons_sheet(trace, account.rows)
        figure.downloads(reasons, f"{name}-reasons", [*caption, *notes], sheet, "Reasons")
    taps, bars = st.columns([5, 3])
    with taps:
        figure.draw(sampling, f"{name}_figure5")
    with bars:
        figure.draw(reasons | {"height": _REASONS_HEIGHT}, f"{name}_reasons")
