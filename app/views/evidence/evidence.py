"""When moving taps help, and what holds of the paper's claims, from the shipped results."""

import pandas as pd
import streamlit as st

from tfvis.research.experiments import charts, findings
from ui import browser, figure, link


def show_table(name: str, title: str, section: findings.Section) -> None:
    """As HTML, whose cells wrap where a data grid's would be cut off."""
    key, rows = section
    st.caption(key)
    st.html(charts.scrolling_table(title, rows))
    figure.table_download("Download", name, rows.reset_index())


def folded_table(name: str, title: str, section: findings.Section) -> None:
    opened = link.switch(name)
    with st.expander(title, opened.value, **opened.widget()):
        if opened.value:
            browser.bring_into_view(name)
            show_table(name, title, section)


def scope_panel(name: str, title: str, shown: pd.DataFrame) -> None:
    st.markdown(f"**{title}**")
    chart = charts.scope_chart(shown, lowest=curves["accuracy"].min())
    figure.show(chart, name, f"The scope task. {title}.", shown)


results, scope = findings.TABLES.read(), findings.SCOPE.read()
st.markdown("#### When should I use moving taps?", anchors=False)
st.markdown("\n".join(f"- {line}" for line in findings.answer(results, scope)))

st.caption(
    "The charts show that test, which we call the scope task. The same words have opposite "
    "answers: “the finale is **not** … bland, and her debut is … witty” is positive, and moving "
    "“not” to the other clause makes it negative. Every network trains on the same generated text, "
    "and is tested on other words. A *guided* pointer is also shown where to look in training."
)
curves = findings.scope_curves(scope)
left, right = st.columns(2, gap="large")
with left:
    moving = curves[curves["moving"] | (curves["model"] == "mccnn")]
    scope_panel("scope-moving", "Transformable (TF) networks, whose taps move", moving)
with right:
    scope_panel("scope-fixed", "Networks with no moving taps", curves[~curves["moving"]])
folded_table("scope", "The scope task's figures", findings.scope_section(scope))

if recorded := findings.recorded_captures():
    title = "Do moving taps catch word pairs in real text?"
    st.markdown(f"#### {title}\n{findings.captures_finding(recorded)}", anchors=False)
    show_table("captures", title, findings.captures_section(recorded))

st.markdown(
    "#### Do the paper's claims reproduce?\nWe ran the experiments of Xiao et al. (2018) again, "
    "comparing each TF model with its plain twin. Unlike the app's main models, none was taught "
    f"negation. {findings.summary(results)}",
    anchors=False,
)
st.html(charts.verdict_list(findings.judge_claims(results)))
st.space("xsmall")

gains = findings.gains(results)
for column, model in zip(st.columns(2, gap="large"), gains["model"].unique(), strict=False):
    with column:
        caption, own = f"{model} minus its plain twin, in test accuracy", gains["model"] == model
        figure.show(charts.gains_chart(gains, model), model, caption, gains[own])

st.markdown(f"#### {findings.ENDINGS_TITLE}\n{findings.ENDINGS_KEY}", anchors=False)
st.html(charts.verdict_list(findings.by_ending(results)))
st.space("xsmall")

sections = findings.sections(results) | {"Tuning": findings.tuning_section(findings.TRIALS.read())}
for name, title in zip(("table2", "table3", "offsets", "tuning"), sections, strict=True):
    folded_table(name, title, sections[title])
for title, text in findings.method().items():
    st.expander(title).markdown(text)
figure.table_download("Download every run", "results", results)
