"""The paper's Tables 2 and 3, run again."""

from tfvis.research.experiments.catalogue import EXPERIMENTS
from tfvis.research.experiments.runs.results import PlannedRun, Row, current
from tfvis.research.experiments.runs.schedule import (
    check_ready,
    estimated_seconds,
    outstanding,
    run_all,
)

__all__ = [
    "EXPERIMENTS",
    "PlannedRun",
    "Row",
    "check_ready",
    "current",
    "estimated_seconds",
    "outstanding",
    "run_all",
]
