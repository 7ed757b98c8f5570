"""A trace as plain data for a chart, or as a few lines of text."""

from tfvis.explain import (
    caption_of,
    filter_line,
    lead_firing,
    printout,
    rank_filters,
    switches_line,
    top_view,
)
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
