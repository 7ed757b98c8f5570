"""The Evidence page's charts."""

from tfvis.research.experiments.charts.gains import gains_chart
from tfvis.research.experiments.charts.gap_accuracy import scope_chart
from tfvis.research.experiments.charts.lists import scrolling_table, verdict_list

__all__ = ["gains_chart", "scope_chart", "scrolling_table", "verdict_list"]
