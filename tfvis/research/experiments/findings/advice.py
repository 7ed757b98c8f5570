"""When to use moving taps: the scope experiment's figures, and the answer that they give."""

import pandas as pd

from tfvis.research.experiments.findings.comparison import TF_MODELS, text_table
from tfvis.research.experiments.findings.estimates import Estimate, average, contrast, mean_of
from tfvis.research.experiments.paper import DATASETS
from tfvis.research.experiments.runs.plan import VARIANTS
from tfvis.research.experiments.scope.contenders import CONTENDERS, LONGEST_SEEN, TESTED_GAPS

SEEN, LONGER = f"Gaps 0 to {LONGEST_SEEN}", f"Gaps {LONGEST_SEEN + 1} to {TESTED_GAPS[-1]}"


def scope_curves(scope: pd.DataFrame) -> pd.DataFrame:
    """Means over seeds: model, network, moving, gap, accuracy, parameters, seconds."""
    means = scope.groupby(["model", "gap"])[["accuracy", "parameters", "seconds"]].mean()
    curves = [
        means.loc[[model]].reset_index().assign(network=contender.title, moving=contender.moving)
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
    figures = " and ".join(f"{gain} points for {title}" for title, gain in gains.items())
    return (
        f"**On the paper's {len(DATASETS)} datasets, moving taps {outcome}.** We compared each "
        "network with its plain twin, which is the same network with taps that cannot move. Moving "
        f"taps changed test accuracy by {figures}."
    )


def _across_a_gap(longer: dict[str, Estimate]) -> str:
    def beats_plain(model: str) -> bool:
        return (longer[model] - longer["mccnn"]).low > 0

    if beats_plain("tf-mccnn") or beats_plain("tf-mccnn-pointer"):
        outcome = "Moving taps help when a word changes the meaning of a distant one"
    elif beats_plain("tf-mccnn-guided"):
        outcome = "Moving taps link distant words only if training shows them where to look"
    else:
        outcome = "Moving taps bring no clear gain even when two distant words must be linked"
    return (
        f"**{outcome}.** We put {LONGEST_SEEN + 1} to {TESTED_GAPS[-1]} tokens between “not” and "
        "its adjective, which is more than training ever did. A one-layer network with fixed taps "
        f"gets {longer['mccnn'].value:.0f}% of those sentences right, where guessing gets 50%. It "
        f"gets {longer['tf-mccnn'].value:.0f}% when its taps move as in the paper, and "
        f"{longer['tf-mccnn-pointer'].value:.0f}% when they move by our *pointer*, which lets each "
        "tap pick a word to go to."
    )


def _against_others(longer: dict[str, Estimate], sizes: pd.Series) -> str:
    moving = [model for model, contender in CONTENDERS.items() if contender.moving]
    best = max(moving, key=lambda model: longer[model].value)
    matched = any((longer[model] - longer[best]).high >= 0 for model in ("dcnn", "bilstm"))
    outcome = "can link distant words too" if matched else "do worse on those sentences"
    return (
        f"**Other networks {outcome}.** A plain CNN with two layers gets "
        f"{longer['dcnn'].value:.0f}% of the same sentences right, and a recurrent network (a "
        f"BiLSTM) {longer['bilstm'].value:.0f}%. One layer of much wider filters gets "
        f"{longer['mccnn-wide'].value:.0f}%, with {sizes['mccnn-wide'] / sizes[best]:.1f} times as "
        "many parameters as the best network with moving taps."
    )


def _accuracy(scope: pd.DataFrame, model: str, longer: bool) -> Estimate:
    """Over seeds, at the gaps that training saw or at the longer ones."""
    own = scope[(scope["model"] == model) & ((scope["gap"] > LONGEST_SEEN) == longer)]
    return mean_of(own.groupby("seed")["accuracy"].mean())
