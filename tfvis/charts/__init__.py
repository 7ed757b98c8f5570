"""Tables in, charts out. Imports neither torch nor Streamlit."""

from tfvis.charts.account import (
    ACCOUNT_STYLE,
    account_html,
    reasons_chart,
    reasons_numbers,
    word_marks,
)
from tfvis.charts.export import FORMATS, render, save
from tfvis.charts.figure6 import moves_figure, offsets_chart, path_chart, path_figure, shapes_chart
from tfvis.charts.joint import joint_spec, joint_template
from tfvis.charts.markup import Mark, marked_sentence
from tfvis.charts.network import network_chart, network_numbers, network_spec
from tfvis.charts.sampling import sampling_chart, sampling_numbers, sampling_spec
from tfvis.charts.sampling_template import SAMPLING_TEMPLATE
from tfvis.charts.style import (
    ACTIVATION,
    DOT,
    FIT_WIDTH,
    GREY,
    INK,
    TAP,
    AnyChart,
    Spec,
    class_colour,
    key,
    to_spec,
)
from tfvis.charts.words import clipped
from tfvis.pictures import direction

reasons_spec = reasons_chart


def reasons_notes(*_: object) -> list[str]:
    return []


__all__ = [
    "ACCOUNT_STYLE",
    "ACTIVATION",
    "DOT",
    "FIT_WIDTH",
    "FORMATS",
    "GREY",
    "INK",
    "SAMPLING_TEMPLATE",
    "TAP",
    "AnyChart",
    "Mark",
    "Spec",
    "account_html",
    "class_colour",
    "clipped",
    "direction",
    "joint_spec",
    "joint_template",
    "key",
    "marked_sentence",
    "moves_figure",
    "network_chart",
    "network_numbers",
    "network_spec",
    "offsets_chart",
    "path_chart",
    "path_figure",
    "reasons_chart",
    "reasons_numbers",
    "render",
    "sampling_chart",
    "sampling_numbers",
    "sampling_spec",
    "save",
    "shapes_chart",
    "to_spec",
    "word_marks",
]
