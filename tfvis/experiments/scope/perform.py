"""One run of the scope experiment, from its name to its rows."""

import time
from pathlib import Path

from tfvis.checkpoint.contents import Checkpoint
from tfvis.datasets.probe_wording import TUNING
from tfvis.datasets.readers import SENTIMENT, Dataset, Labelled
from tfvis.experiments.runs.results import Row
from tfvis.experiments.scope.plan import CONTENDERS, LONGEST_SEEN, TESTED_GAPS, ScopeRun
from tfvis.negation.scope import scope_accuracy, scope_sentences
from tfvis.training.fit import fit


def perform_scope(run: ScopeRun, data_dir: Path | None, checkpoints: None) -> list[Row]:
    """A row for each gap."""
    start = time.process_time()
    model = _train_on_scope(run, data_dir)
    cost = {"parameters": _parameters(model), "seconds": round(time.process_time() - start)}
    accuracies = scope_accuracy(model, SENTIMENT.index("positive"), gaps=TESTED_GAPS)
    return [{"gap": gap, "accuracy": round(value, 2)} | cost for gap, value in accuracies.items()]


def _train_on_scope(run: ScopeRun, data_dir: Path | None) -> Checkpoint:
    """On generated text alone. The dev sentences have none of the test's words or longer gaps."""
    probes = scope_sentences(TUNING, range(LONGEST_SEEN + 1))
    dev = [Labelled(row.text, int(row.positive)) for row in probes.itertuples()]
    dataset = Dataset(SENTIMENT, train=[], dev=dev, test=[])
    return fit(run.name, run.to_recipe(), dataset, data_dir, rival=CONTENDERS[run.model].rival)


def _parameters(model: Checkpoint) -> int:
    """Without the word tables, which every network has."""
    weights = model.network.named_parameters()
    return sum(w.numel() for name, w in weights if not name.startswith(("words.", "pretrained.")))
