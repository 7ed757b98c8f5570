"""The steps of How it works. Each runs the real model on the user's sentence."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import streamlit as st

from tfvis.charts.figure5.marks import sampling_numbers, sampling_spec
from tfvis.charts.markup import probability_row
from tfvis.checkpoint.contents import Checkpoint
from tfvis.errors import TfvisError
from tfvis.explain.reading import Reading
from tfvis.explain.views import lesson
from tfvis.explain.views.filter_view import FilterView, filter_view
from tfvis.nn.sampling import Offsets
from tfvis.scoring.readings import read_text
from ui import figure, header, link

_DRAGS = [step / 10 for step in range(-80, 81)]


def plain(model: Checkpoint, text: str) -> None:
    reading = read_text(model, text, offsets="none")
    index = lesson.filter_to_show(reading)
    width = lesson.filter_width(reading, index)
    st.markdown(
        f"A **filter** is a row of {width} **taps**. Each tap scores the word under it, by a dot "
        "product with the word's vector. The scores and a bias are added up, and a negative sum "
        "becomes 0: that is the **activation**. Slide the filter, and it traces the red line."
    )
    edges = link.choice("edges", ("wide", "narrow"), "wide")
    positions = lesson.window_positions(reading, index, edges.value == "wide")
    with header.row():
        st.segmented_control("Convolution", ("wide", "narrow"), required=True, **edges.widget())
        if not positions:
            raise TfvisError(f"A narrow filter of {width} taps needs {width} tokens or more.")
        peak = int(reading.peaks("conv1").position[index])
        slide = link.choice("slide", positions, peak if peak in positions else positions[0])
        if len(positions) > 1:
            st.slider("Slide the filter", positions[0], positions[-1], **slide.widget())
    view = lesson.as_plain(filter_view(reading, "conv1", index, slide.value), positions)
    _draw(view, lesson.spell_sum(view), {})
    st.caption(
        "A wide filter may hang over the ends of the text, where it reads zeros; a narrow one may "
        f"not. Here that gives {len(positions):,} position(s). The model itself is wide, and its "
        "offsets are off until step 4."
    )


def max_over_time(model: Checkpoint, text: str) -> None:
    reading = read_text(model, text, offsets="none")
    view = lesson.as_plain(filter_view(reading, "conv1", lesson.filter_to_show(reading)))
    count = len(reading.activations("conv1", view.filter)[0])
    st.markdown(
        "Texts differ in length, but a classifier needs a fixed number of inputs. **Max-over-time "
        "pooling** keeps only the highest point of each filter's line. It says how well the "
        "filter's pattern was found, and forgets where."
    )
    _draw(
        view,
        f"Of {count:,} activations, the largest is {view.activation:.2f}: the big red dot.",
        {"With no offsets": reading},
    )
    if model.network.pools:
        st.caption(
            "This model, a DCNN, does it in stages: it keeps the highest of every 7 positions, "
            "runs a second layer of filters over those, and only then takes the maximum over time."
        )


def dilated(model: Checkpoint, text: str) -> None:
    st.markdown(
        "Words that belong together, such as *not* and *good*, may be too far apart for one "
        "window. A **dilated** filter spreads its taps to reach further. But the spacing is fixed, "
        "so it suits one gap and misses the others."
    )
    dilation = link.choice("dilation", range(1, 5), 2)
    st.slider("Distance between taps", 1, 4, **dilation.widget())
    regular = read_text(model, text, offsets="none")
    index = lesson.filter_to_show(regular)
    reading = lesson.dilated(regular, index, dilation.value)
    view = lesson.as_plain(filter_view(reading, "conv1", index))
    before = regular.peaks("conv1").activation[index]
    view = replace(view, switches=f"{view.switches}, dilated by {dilation.value}")
    _draw(
        view,
        f"Filter {index} peaks at {view.activation:.2f}; undilated, at {before:.2f}.",
        {"With no offsets": regular, "With this filter dilated": reading},
    )
    st.caption(
        "This filter was not trained to be dilated, so a higher peak need not mean a better match: "
        "look at the words under its taps."
    )


def static(model: Checkpoint, text: str) -> None:
    st.markdown(
        "A transformable filter learns where to put its taps. Each middle tap has a **static "
        "offset**: one shift, the same for every text. A tap that lands between two words reads a "
        "blend of both, which lets training move it little by little."
    )
    _drag(model, text, "static")


def dynamic(model: Checkpoint, text: str) -> None:
    st.markdown(
        "The outer taps have **dynamic offsets**, which a small network predicts from the words "
        "nearby. So a tap can fetch its word across any gap within its reach. Add words to your "
        "sentence and watch the blue columns, or drag a tap away and see what is lost."
    )
    _drag(model, text, "all")


def _drag(model: Checkpoint, text: str, offsets: Offsets) -> None:
    if not model.network.config.transformable[0]:
        st.info("This is a plain model, so it learned no offsets. You can still drag a tap.")
    chosen = lesson.choose_lesson(read_text(model, text))
    reading = read_text(model, text, offsets=offsets)
    own = filter_view(reading, "conv1", lesson.filter_to_show(reading))
    names = [f"{tap} ({kind})" for tap, kind in enumerate(own.taps["kind"])]
    best_static = int((own.taps["score"] + 100 * (own.taps["kind"] == "static")).argmax())
    tap = link.choice("tap", range(len(names)), chosen.tap if offsets == "all" else best_static)
    drag = link.choice("drag", _DRAGS, 0.0)
    with header.row():
        picker = tap.widget(relabelled=True)
        st.selectbox("Tap", range(len(names)), format_func=names.__getitem__, width=160, **picker)
        label = "Drag it, in words from where the model put it"
        st.slider(label, _DRAGS[0], _DRAGS[-1], step=0.1, format="%+.1f", **drag.widget())
    dragged = lesson.nudged(reading, own.filter, np.eye(len(names))[tap.value] * drag.value)
    view = filter_view(dragged, "conv1", own.filter, own.position)
    moved = view.taps.iloc[tap.value]
    summary = f"Tap {tap.value} reads {moved['reads']}, and scores {moved['score']:+.2f}."
    runs = {"With static offsets only" if offsets == "static" else "With all offsets": reading}
    if drag.value:
        view = replace(view, switches=f"{view.switches}, tap {tap.value} dragged {drag.value:+}")
        summary += f" The activation goes from {own.activation:.2f} to {view.activation:.2f}."
        runs["With the tap dragged, at every position"] = dragged
    _draw(view, summary, runs)


def _draw(view: FilterView, summary: str, runs: Mapping[str, Reading]) -> None:
    header.headline(summary)
    spec = sampling_spec([view])
    figure.draw(spec, "tour")
    with st.container(horizontal=True, vertical_alignment="center"):
        if runs:
            labels = next(iter(runs.values())).labels
            st.html(probability_row(labels, {name: r.probabilities for name, r in runs.items()}))
        figure.downloads(spec, "tour", view.caption, lambda: sampling_numbers([view]))


STEPS: dict[str, Callable[[Checkpoint, str], None]] = {
    "A plain filter": plain,
    "Max over time": max_over_time,
    "Dilation": dilated,
    "Static offsets": static,
    "Dynamic offsets": dynamic,
}
