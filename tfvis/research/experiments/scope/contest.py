"""One run of the scope experiment, from its name to its rows."""

import time
from pathlib import Path

import pandas as pd

from tfvis.model import Model
from tfvis.negation.scope import scope_sentences
from tfvis.negation.sweep import is_right
from tfvis.negation.wording import REPORTED, TUNING, Wording
from tfvis.research.experiments.runs.results import Row
from tfvis.research.experiments.scope.contenders import (
    BETWEEN,
    CONTENDERS,
    LONGEST_SEEN,
    TESTED_GAPS,
    ScopeRun,
)
from tfvis.research.training.fit import fit
from tfvis.text.labelled import SENTIMENT, Dataset, Labelled


def perform_scope(run: ScopeRun, data_dir: Path | None, checkpoints: None) -> list[Row]:
    """A row for each gap."""
    start = time.process_time()
    model = _train_on_scope(run, data_dir)
    cost = {"parameters": _parameters(model), "seconds": round(time.process_time() - start)}
    test = held_apart(REPORTED, TESTED_GAPS)
    accuracies = (
        100 * is_right(model, test, SENTIMENT.index("positive")).groupby(test["gap"]).mean()
    )
    return [{"gap": gap, "accuracy": round(value, 2)} | cost for gap, value in accuracies.items()]


def held_apart(wording: Wording, gaps: range) -> pd.DataFrame:
    """The Negation page's sentences, with the words that training puts between the clauses."""
    sentences = scope_sentences(wording, gaps)
    return sentences.assign(text=sentences["text"].str.replace(", and ", f", and {BETWEEN} "))


def _train_on_scope(run: ScopeRun, data_dir: Path | None) -> Model:
    """On generated text alone. The dev sentences have none of the test's words or longer gaps."""
    probes = held_apart(TUNING, range(LONGEST_SEEN + 1))
    dev = list(map(Labelled, probes["text"], probes["positive"].astype(int)))
    dataset = Dataset(SENTIMENT, train=[], dev=dev, test=[])
    return fit(run.name, run.to_recipe(), dataset, data_dir, rival=CONTENDERS[run.model].rival)


def _parameters(model: Model) -> int:
    """Without the word tables, which every network has."""
    weights = model.network.named_parameters()
    return sum(w.numel() for name, w in weights if not name.startswith(("words.", "pretrained.")))
