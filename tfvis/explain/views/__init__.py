"""A trace as plain data for a chart, or as a few lines of text."""

from tfvis.explain.views.filters import lead_firing, rank_filters, top_view
from tfvis.explain.views.lines import caption_of, filter_line, switches_line
from tfvis.explain.views.terminal import printout
from tfvis.pictures import FilterView

__all__ = [
    "FilterView",
    "caption_of",
    "filter_line",
    "lead_firing",
    "printout",
    "rank_filters",
    "switches_line",
    "top_view",
]
