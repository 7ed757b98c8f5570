"""The paper's claims, each with our figure and a verdict."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from tfvis import paper
from tfvis.charts import shapes_chart
from tfvis.library import Library
from tfvis.negation import PRESETS
from ui import figure, link
from ui.downloads import Downloads

_BADGES = {
    "Partly reproduced": ":blue-badge[◐ Partly reproduced]",
    "Not reproduced here": ":red-badge[✗ Not reproduced here]",
    "Can't tell": ":gray-badge[? Can't tell]",
    "Our finding": ":violet-badge[★ Our finding]",
}
_PROSE = 900  # pixels: longer lines are hard to read


def draw_part(name: str, draw_figure: Callable[[], None], *tables: str) -> None:
    """The claim, our figure, the verdict, and the details folded away."""
    title, claim, outcome, verdict, details = paper.PARTS[name]
    st.divider()
    st.subheader(title, anchor=name)
    speaker = "Our question" if outcome == "Our finding" else "The paper's claim"
    st.markdown(f"**{speaker}.** {claim}", width=_PROSE)
    draw_figure()
    st.markdown(f"{_BADGES[outcome]} **{verdict}**")
    with st.expander("Method and figures", link.switch(name).value):
        st.markdown(details, width=_PROSE)
        for heading, key, cells in map(found["summaries"].get, tables):
            st.markdown(f"**{heading}**")
            st.caption(key, width=_PROSE)
            st.table(cells, hide_index=True, border="horizontal", alt=heading)


def label(title: str, key: str) -> None:
    st.markdown(f"**{title}**  \n:small[{key}]")


def show(title: str, name: str, shown: paper.Figure) -> None:
    figure.draw(shown.chart, name, alt=" ".join(shown.caption))
    menu.chart(title, name, *shown)


def opener(title: str, key: str, page: str, **settings: object) -> None:
    open_it = partial(link.show_page, page, settings)
    icon = ":material/open_in_new:"
    st.button(title, f"open_{key}", on_click=open_it, icon=icon, type="tertiary")


def draw_panels(name: str, panels: Sequence[paper.Panel]) -> None:
    figure.draw(paper.figure_5_spec(panels), name)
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


def draw_figure_5() -> None:
    active, links = st.columns(2, gap="large")
    with active:
        label("The most active filter", "As the paper draws it: the one that fires most strongly.")
        draw_panels("active", found["figure5"][0])
    with links:
        joint = "A joint effect is what two words do together, beyond what each does alone."
        label("The filter that best links the paper's two words", joint)
        draw_panels("link", found["figure5"][1])
    menu.chart("Figure 5", "figure5", *paper.figure_5(found["figure5"]))


def draw_but_filter() -> None:
    seen, unseen = st.columns(2, gap="large")
    with seen:
        label("On the paper's sentences", "It reads “but” and the adjective, across two gaps.")
        draw_panels("but_filter", found["but_panels"])
    with unseen:
        label("On new sentences", "In the solid part of a bar, the second word is one of praise.")
        show("The “but” filter", "but", paper.but_figure(found["but"]))
        place = {"model": paper.DCNN, "filter": paper.BUT_FILTER}
        opener("Open in Filter shapes", "but", link.SHAPES_PAGE, **place)


def draw_figure_6() -> None:
    models = dict(zip(("TF-DCNN", "TF-MCCNN"), found["models"], strict=True))
    six = paper.figure_6(found["models"])
    for column, letter, name in zip(st.columns(2, gap="large"), "ab", models, strict=True):
        model = models[name].name
        with column:
            st.markdown(f"**({letter}) {name}**")
            own = six.numbers[six.numbers["model"] == model]
            figure.draw(shapes_chart(own, 2, axis_of=six.numbers), model, alt=f"{name}'s shapes")
            opener("Open in Filter shapes", model, link.SHAPES_PAGE, model=model, order="moved")
    menu.chart("Figure 6", "figure6", *six)
    label(
        "Do low layers spread more?", "A filter's span runs from its first static tap to its last."
    )
    shapes = {name: model.shapes() for name, model in models.items()}
    show("Every filter's change of span", "spread", paper.spread_figure(shapes))


def draw_table_2() -> None:
    gains = found["gains"][found["gains"]["claim"].isin(paper.TABLE_2_GAINS)]
    for column, claim in zip(st.columns(2, gap="large"), paper.TABLE_2_GAINS, strict=True):
        network, _, twin = claim.split()
        own, title = gains[gains["claim"] == claim], f"{network} minus {twin}, in points"
        with column:
            chart = paper.gains_figure(own, "dataset", title, among=gains)
            show(f"Table 2: {network}", f"table2-{network.lower()}", chart)


def draw_table_3() -> None:
    means = found["gains"].query("dataset == 'Average'")
    claims = means["claim"]  # the other endings are ours, and stay in the details
    gains = means[~claims.isin(paper.TABLE_2_GAINS) & ~claims.str.endswith("ending")]
    with st.container(width=_PROSE):
        show("Table 3", "table3", paper.gains_figure(gains, "claim", "gain, in points", gains))
    menu.table("All runs of Tables 2 and 3", "results", found["tables"])


def draw_scope() -> None:
    with st.container(width=_PROSE):
        show("The scope task", "scope", paper.scope_figure(found["scope"]))
    preset = next(each.name for each in PRESETS if "two clauses" in each.name)
    opener("Try it in Negation", "scope", link.NEGATION_PAGE, preset=preset)


found = stored()
with st.container(horizontal=True, vertical_alignment="center"):
    st.header("The paper, run again", anchor=False, width="stretch")
    menu = Downloads()
about, contents = st.columns(2, gap="large")
about.markdown(
    "*Transformable Convolutional Neural Network for Text Classification*, by Xiao, Zhang, Chen, "
    "Wang and Jin (IJCAI 2018).\n\nA convolution's *filter* reads a few neighbouring words, each "
    "through one *tap*. The paper lets the taps move: a *static* tap by one learned shift, and a "
    "*dynamic* tap afresh for each text. We built its two networks, TF-DCNN with two layers and "
    "TF-MCCNN with one, and tested each of its claims."
)
parts = paper.PARTS.items()
contents.markdown("\n".join(f"- [{p.title}](#{name}) {_BADGES[p.outcome]}" for name, p in parts))
draw_part("figure5", draw_figure_5)
draw_part("but", draw_but_filter, "The “but” filter")
draw_part("figure6", draw_figure_6)
draw_part("table2", draw_table_2, "Table 2", "What the offsets do", "Tuning")
draw_part("table3", draw_table_3, "Verdicts", "Table 3")
draw_part("scope", draw_scope, "Scope")
