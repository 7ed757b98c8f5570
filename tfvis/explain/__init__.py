"""A record in, tables out: taps, reasons, pairs, and what the charts draw. Imports no torch."""

from tfvis.explain.filters import lead_firing, rank_filters, top_view
from tfvis.explain.lines import caption_of, filter_line, printout, switches_line

__all__ = [
    "caption_of",
    "filter_line",
    "lead_firing",
    "printout",
    "rank_filters",
    "switches_line",
    "top_view",
]
