"""The experiments that `tfvis reproduce` runs, by name."""

from tfvis.research.experiments.findings.report import (
    scope_markdown,
    tables_markdown,
    tuning_markdown,
)
from tfvis.research.experiments.runs.perform import perform_run, perform_trial
from tfvis.research.experiments.runs.plan import table_runs
from tfvis.research.experiments.runs.results import SCOPE, TABLES, TRIALS
from tfvis.research.experiments.runs.schedule import Experiment
from tfvis.research.experiments.runs.tuning import trials
from tfvis.research.experiments.scope.contenders import scope_runs
from tfvis.research.experiments.scope.contest import perform_scope

EXPERIMENTS = {
    "tables": Experiment(table_runs, perform_run, TABLES, tables_markdown),
    "scope": Experiment(scope_runs, perform_scope, SCOPE, scope_markdown),
    "tuning": Experiment(trials, perform_trial, TRIALS, tuning_markdown),
}
