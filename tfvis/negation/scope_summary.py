"""The scope task, as a page shows it: one sentence's reasons and taps, and accuracy by gap."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import mode

import pandas as pd

from tfvis.explain.trace import Trace
from tfvis.explain.views import FilterView, lead_firing
from tfvis.model import Model
from tfvis.negation.scope import scope_accuracy, scope_sentences
from tfvis.negation.sweep import GAPS, is_right, negative_class, positive_class
from tfvis.negation.twin import MODEL, TWIN, twin_verdict
from tfvis.negation.wording import REPORTED

TWO_PLAIN_LAYERS, DEEPER = "sst2-dcnn", "two plain layers"  # a shipped model, and its curve
_SOLVED = 0.9


@dataclass(frozen=True)
class ScopeReport:
    ends: tuple[str, str]  # the model's labels for bad and for good
    by_gap: pd.DataFrame  # series, gap, accuracy
    findings: list[str]


def typical_pair(gap: int, *models: Model) -> list[tuple[str, bool]]:
    """Two sentences, with "not" in the first clause and in the second, and if each is positive.

    Of the pairs measured at that gap on which the models differ, or else of all, it is one with the
    most common outcome: how many of the two each model gets right, and how many the first calls
    neutral. It is the shortest such pair, since its words must fit under a chart.
    """
    sentences = scope_sentences(REPORTED, [gap])
    pair = sentences.index // 2
    right = [is_right(m, sentences, positive_class(m) or 0).groupby(pair).sum() for m in models]
    neutral = (models[0].predict(sentences["text"])["label"] == "neutral").groupby(pair).sum()
    outcomes = list(zip(*right, neutral, strict=True))
    usual = mode([each for each in outcomes if len(set(each[:-1])) > 1] or outcomes)
    lengths = sentences["text"].str.len().groupby(pair).max()
    shortest = lengths[[outcome == usual for outcome in outcomes]].idxmin()
    chosen = sentences[pair == shortest]
    return [(text[0].upper() + text[1:], positive) for text, _, positive in chosen.to_numpy()]


def view_of_not(trace: Trace, gap: int) -> FilterView:
    """The first-layer filter behind the largest reason that holds "not" and its adjective.

    If no reason holds both, one that holds either will do.
    """
    negator = trace.typed.tokens.index("not")
    pair = {negator, negator + gap + 1}
    worded = (reason for reason in trace.ledger if reason.tokens)
    for reason in sorted(worded, key=lambda reason: -len(pair.intersection(reason.tokens))):
        if reason.skip and trace.layer((lead := lead_firing(reason)).layer).reads_words:
            return trace.view(lead.layer, lead.filter, lead.position)
        for reader in trace.readers_of(reason):
            return trace.view(reader.layer, reader.filter, reader.position)
    return trace.view()


def scope_report(model: Model, twin: Model | None, deeper: Model) -> ScopeReport | None:
    """None if the model is not one of sentiment. `deeper` is a plain model of two layers."""
    positive = positive_class(model)
    if positive is None:
        return None
    models = {MODEL: model} if twin is None else {MODEL: model, TWIN: twin}
    curves = {series: _accuracy(each, positive) for series, each in models.items()}
    if len(model.network.convs) == 1:
        models[DEEPER], curves[DEEPER] = deeper, _accuracy(deeper, deeper.labels.index("positive"))
    by_gap = pd.DataFrame(curves).rename_axis("gap")
    return ScopeReport(
        (model.labels[negative_class(model, positive)], model.labels[positive]),
        by_gap.reset_index().melt("gap", var_name="series", value_name="accuracy"),
        _findings(models, by_gap.iloc[-1]),
    )


def _accuracy(model: Model, positive: int) -> pd.Series:
    """By gap, from 0 to 1. A card has it already, unless its model is older than the task."""
    recorded = model.metrics.get("negation", {}).get("scope")
    if recorded:
        return pd.Series(recorded).rename(int) / 100
    return scope_accuracy(model, positive) / 100


def _findings(models: Mapping[str, Model], right: pd.Series) -> list[str]:
    """`right` is each series' accuracy at the longest gap."""
    model = models[MODEL]
    result = (
        f"Which word does “not” deny? Across {GAPS[-1]} tokens, the model is right in "
        f"{right[MODEL]:.0%} of such sentences."
    )
    if TWIN in right:
        result += f" {twin_verdict(right[MODEL], right[TWIN])}: {right[TWIN]:.0%}."
    findings = [result, "Both sentences of a pair have the same words, so guessing gets 50%."]
    if model.network.config.neutral:
        findings[-1] += " A neutral answer counts as the end that it leans to."
    if DEEPER in right:
        banks = (bank for layer in model.network.convs.values() for bank in layer.numbered_banks())
        width = max(conv.layout.width for _, conv in banks)
        second = "A second layer can" if right[DEEPER] >= _SOLVED else "A second layer may"
        findings.append(
            f"One plain layer cannot tie “not” to a word beyond its width, here {width} tokens. "
            f"{second}: {models[DEEPER].name}, with no moving taps, gets {right[DEEPER]:.0%}."
        )
    else:
        findings.append(
            "This model has a second layer, which can join words that the first saw apart, with "
            "no moving taps. Only a model of one layer needs them here."
        )
    training = model.recipe.get("training", {})
    if training.get("guided_filters") or training.get("guided_cues"):
        findings.append("These taps were taught: in training, an extra loss showed them the word.")
    return findings
