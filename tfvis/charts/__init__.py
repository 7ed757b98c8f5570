"""Tables in, Altair charts out. Imports neither torch nor Streamlit."""

from tfvis.charts.account import reasons_chart
from tfvis.charts.export import save
from tfvis.charts.figure5.marks import sampling_chart
from tfvis.charts.figure6 import shapes_chart

__all__ = ["reasons_chart", "sampling_chart", "save", "shapes_chart"]
