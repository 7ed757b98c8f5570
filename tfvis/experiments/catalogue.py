"""The experiments that `tfvis reproduce` runs, by name."""

from tfvis.experiments.findings.report import scope_report, tables_report, tuning_report
from tfvis.experiments.runs.perform import perform_run, perform_trial
from tfvis.experiments.runs.plan import table_runs
from tfvis.experiments.runs.results import SCOPE, TABLES, TRIALS
from tfvis.experiments.runs.schedule import Experiment
from tfvis.experiments.runs.tuning import trials
from tfvis.experiments.scope.perform import perform_scope
from tfvis.experiments.scope.plan import scope_runs

EXPERIMENTS = {
    "tables": Experiment(table_runs, perform_run, TABLES, tables_report),
    "scope": Experiment(scope_runs, perform_scope, SCOPE, scope_report),
    "tuning": Experiment(trials, perform_trial, TRIALS, tuning_report),
}
