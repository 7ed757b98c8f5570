"""A trace as plain data for a chart, or as a few lines of text."""

from tfvis.explain.firings import Firing
from tfvis.explain.views.filter_view import filter_view
from tfvis.explain.views.filters import RANKS, lead_firing, rank_filters, reader_of, top_view
from tfvis.explain.views.layer_views import layer_map, pooling_view, view_of_same_text, whole_text
from tfvis.explain.views.lines import caption_of, filter_line, switches_line
from tfvis.explain.views.sheets import reasons_sheet
from tfvis.explain.views.terminal import printout
from tfvis.pictures import FilterView

__all__ = [
    "RANKS",
    "FilterView",
    "Firing",
    "caption_of",
    "filter_line",
    "filter_view",
    "layer_map",
    "lead_firing",
    "pooling_view",
    "printout",
    "rank_filters",
    "reader_of",
    "reasons_sheet",
    "switches_line",
    "top_view",
    "view_of_same_text",
    "whole_text",
]
