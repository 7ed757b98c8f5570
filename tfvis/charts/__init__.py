"""Tables in, charts out. Imports neither torch nor Streamlit."""

from tfvis.charts.account import reasons_chart, reasons_notes, reasons_numbers, reasons_spec
from tfvis.charts.answer import ACCOUNT_STYLE, account_html, word_marks
from tfvis.charts.curves import (
    confusion_chart,
    joint_chart,
    joint_spec,
    joint_template,
    learning_chart,
)
from tfvis.charts.export import FORMATS, render, save
from tfvis.charts.figure6 import offsets_chart, path_chart, shapes_chart
from tfvis.charts.markup import (
    Mark,
    clipped,
    direction,
    marked_sentence,
)
from tfvis.charts.network import network_chart, network_numbers, network_spec
from tfvis.charts.palette import ACTIVATION, GREY, INK, TAP, class_colour
from tfvis.charts.sampling import sampling_chart, sampling_numbers, sampling_spec, stacked_chart
from tfvis.charts.sampling_template import SAMPLING_TEMPLATE
from tfvis.charts.style import FIT_WIDTH, AnyChart, Spec, key, to_spec

__all__ = [
    "ACCOUNT_STYLE",
    "ACTIVATION",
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
    "confusion_chart",
    "direction",
    "joint_chart",
    "joint_spec",
    "joint_template",
    "key",
    "learning_chart",
    "marked_sentence",
    "network_chart",
    "network_numbers",
    "network_spec",
    "offsets_chart",
    "path_chart",
    "reasons_chart",
    "reasons_notes",
    "reasons_numbers",
    "reasons_spec",
    "render",
    "sampling_chart",
    "sampling_numbers",
    "sampling_spec",
    "save",
    "shapes_chart",
    "stacked_chart",
    "to_spec",
    "word_marks",
]
