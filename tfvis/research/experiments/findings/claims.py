"""The paper's claims, each with a verdict that the results decide."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import pandas as pd

from tfvis.networks.config import Ending
from tfvis.research.experiments.findings.estimates import Estimate, average, contrast, mean_of
from tfvis.research.experiments.paper import TABLE_2, TABLE_3
from tfvis.research.experiments.runs.plan import VARIANTS, with_ending

Verdict = Literal["reproduced", "not reproduced here", "can't tell"]
_WORST_FIRST: tuple[Verdict, ...] = ("not reproduced here", "can't tell", "reproduced")
_VISIBLE_SPAN = 0.1  # of a position
_MOST = 50  # percent


class Finding(NamedTuple):
    verdict: Verdict
    evidence: str


_NOT_RUN = Finding("can't tell", "too few runs")


def judge_claims(results: pd.DataFrame) -> dict[str, Finding]:
    def gain(name: str, weights: Mapping[str, float]) -> Finding:
        return _gain(results, name, weights, TABLE_3)

    return {
        "A TF model beats its plain twin": _all(
            _gain(results, VARIANTS[model].title, {model: 1, twin: -1}, TABLE_2)
            for model, twin in (("tf-dcnn", "dcnn"), ("tf-mccnn", "mccnn"))
        ),
        "Each module helps": _all(
            gain(name, {model: 1, "dcnn": -1})
            for name, model in (("moving taps", "dcnn-2-2"), ("moving pooling", "dcnn-pooling"))
        ),
        "The first layer gains most": _all(
            [gain("moving taps in conv1, against in conv2", {"dcnn-2-0": 1, "dcnn-0-2": -1})]
        ),
        "Gains level off at 20 filters": _all(
            [
                gain("20 TF filters, against none", {"tf-mccnn": 1, "mccnn": -1}),
                gain(
                    "the first ten, against the next", {"mccnn-10": 2, "mccnn": -1, "tf-mccnn": -1}
                ),
            ]
        ),
        "Low layers dilate more": _all(_dilation(results)),
        "Filters learn skip captures from SST-2 alone": _all([_captures(results)]),
    }


def pooling_verdict(results: pd.DataFrame, ending: Ending) -> Finding:
    """Whether moving pooling helps a DCNN with this ending."""
    names = {with_ending(model, ending): model for model in ("dcnn", "dcnn-pooling")}
    own = results[results["model"].isin(names)].replace({"model": names})
    return _all([_gain(own, "moving pooling", {"dcnn-pooling": 1, "dcnn": -1}, TABLE_3)])


def _judge(estimate: Estimate, above: float, claimed: float) -> Verdict:
    if estimate.low > above:
        return "reproduced"
    return "not reproduced here" if estimate.high < claimed else "can't tell"


def _all(parts: Iterable[Finding]) -> Finding:
    verdicts, evidence = zip(*parts, strict=True)
    text = "; ".join(dict.fromkeys(evidence))
    return Finding(min(verdicts, key=_WORST_FIRST.index), f"{text[0].upper()}{text[1:]}.")


def _gain(
    results: pd.DataFrame, name: str, weights: Mapping[str, float], paper: pd.DataFrame
) -> Finding:
    found = contrast(results, weights, paper.columns)
    if not found:
        return _NOT_RUN
    ours = average(found.values())
    claimed = sum(weight * paper[list(found)].T[model].mean() for model, weight in weights.items())
    evidence = f"{name}: {ours} points (paper {claimed:+.1f})"
    if len(found) < len(paper.columns):
        evidence += f" on {len(found)} of {len(paper.columns)} datasets"
    return Finding(_judge(ours, 0, claimed), evidence)


def _dilation(results: pd.DataFrame) -> list[Finding]:
    runs = results[results["model"] == "tf-dcnn"]
    if len(runs) < 2:
        return [_NOT_RUN]
    low, high = runs["conv1_span_change"], runs["conv2_span_change"]
    first, lead = mean_of(low), mean_of(low - high)
    return [
        Finding(
            _judge(first, 0, _VISIBLE_SPAN), f"conv1's filters widened by {first:+z.2f} positions"
        ),
        Finding(_judge(lead, 0, _VISIBLE_SPAN), f"against conv2's: {lead:+z.2f}"),
    ]


def _captures(results: pd.DataFrame) -> Finding:
    """The claim needs only one model to learn them, so the verdict is the kindest of any."""
    by_model = results.dropna(subset="skip_captures").groupby("model")["skip_captures"]
    shares = {str(model): mean_of(values) for model, values in by_model}
    ours = [model for model in shares if VARIANTS[model].network.get("predictor") == "pointer"]
    papers = [model for model in shares if model not in ours]
    if not papers:
        return _NOT_RUN

    def best(models: list[str]) -> str:
        model = max(models, key=lambda model: shares[model].value)
        untuned = ", not tuned" if VARIANTS[model].earlier else ""
        return f"{shares[model].value:.1f}% ({VARIANTS[model].title}{untuned})"

    evidence = (
        "with the paper's predictor, a filter's taps land on both “not” and its adjective in at "
        f"best {best(papers)} of negated sentences"
    )
    if ours:
        evidence += f"; with our pointer, in {best(ours)}"
    verdicts = [_judge(shares[model], _MOST, _MOST) for model in papers]
    return Finding(max(verdicts, key=_WORST_FIRST.index), evidence)
