"""The paper's claims, each with a verdict that the results decide."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import pandas as pd

from tfvis.experiments.findings.estimates import Estimate, average, contrast, over_runs
from tfvis.experiments.paper import TABLE_2, TABLE_3
from tfvis.experiments.runs.plan import VARIANTS

Verdict = Literal["reproduced", "not reproduced here", "can't tell"]
_VISIBLE_SPAN = 0.1  # of a position
_MOST = 50  # percent


class Finding(NamedTuple):
    verdict: Verdict
    evidence: str


_NOT_RUN = Finding("can't tell", "too few runs")


def claims(results: pd.DataFrame) -> dict[str, Finding]:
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


def _judge(estimate: Estimate, above: float, claimed: float) -> Verdict:
    if estimate.low > above:
        return "reproduced"
    return "not reproduced here" if estimate.high < claimed else "can't tell"


def _all(parts: Iterable[Finding]) -> Finding:
    verdicts, evidence = zip(*parts, strict=True)
    order: tuple[Verdict, ...] = ("not reproduced here", "can't tell", "reproduced")
    text = "; ".join(dict.fromkeys(evidence))
    return Finding(min(verdicts, key=order.index), f"{text[0].upper()}{text[1:]}.")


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
    first, lead = over_runs(low), over_runs(low - high)
    return [
        Finding(_judge(first, 0, _VISIBLE_SPAN), f"conv1's filters widened by {first} positions"),
        Finding(_judge(lead, 0, _VISIBLE_SPAN), f"against conv2's: {lead}"),
    ]


def _captures(results: pd.DataFrame) -> Finding:
    """The claim needs only one model with the paper's predictor to learn them."""
    runs = results[results["model"].isin(["tf-dcnn", "tf-mccnn", "tf-dcnn-all"])]
    by_model = runs.dropna(subset="skip_captures").groupby("model")["skip_captures"]
    shares = {str(model): over_runs(values) for model, values in by_model if len(values) > 1}
    if not shares:
        return _NOT_RUN
    best = max(shares, key=lambda model: shares[model].value)
    evidence = (
        f"the best model ({VARIANTS[best].title}) captures “not … ADJECTIVE” in "
        f"{shares[best].value:.1f} ± {shares[best].margin:.1f}% of negated sentences"
    )
    return Finding(_judge(shares[best], _MOST, _MOST), evidence)
