"""A trace as plain data for a chart, or as a few lines of text."""

from tfvis.explain.views.filter_view import FilterView
from tfvis.explain.views.filters import rank_filters, top_filter
from tfvis.explain.views.layer_views import layer_map, pooling_view, view_of_same_text, whole_text
from tfvis.explain.views.lines import filter_line, switches_line
from tfvis.explain.views.terminal import printout

__all__ = [
    "FilterView",
    "filter_line",
    "layer_map",
    "pooling_view",
    "printout",
    "rank_filters",
    "switches_line",
    "top_filter",
    "view_of_same_text",
    "whole_text",
]
