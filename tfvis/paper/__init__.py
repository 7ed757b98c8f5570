"""The paper's figures and claims, beside our stored results. research/experiments makes those."""

from tfvis.paper.charts import but_figure, gains_figure, scope_figure
from tfvis.paper.claims import PARTS
from tfvis.paper.figures import (
    BUT_FILTER,
    DCNN,
    MCCNN,
    Figure,
    Panel,
    but_panels,
    figure_5,
    figure_5_panels,
    figure_5_spec,
    figure_6,
    spread_figure,
)
from tfvis.paper.published import AMAZON, DATASETS
from tfvis.paper.report import TABLE_2_GAINS, TITLES, UNTUNED, claimed_gains, summaries
from tfvis.paper.results import LONGEST_TRAINED_GAP, pack, read_results

__all__ = [
    "AMAZON",
    "BUT_FILTER",
    "DATASETS",
    "DCNN",
    "LONGEST_TRAINED_GAP",
    "MCCNN",
    "PARTS",
    "TABLE_2_GAINS",
    "TITLES",
    "UNTUNED",
    "Figure",
    "Panel",
    "but_figure",
    "but_panels",
    "claimed_gains",
    "figure_5",
    "figure_5_panels",
    "figure_5_spec",
    "figure_6",
    "gains_figure",
    "pack",
    "read_results",
    "scope_figure",
    "spread_figure",
    "summaries",
]
