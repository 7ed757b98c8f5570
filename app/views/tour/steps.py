"""The steps of How it works. Each runs the real model on the user's sentence."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import streamlit as st

from tfvis.charts import account_html
from tfvis.charts.figure5.marks import sampling_numbers, sampling_spec
from tfvis.charts.markup import probability_row
from tfvis.errors import TfvisError
from tfvis.explain.trace import Trace
from tfvis.explain.views import lesson
from tfvis.explain.views.filter_view import FilterView, filter_view
from tfvis.model import Model
from tfvis.text import markdown
from tfvis.text.markdown import literal
from ui import figure, header, link

_DRAGS = [step / 10 for step in range(-80, 81)]
_WIDEST_SPACING = 8
_ANOTHER_FILTER = ("model", "text", "step")


def _plain(model: Model, text: str) -> None:
    trace = model.trace(text, offsets="none")
    index = lesson.opening_filter(trace)
    width = lesson.filter_width(trace, index)
    st.markdown(
        f"A **filter** is a row of {width} **taps**. Each tap scores the word under it, by a dot "
        "product with the word's vector. The scores and a bias are added up, and a negative sum "
        "becomes 0: that is the **activation**. Slide the filter, and it traces the red line."
    )
    edges = link.choice("edges", ("wide", "narrow"), "wide")
    positions = lesson.window_positions(trace, index, edges.value == "wide")
    with header.row():
        st.segmented_control("Convolution", ("wide", "narrow"), required=True, **edges.widget())
        if not positions:
            raise TfvisError(f"A narrow filter of {width} taps needs {width} tokens or more.")
        position = _slide(trace, index, positions)
    view = lesson.as_plain(filter_view(trace, index=index, position=position), positions)
    _draw(view, f"This is filter {index}, centred on {view.centred_on}.", {})
    st.caption(
        "A wide filter may hang over the ends of the text, where it reads zeros; a narrow one may "
        f"not. Here that gives {len(positions):,} position(s). The model itself is wide, and its "
        "offsets are off until step 4."
    )


def _max_over_time(model: Model, text: str) -> None:
    trace = model.trace(text, offsets="none")
    view = lesson.as_plain(filter_view(trace, index=lesson.opening_filter(trace)))
    count = len(lesson.window_positions(trace, view.filter, wide=True))
    st.markdown(
        "Texts differ in length, but a classifier needs a fixed number of inputs. **Max-over-time "
        "pooling** keeps only the highest point of each filter's line. It says how well the "
        "filter's pattern was found, and forgets where."
    )
    _draw(
        view,
        f"Of {count:,} activations, the largest is {view.activation:.2f}: the big red dot.",
        {"With no offsets": trace},
    )
    if pool := next(iter(trace.record.pools.values()), None):
        st.caption(
            f"This model does it in stages: it keeps the highest of every {len(pool.kind)} "
            "positions, runs a second layer of filters over those, and then pools again."
        )


def _dilation(model: Model, text: str) -> None:
    st.markdown(
        "Words that belong together, such as *not* and *good*, may be too far apart for one "
        "window. A **dilated** filter spreads its taps to reach further. But the spacing is fixed, "
        "so it suits one gap and misses the others."
    )
    regular = model.trace(text, offsets="none")
    index = lesson.followed_filter(regular)
    dilation = link.choice("dilation", range(1, _WIDEST_SPACING + 1), 2)
    trace = lesson.dilated(regular, index, dilation.value)
    with header.row():
        st.slider("Distance between taps", 1, _WIDEST_SPACING, **dilation.widget())
        position = _slide(trace, index, lesson.window_positions(trace, index, wide=True))
    view = lesson.as_plain(filter_view(trace, index=index, position=position))
    view = replace(view, switches=f"{view.switches}, dilated by {dilation.value}")
    after, before = (lesson.peak_of(each, index)[1] for each in (trace, regular))
    summary = f"Filter {index} peaks at {after:.2f}; undilated, at {before:.2f}."
    if index != lesson.opening_filter(regular):
        summary = (
            f"From here on we follow filter {index}, which is silent as a plain filter. "
            f"At this spacing it peaks at {after:.2f}."
        )
    _draw(view, summary, {"With no offsets": regular, "With this filter dilated": trace})
    st.caption(
        "This filter was not trained to be dilated, so a higher peak need not mean a better match: "
        "look at the words under its taps."
    )


def _static(model: Model, text: str) -> None:
    st.markdown(
        "A transformable filter learns where to put its taps. Each middle tap has a **static "
        "offset**: one shift, the same for every text. A tap that lands between two words reads a "
        "blend of both, which lets training move it little by little."
    )
    _drag(model.trace(text, offsets="static"), "static", "With static offsets only")


def _dynamic(model: Model, text: str) -> None:
    st.markdown(
        "The outer taps have **dynamic offsets**, which a small network predicts from the words "
        "nearby. So a tap can fetch its word across any gap within its reach. Add words to your "
        "sentence and watch the blue columns, or drag a tap away and see what is lost."
    )
    _drag(model.trace(text), "dynamic", "With all offsets")


def _answer(model: Model, text: str) -> None:
    trace = model.trace(text)
    account = trace.account()
    st.markdown(
        "Each activation that pooling keeps is multiplied by a learned **weight**, which gives its "
        f"**effect**: plus for {literal(account.label)}, minus for {literal(account.rival)}. The "
        "effects and a baseline add up to the answer, in log-odds."
    )
    firings = lesson.firing_table(trace)
    rows = [
        [literal(source), literal(words[:60]), *map(_figure, numbers)]
        for source, words, *numbers in firings.to_numpy().tolist()
    ]
    rows.append(["**together**", "", "", "", f"**{_figure(account.margin)}**"])
    filters, reasons = st.columns(2, gap="large")
    filters.markdown(markdown.table(["Filter", "read", "activation", "× weight", "= effect"], rows))
    reasons.markdown(
        "Filters that read the same words make one **reason**, as on the Sentence page:"
    )
    reasons.html(account_html(account))


def _figure(number: float) -> str:
    return "" if math.isnan(number) else f"{number:z.2f}"


def _slide(trace: Trace, index: int, positions: list[int]) -> int:
    peak, _ = lesson.peak_of(trace, index)
    start = peak if peak in positions else positions[0]
    slide = link.choice("slide", positions, start, (*_ANOTHER_FILTER, "edges", "dilation"))
    if len(positions) > 1:
        st.slider("Slide the filter", positions[0], positions[-1], **slide.widget())
    return slide.value


def _drag(trace: Trace, kind: str, title: str) -> None:
    own = filter_view(trace, index=lesson.followed_filter(trace))
    if kind not in set(own.taps["kind"]):
        st.info("This is a plain filter, so it learned no offsets. You can still drag a tap.")
    names = [f"{tap} ({each})" for tap, each in enumerate(own.taps["kind"])]
    tap = link.choice("tap", range(len(names)), lesson.tap_to_drag(own, kind), _ANOTHER_FILTER)
    drag = link.choice("drag", _DRAGS, 0.0, (*_ANOTHER_FILTER, "tap"))
    with header.row():
        picker = tap.widget(relabelled=True)
        st.selectbox("Tap", range(len(names)), format_func=names.__getitem__, width=160, **picker)
        label = "Drag it, in words from where the model put it"
        st.slider(label, _DRAGS[0], _DRAGS[-1], step=0.1, format="%+.1f", **drag.widget())
    dragged = lesson.dragged(trace, own.filter, tap.value, drag.value)
    view = filter_view(dragged, index=own.filter, position=own.position)
    moved = view.taps.iloc[tap.value]
    summary = f"Tap {tap.value} reads {moved['reads']}, and scores {moved['score']:+z.1f}."
    runs = {title: trace}
    if drag.value:
        view = replace(view, switches=f"{view.switches}, tap {tap.value} dragged {drag.value:+}")
        summary += f" The activation goes from {own.activation:.2f} to {view.activation:.2f}."
        runs["With the tap dragged, at every position"] = dragged
    _draw(view, summary, runs)


def _draw(view: FilterView, summary: str, runs: Mapping[str, Trace]) -> None:
    header.headline(summary)
    st.text(lesson.spell_sum(view))
    spec = sampling_spec([view])
    figure.draw(spec, "tour")
    with st.container(horizontal=True, vertical_alignment="center"):
        if runs:
            labels = next(iter(runs.values())).labels
            st.html(probability_row(labels, {name: r.chances for name, r in runs.items()}))
        figure.downloads(spec, "tour", view.caption, lambda: sampling_numbers([view]))


STEPS: dict[str, Callable[[Model, str], None]] = {
    "A plain filter": _plain,
    "Max over time": _max_over_time,
    "Dilation": _dilation,
    "Static offsets": _static,
    "Dynamic offsets": _dynamic,
    "The answer": _answer,
}
