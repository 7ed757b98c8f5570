"""Tables in, charts out. Imports neither torch nor Streamlit."""

from tfvis.charts.curves import confusion_chart, gap_chart, offsets_chart, path_chart
from tfvis.charts.export import FORMATS, render, save
from tfvis.charts.figure5.marks import sampling_chart, sampling_numbers, sampling_spec
from tfvis.charts.figure6 import shapes_chart
from tfvis.charts.layers import heatmap, pooling_chart, whole_text_chart
from tfvis.charts.learning import learning_chart
from tfvis.charts.markup import (
    Mark,
    clipped,
    coloured_text,
    direction,
    marked_sentence,
    probability_row,
)
from tfvis.charts.palette import GREY, TAP, class_colour
from tfvis.charts.reasons.chart import reasons_chart, reasons_notes, reasons_spec
from tfvis.charts.reasons.html import account_html
from tfvis.charts.style import AnyChart, Spec, to_spec

__all__ = [
    "FORMATS",
    "GREY",
    "TAP",
    "AnyChart",
    "Mark",
    "Spec",
    "account_html",
    "class_colour",
    "clipped",
    "coloured_text",
    "confusion_chart",
    "direction",
    "gap_chart",
    "heatmap",
    "learning_chart",
    "marked_sentence",
    "offsets_chart",
    "path_chart",
    "pooling_chart",
    "probability_row",
    "reasons_chart",
    "reasons_notes",
    "reasons_spec",
    "render",
    "sampling_chart",
    "sampling_numbers",
    "sampling_spec",
    "save",
    "shapes_chart",
    "to_spec",
    "whole_text_chart",
]
