"""When to use moving taps: the scope experiment's figures, and the answer that they give."""

import pandas as pd

from tfvis.research.experiments.findings.comparison import TF_MODELS, text_table
from tfvis.research.experiments.findings.estimates import Estimate, average, contrast, mean_of
from tfvis.research.experiments.paper import DATASETS
from tfvis.research.experiments.runs.plan import VARIANTS
from tfvis.research.experiments.scope.contenders import CONTENDERS, LONGEST_SEEN, TESTED_GAPS

SEEN, LONGER = f"Gaps 0 to {LONGEST_SEEN}", f"Gaps {LONGEST_SEEN + 1} to {TESTED_GAPS[-1]}"


def scope_curves(scope: pd.DataFrame) -> pd.DataFrame:
    """Means over seeds: network, moving, gap, accuracy, parameters, seconds."""
    means = scope.groupby(["model", "gap"])[["accuracy", "parameters", "seconds"]].mean()
    curves = [
        means.loc[model].reset_index().assign(network=contender.title, moving=contender.moving)
        for model, contender in CONTENDERS.items()
        if model in means.index
    ]
    return pd.concat(curves, ignore_index=True).round(1)


def scope_table(scope: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    for model, contender in CONTENDERS.items():
        own = scope[scope["model"] == model]
        if len(own):
            rows[contender.title] = [
                *(f"{_accuracy(scope, model, longer):.1f}" for longer in (False, True)),
                f"{own['parameters'].max():,}",
                f"{own['seconds'].mean():.0f}",
                str(own["seed"].nunique()),
            ]
    return text_table(rows, [SEEN, LONGER, "Parameters", "Seconds to train", "Seeds"])


def answer(results: pd.DataFrame, scope: pd.DataFrame) -> list[str]:
    """Three lines of Markdown. Every comparison in them is decided by its interval."""
    longer = {model: _accuracy(scope, model, longer=True) for model in CONTENDERS}
    sizes = scope.groupby("model")["parameters"].max()
    return [_on_datasets(results), _across_a_gap(longer), _against_others(longer, sizes)]


def _on_datasets(results: pd.DataFrame) -> str:
    gains = {
        VARIANTS[model].title: average(
            contrast(results, {model: 1, VARIANTS[model].architecture: -1}, DATASETS).values()
        )
        for model in TF_MODELS
    }
    helped = [title for title, gain in gains.items() if gain.low > 0]
    outcome = f"help {' and '.join(helped)}" if helped else "bring no clear gain"
    figures = " and ".join(f"{title} scores {gain}" for title, gain in gains.items())
    return f"**On ordinary text, moving taps {outcome}.** Against a plain twin, {figures} points."


def _across_a_gap(longer: dict[str, Estimate]) -> str:
    def beats_plain(model: str) -> bool:
        return (longer[model] - longer["mccnn"]).low > 0

    if beats_plain("tf-mccnn") or beats_plain("tf-mccnn-pointer"):
        outcome = "they help, even untaught"
    elif beats_plain("tf-mccnn-guided"):
        outcome = "they clearly help only when taught where to look"
    else:
        outcome = "they bring no clear gain"
    return (
        f"**Where “not” stands far from its word, {outcome}.** At gaps longer than any in "
        f"training, a plain MCCNN gets {longer['mccnn'].value:.0f}%, the paper's predictor "
        f"{longer['tf-mccnn'].value:.0f}%, our pointer {longer['tf-mccnn-pointer'].value:.0f}%, "
        f"and the pointer with a guiding loss {longer['tf-mccnn-guided'].value:.0f}%."
    )


def _against_others(longer: dict[str, Estimate], sizes: pd.Series) -> str:
    moving = [model for model, contender in CONTENDERS.items() if contender.moving]
    best = max(moving, key=lambda model: longer[model].value)

    def fares(model: str) -> str:
        lead = longer[model] - longer[best]
        if lead.high < 0:
            return "does worse"
        return "does better" if lead.low > 0 else "is not clearly worse"

    return (
        f"**A wider plain filter {fares('mccnn-wide')}, and a BiLSTM {fares('bilstm')}.** At those "
        f"gaps the wide MCCNN gets {longer['mccnn-wide'].value:.0f}% with "
        f"{sizes['mccnn-wide'] / sizes[best]:.1f} times the best TF model's parameters, "
        f"a two-layer DCNN {longer['dcnn'].value:.0f}%, "
        f"and the BiLSTM {longer['bilstm'].value:.0f}%."
    )


def _accuracy(scope: pd.DataFrame, model: str, longer: bool) -> Estimate:
    """Over seeds, at the gaps that training saw or at the longer ones."""
    own = scope[(scope["model"] == model) & ((scope["gap"] > LONGEST_SEEN) == longer)]
    return mean_of(own.groupby("seed")["accuracy"].mean())
