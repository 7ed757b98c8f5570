"""The experiments behind the page "The paper", as `tfvis reproduce` runs them.

Each is a list of runs and a function that performs one. A run is a dict of the columns that name it
in its results file.
"""

from collections.abc import Callable

from tfvis.research.experiments import but_filter, scope, tables
from tfvis.research.experiments.running import Rows, Run, outstanding, run_all

EXPERIMENTS: dict[str, tuple[Callable[[], list[Run]], Callable[..., Rows]]] = {
    "tables": (tables.runs, tables.perform),
    "tuning": (tables.trials, tables.perform_trial),
    "scope": (scope.runs, scope.perform),
    "but": (but_filter.runs, but_filter.perform),
}

__all__ = ["EXPERIMENTS", "Run", "outstanding", "run_all"]
