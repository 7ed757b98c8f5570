"""When do moving taps help? Seven networks on the scope task, which scope_text.py writes."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch.nn.functional import one_hot

from tfvis.paper import LONGEST_TRAINED_GAP
from tfvis.research.experiments.rivals import RIVALS, SpreadMCCNN
from tfvis.research.experiments.running import Rows, Run
from tfvis.research.experiments.scope_text import Writer, scope_sentences
from tfvis.research.experiments.tables import PROTOCOL, layered_recipe
from tfvis.research.probes import REPORTED, TUNING
from tfvis.text.labelled import SENTIMENT
from tfvis.training import Examples, fit, pretrained_vectors, right_answers, untrained
from tfvis.training.fit import seeded

REACH = 12
SENTENCES_AN_EPOCH = 16_000

_MCCNN = {"architecture": "mccnn", "filters": [48], "transformable": [0], "reach": [REACH]}
_DCNN = {"architecture": "dcnn", "filters": [64, 64], "transformable": [0, 0], "reach": [1, 1]}
NETWORKS = {
    "mccnn": _MCCNN,
    "mccnn-wide": _MCCNN,
    "mccnn-dilated": _MCCNN,
    "dcnn": _DCNN,
    "bilstm": _DCNN,
    "tf-mccnn": _MCCNN | {"transformable": [48]},
    "tf-mccnn-pointer": _MCCNN | {"transformable": [48], "predictor": "pointer"},
}
_RIVALS = RIVALS | {"mccnn-wide": partial(SpreadMCCNN, wider_by=REACH)}


def runs() -> list[Run]:
    return [{"model": model, "seed": seed} for seed in range(3) for model in NETWORKS]


def perform(run: Run, data_dir: Path | None) -> Rows:
    """A row for each gap. The dev sentences have none of the test's words or longer gaps."""
    start, name = time.process_time(), run["model"]
    own = {"network": NETWORKS[name], "training": {"seed": run["seed"]}}
    recipe, writer = layered_recipe(PROTOCOL["scope"], own), Writer(data_dir)
    model = untrained(recipe, SENTIMENT, pretrained_vectors(recipe.vectors))
    if name in _RIVALS:
        with seeded(run["seed"]):
            model = replace(model, network=_RIVALS[name](model.network))

    def examples(epoch: int) -> Examples:
        tokens, labels = writer.write(SENTENCES_AN_EPOCH, seed=run["seed"] * 100_003 + epoch)
        rows = [model.vocabulary.encode(text) for text in tokens]
        return Examples(rows, one_hot(torch.tensor(labels), 2).float())

    dev = [row for gap in range(LONGEST_TRAINED_GAP + 1) for row in scope_sentences(TUNING, gap)]
    model = fit(model, recipe.training, examples, Examples.of(model, dev))
    weights = model.network.named_parameters()
    size = sum(w.numel() for key, w in weights if not key.startswith(("words.", "pretrained.")))
    cost = {"parameters": size, "seconds": round(time.process_time() - start)}
    rows = []
    for gap in range(REACH + 1):
        right = right_answers(model, scope_sentences(REPORTED, gap))
        rows.append({"gap": gap, "accuracy": round(100 * right.mean(), 2)} | cost)
    return rows
