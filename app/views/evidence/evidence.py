"""When moving taps help, and what holds of the paper's claims, from the shipped results."""

import pandas as pd
import streamlit as st

from tfvis.research.experiments.charts.gains import gains_chart
from tfvis.research.experiments.charts.gap_accuracy import scope_chart
from tfvis.research.experiments.charts.verdicts import verdict_list
from tfvis.research.experiments.findings import advice, comparison, report
from tfvis.research.experiments.findings.claims import claims
from tfvis.research.experiments.runs.results import SCOPE, TABLES, TRIALS
from tfvis.research.experiments.scope.contenders import LONGEST_SEEN
from tfvis.text.markdown import table
from ui import browser, figure, link


def folded_table(name: str, title: str, section: report.Section) -> None:
    """As Markdown, whose cells wrap where a data grid's would be cut off."""
    key, rows = section
    opened = link.switch(name)
    with st.expander(title, opened.value, **opened.widget()):
        if opened.value:
            browser.bring_into_view(name)
            st.caption(key)
            st.markdown(table([rows.index.name, *rows], rows.itertuples()))
            figure.table_download("Download", name, rows.reset_index())


def scope_panel(name: str, title: str, shown: pd.DataFrame) -> None:
    st.markdown(f"**{title}**")
    chart = scope_chart(shown, LONGEST_SEEN, lowest=curves["accuracy"].min())
    figure.show(chart, name, f"The scope task. {title}.", shown)


results, scope = TABLES.read(), SCOPE.read()
st.markdown("#### When should I use moving taps?", anchors=False)
st.markdown("\n".join(f"- {line}" for line in advice.answer(results, scope)))

st.caption(
    "In the scope task, the same words have opposite answers: “the finale is **not** … bland, and "
    "her debut is … witty” is positive, and moving “not” to the other clause makes it negative. "
    "Every network trains on the same generated text, and is tested on other words. Chance is 50%."
)
curves = advice.scope_curves(scope)
plain = curves["network"] == curves["network"].iloc[0]
left, right = st.columns(2, gap="large")
with left:
    scope_panel("scope-moving", "Transformable (TF) networks", curves[curves["moving"] | plain])
with right:
    scope_panel("scope-fixed", "Networks with no moving taps", curves[~curves["moving"]])
folded_table("scope", "The scope task's figures", report.scope_section(scope))

st.markdown(
    "#### Do the paper's claims reproduce?\nWe ran the experiments of Xiao et al. (2018) again, "
    "comparing each TF model with a plain twin whose taps cannot move. Unlike the app's main "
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

st.markdown(f"#### {report.ENDINGS_TITLE}\n{report.ENDINGS_KEY}", anchors=False)
st.html(verdict_list(comparison.by_ending(results)))
st.space("xsmall")

sections = report.sections(results) | {"Tuning": report.tuning_section(TRIALS.read())}
for name, title in zip(("table2", "table3", "offsets", "tuning"), sections, strict=True):
    folded_table(name, title, sections[title])
for title, text in report.method().items():
    st.expander(title).markdown(text)
figure.table_download("Download every run", "results", results)
