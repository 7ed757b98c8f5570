"""Does a model tie “not” to its word? Frames with a growing gap, and tests on many sentences."""

from tfvis.negation.apart import (
    FILLERS,
    PRESETS,
    Preset,
    Pulled,
    joint_table,
    opening_pair,
    pull_apart,
    summary,
)
from tfvis.negation.frames import compare_curves, fill, find_carrier, gap_curves
from tfvis.negation.scope_summary import TWO_PLAIN_LAYERS, scope_report, typical_pair, view_of_not
from tfvis.negation.sweep import GAPS
from tfvis.negation.sweep_summary import sweep_report

__all__ = [
    "FILLERS",
    "GAPS",
    "PRESETS",
    "TWO_PLAIN_LAYERS",
    "Preset",
    "Pulled",
    "compare_curves",
    "fill",
    "find_carrier",
    "gap_curves",
    "joint_table",
    "opening_pair",
    "pull_apart",
    "scope_report",
    "summary",
    "sweep_report",
    "typical_pair",
    "view_of_not",
]
