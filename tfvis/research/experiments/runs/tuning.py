"""The trials that choose protocol.toml's settings, on the Amazon dev splits."""

from typing import Any, NamedTuple

import pandas as pd

from tfvis.research.experiments.paper import AMAZON
from tfvis.research.experiments.runs.plan import CHOSEN_ENDING, ENDINGS, VARIANTS, Run
from tfvis.research.experiments.runs.protocol import protocol
from tfvis.research.training.recipe import Recipe

TUNED = ("ending", "learning_rate", "dropout", "static_step", "pooling_mu")
_OF_THE_NETWORK = ("ending", "dropout", "pooling_mu")
_SEED = 100  # which no table uses, so that a lucky start is not chosen and then reported


class Trial(NamedTuple):
    """One dataset's part of a trial."""

    model: str
    dataset: str
    ending: str
    learning_rate: float
    dropout: float
    static_step: float
    pooling_mu: float

    @property
    def name(self) -> str:
        return "-".join(map(str, self))

    def to_recipe(self) -> Recipe:
        network = {name: getattr(self, name) for name in _OF_THE_NETWORK}
        training = {name: getattr(self, name) for name in TUNED if name not in network}
        run = Run(self.model, self.dataset, _SEED)
        return run.to_recipe({"network": network, "training": training})


def trials() -> list[Trial]:
    """A DCNN tries each ending. Then, with the chosen one, a model changes a setting at a time."""
    tuning, planned = protocol()["tuning"], []
    for model, changes in tuning["changes"].items():
        start = tuning["start"] | {"ending": "max"}
        if VARIANTS[model].architecture == "dcnn":
            settings = [start | {"ending": ending} for ending in ENDINGS]
            start["ending"] = CHOSEN_ENDING
        else:
            settings = [start]
        settings += [start | {name: value} for name, value in changes.items()]
        planned += [Trial(model, dataset, **each) for each in settings for dataset in AMAZON]
    return planned


def trial_means(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each trial that has all four datasets: model, settings and dev_accuracy."""
    accuracies = rows.groupby(["model", *TUNED])["dev_accuracy"]
    return accuracies.mean()[accuracies.size() == len(AMAZON)].reset_index()


def best_settings(rows: pd.DataFrame, architecture: str) -> dict[str, Any]:
    """The TF model's best ending, and each change that beat the starting value."""
    tuning, means = protocol()["tuning"], trial_means(rows)
    pair = means[means["model"].isin([architecture, f"tf-{architecture}"])]
    unchanged = pair[(pair[list(tuning["start"])] == pd.Series(tuning["start"])).all(axis=1)]
    by_ending = unchanged[unchanged["model"] != architecture].set_index("ending")
    ending = by_ending["dev_accuracy"].idxmax()
    best = tuning["start"] | {"ending": ending}
    for model, own in pair[pair["ending"] == ending].groupby("model"):
        to_beat = own["dev_accuracy"][own.index.isin(unchanged.index)].item()
        for name, value in tuning["changes"][model].items():
            if (own["dev_accuracy"][own[name] == value] > to_beat).any():
                best[name] = value
    return dict(best)
