"""Tables in, Altair charts out. Imports neither torch nor Streamlit."""

from tfvis.charts.export import save
from tfvis.charts.sampling import sampling_chart
from tfvis.charts.shapes import shapes_chart

__all__ = ["sampling_chart", "save", "shapes_chart"]
