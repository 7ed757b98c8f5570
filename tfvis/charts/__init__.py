"""Tables in, charts out. Imports neither torch nor Streamlit."""

from tfvis.charts.account import account_html, reasons_chart, reasons_numbers, word_marks
from tfvis.charts.export import FORMATS, render, save
from tfvis.charts.figure6 import moves_figure, path_figure, shapes_chart
from tfvis.charts.joint import joint_spec
from tfvis.charts.markup import Mark, marked_sentence
from tfvis.charts.network import network_chart, network_numbers, network_spec
from tfvis.charts.sampling import sampling_chart, sampling_numbers, sampling_spec
from tfvis.charts.style import AnyChart, Spec, class_colour, to_spec
from tfvis.charts.words import clipped
from tfvis.pictures import direction

__all__ = [
    "FORMATS",
    "AnyChart",
    "Mark",
    "Spec",
    "account_html",
    "class_colour",
    "clipped",
    "direction",
    "joint_spec",
    "marked_sentence",
    "moves_figure",
    "network_chart",
    "network_numbers",
    "network_spec",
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
