"""The paper's claims, each with our figure and a verdict."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from tfvis import paper
from tfvis.charts import shapes_chart
from tfvis.library import Library
from ui import figure, link
from ui.downloads import Downloads

_BADGES = {
    "Partly reproduced": ":blue-badge[◐ Partly reproduced]",
    "Not reproduced here": ":red-badge[✗ Not reproduced here]",
    "Can't tell": ":gray-badge[? Can't tell]",
    "Our finding": ":violet-badge[★ Our finding]",
}
_PROSE = 900  # pixels: longer lines are hard to read
_TABLE_STYLE = """<style>
.results { overflow-x: auto }
.results table { border-collapse: collapse; font-size: 0.875rem; min-width: 30em }
.results :is(th, td) { padding: 4px 8px; text-align: left; border-bottom: 1px solid #8885 }
</style>"""


@contextmanager
def part(name: str, *tables: paper.Summary) -> Iterator[None]:
    """The claim, then whatever the block draws, then the verdict and the folded details."""
    title, claim, outcome, verdict, details = paper.PARTS[name]
    st.divider()
    st.subheader(title, anchor=name)
    speaker = "Our question" if outcome == "Our finding" else "The paper's claim"
    st.markdown(f"**{speaker}.** {claim}", width=_PROSE)
    yield
    st.markdown(f"{_BADGES[outcome]} **{verdict}**")
    with st.expander("Method and figures", link.switch(name).value):
        st.markdown(details, width=_PROSE)
        for heading, key, cells in tables:
            st.markdown(f"**{heading}**")
            st.caption(key, width=_PROSE)
            # As HTML, whose cells wrap where a data grid's would be cut off.
            rows = cells.to_html(index=False, border=0).replace(" ±", "&nbsp;±")
            region = f'class="results" role="region" aria-label="{escape(heading)}" tabindex="0"'
            st.html(f"{_TABLE_STYLE}<div {region}>{rows}</div>")


def show(title: str, name: str, shown: paper.Figure) -> None:
    figure.draw(shown.chart, name, alt=" ".join(shown.caption))
    menu.chart(title, name, *shown)


def opener(label: str, key: str, page: str, **settings: object) -> None:
    open_it = partial(link.show_page, page, settings)
    icon = ":material/open_in_new:"
    st.button(label, f"open_{key}", on_click=open_it, icon=icon, type="tertiary")


def draw_panels(name: str, panels: Sequence[paper.Panel]) -> None:
    figure.draw(paper.figure_5_spec(panels), name, alt="; ".join(p.heading for p in panels))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Open in Sentence:", width="content")
        for heading, text, view, words in panels:
            place = {"filter": view.filter, "position": view.position, "words": words}
            settings: dict[str, Any] = {"model": view.model, "text": text, **place}
            opener(heading[:3], f"{name}_{heading[1]}", link.SENTENCE_PAGE, **settings)


@st.cache_resource(show_spinner=False)
def stored() -> dict[str, Any]:
    """What every reader sees alike, worked out once."""
    results = {name: paper.read_results(name) for name in ("tables", "tuning", "scope", "but")}
    tables = (each for name, rows in results.items() for each in paper.summaries(name, rows))
    models = [Library(()).open(name) for name in (paper.DCNN, paper.MCCNN)]
    return results | {
        "summaries": {each.title: each for each in tables},
        "gains": paper.claimed_gains(results["tables"]),
        "models": models,
        "figure5": paper.figure_5_panels(models[0]),
        "but_panels": paper.but_panels(models[0]),
    }


found = stored()
tables, gains, models = found["summaries"], found["gains"], found["models"]
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown("#### The paper, run again", width="stretch", anchors=False)
    menu = Downloads()
st.markdown(
    "*Transformable Convolutional Neural Network for Text Classification*, by Xiao, Zhang, Chen, "
    "Wang and Jin (IJCAI 2018). A convolution's *filter* reads a few neighbouring words, each "
    "through one *tap*. The paper lets the taps move: a *static* tap by one learned shift, and a "
    "*dynamic* tap afresh for each text. We built its two networks, TF-DCNN and TF-MCCNN, and "
    "tested each of its claims.",
    width=_PROSE,
)
lines = (f"- [{p.title}](#{name}) {_BADGES[p.outcome]}" for name, p in paper.PARTS.items())
st.markdown("\n".join(lines))

with part("figure5"):
    titles = {
        "active": "The most active filter, as in the paper",
        "link": "The best link of its two words",
    }
    for column, name, panels in zip(
        st.columns(2, gap="large"), titles, found["figure5"], strict=True
    ):
        with column:
            st.markdown(f"**{titles[name]}**")
            draw_panels(name, panels)
    menu.chart("Figure 5", "figure5", *paper.figure_5(found["figure5"]))

with part("but", tables["The “but” filter"]):
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**On the paper's sentences**")
        draw_panels("but_filter", found["but_panels"])
    with right:
        st.markdown("**On test sentences: reading a word, a gap and a later word**")
        show("The “but” filter", "but", paper.but_figure(found["but"]))
        label = f"Open filter {paper.BUT_FILTER} in Filter shapes"
        opener(label, "but", link.SHAPES_PAGE, model=paper.DCNN, filter=paper.BUT_FILTER)

with part("figure6"):
    six = paper.figure_6(models)
    for column, model, title in zip(
        st.columns(2, gap="large"), models, ("(a) TF-DCNN", "(b) TF-MCCNN"), strict=True
    ):
        with column:
            st.markdown(f"**{title}**")
            own = six.numbers[six.numbers["model"] == model.name]
            figure.draw(
                shapes_chart(own, 2, axis_of=six.numbers), model.name, alt=f"Figure 6 {title}"
            )
            opener(
                "Open in Filter shapes",
                model.name,
                link.SHAPES_PAGE,
                model=model.name,
                shapes="figure6",
            )
    menu.chart("Figure 6", "figure6", *six)
    st.markdown("**Do low layers spread more? Every filter of both networks**")
    shapes = {"TF-DCNN": models[0].shapes(), "TF-MCCNN": models[1].shapes()}
    show("Every filter's change of span", "spread", paper.spread_figure(shapes))

with part("table2", tables["Table 2"], tables["What the offsets do"], tables["Tuning"]):
    for column, claim in zip(st.columns(2, gap="large"), paper.TABLE_2_GAINS, strict=True):
        with column:
            network, _, twin = claim.split()
            title = f"{network} minus {twin}, in points"
            own = gains[gains["claim"] == claim]
            show(f"Table 2: {network}", network.lower(), paper.gains_figure(own, "dataset", title))

with part("table3", tables["Verdicts"], tables["Table 3"]), st.container(width=_PROSE):
    own = gains[(gains["dataset"] == "Average") & ~gains["claim"].isin(paper.TABLE_2_GAINS)]
    show("Table 3", "table3", paper.gains_figure(own, "claim", "gain, in points"))
    menu.table("Every run of Tables 2 and 3", "results", found["tables"])

with part("scope", tables["Scope"]), st.container(width=_PROSE):
    show("The scope task", "scope", paper.scope_figure(found["scope"]))
    opener("Try it in Negation", "scope", link.NEGATION_PAGE)
