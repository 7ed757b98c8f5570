import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tfvis.research.experiments.findings import advice, comparison
from tfvis.research.experiments.findings.claims import judge_claims
from tfvis.research.experiments.findings.estimates import average, contrast, mean_of
from tfvis.research.experiments.runs.plan import with_ending
from tfvis.research.experiments.runs.results import TABLES, pack
from tfvis.research.experiments.scope.contenders import CONTENDERS

TEXTS = np.arange(400)


def row(model, correct, dataset="books", seed=0, **figures):
    run = {"model": model, "dataset": dataset, "seed": seed}
    return run | pack(correct) | {"test_accuracy": 100 * correct.mean()} | figures


def results_of(rows):
    return pd.DataFrame(rows, columns=list(TABLES.columns))


def test_an_interval_over_runs_is_students_and_a_difference_is_welchs():
    first, second = np.array([81.0, 84.5, 82.0]), np.array([79.0, 79.5, 80.5, 78.0])
    for ours, reference in (
        (mean_of(first), stats.ttest_1samp(first, 0)),
        (mean_of(first) - mean_of(second), stats.ttest_ind(first, second, equal_var=False)),
    ):
        assert (ours.low, ours.high) == pytest.approx(reference.confidence_interval())
    half = average([mean_of(first), mean_of(-second)])
    assert 2 * half.margin == pytest.approx((mean_of(first) - mean_of(second)).margin)
    assert f"{mean_of(first[:1]):.1f}" == "81.0 (one run)"


def test_with_one_seed_the_interval_is_the_paired_one():
    chance = np.random.default_rng(0)
    twin = chance.random(2001) < 0.8
    ours = twin ^ (chance.random(2001) < 0.1)
    results = pd.DataFrame([row("tf-dcnn", ours), row("dcnn", twin)])
    gain = contrast(results, {"tf-dcnn": 1, "dcnn": -1}, ["books", "dvds"])
    interval = stats.ttest_rel(100.0 * ours, 100.0 * twin).confidence_interval()
    assert list(gain) == ["books"]
    assert (gain["books"].low, gain["books"].high) == pytest.approx(interval)


def test_intervals_cover_a_true_gain_of_nothing():
    chance, covered = np.random.default_rng(0), []
    for _ in range(100):
        ease = chance.beta(2, 0.5, (2, 400)).mean(0) * chance.uniform(0.9, 1, (2, 400))
        rows = [
            row(model, chance.random(400) < own, seed=seed)
            for model, own in zip(("tf-dcnn", "dcnn"), ease, strict=True)
            for seed in range(3)
        ]
        gain = contrast(pd.DataFrame(rows), {"tf-dcnn": 1, "dcnn": -1}, ["books"])["books"]
        covered.append(gain.low < 0 < gain.high)
    assert sum(covered) >= 93


@pytest.mark.parametrize(
    ("won", "lost", "verdict"),
    [(30, 5, "reproduced"), (2, 2, "not reproduced here"), (30, 28, "can't tell")],
)
def test_a_verdict_follows_the_interval(won, lost, verdict):
    """On Books the paper's gains are 2.3 and 1.6 points."""
    rows = [row(twin, won <= TEXTS) for twin in ("dcnn", "mccnn")]
    rows += [row(model, 400 - lost > TEXTS) for model in ("tf-dcnn", "tf-mccnn")]
    found = judge_claims(results_of(rows))
    assert found["A TF model beats its plain twin"].verdict == verdict
    assert found["Each module helps"] == ("can't tell", "Too few runs.")


def test_poolings_verdict_is_reached_for_each_ending():
    rows = []
    for ending, plain, moving in (("max", 340, 300), ("mean", 300, 340)):
        rows.append(row(with_ending("dcnn", ending), plain > TEXTS))
        rows.append(row(with_ending("dcnn-pooling", ending), moving > TEXTS))
    maximum, mean, chunks = comparison.by_ending(results_of(rows)).values()
    assert (maximum.verdict, mean.verdict) == ("not reproduced here", "reproduced")
    assert mean.evidence.endswith("It scores 85.0%, and plain pooling 75.0%.")
    assert chunks == ("can't tell", "Too few runs.")


def test_the_verdict_on_captures_names_the_best_of_each_predictor():
    shares = {"tf-dcnn": 1, "tf-mccnn": 15, "tf-mccnn-pointer": 25}
    rows = [
        row(model, TEXTS > 0, "sst2", seed, skip_captures=share + seed)
        for model, share in shares.items()
        for seed in (0, 1)
    ]
    verdict, evidence = judge_claims(results_of(rows))[
        "Filters learn skip captures from SST-2 alone"
    ]
    assert verdict == "not reproduced here"
    assert "15.5% (TF-MCCNN)" in evidence
    assert "25.5% (TF-MCCNN, pointer, not tuned)" in evidence


def test_the_summary_counts_the_seeds_that_are_in():
    rows = [row(model, TEXTS > 0, "trec") for model in ("dcnn", "tf-dcnn", "mccnn", "tf-mccnn")]
    rows += [row("nbow", TEXTS > 0, "sst1"), row("dcnn", TEXTS > 0, "subj", seed=2)]
    text = comparison.coverage(results_of(rows))
    assert "5 are done" in text
    assert "0 on SST-1, SST-2, IMDB, Books" in text
    assert text.endswith("; 0 to 1 on SUBJ; 1 on TREC.")


@pytest.mark.parametrize(
    ("good", "across_a_gap", "others"),
    [
        (["tf-mccnn-guided"], "only if training shows them", "networks do worse"),
        (["tf-mccnn-pointer", "mccnn-wide"], "taps help when", "wider filters gets 96%"),
        (["bilstm"], "no clear gain", "can link distant words too"),
    ],
)
def test_the_answer_follows_the_results(good, across_a_gap, others):
    rows = [row(model, TEXTS > 40) for model in ("dcnn", "tf-dcnn", "mccnn")]
    scope = pd.DataFrame(
        [
            (model, seed, gap, seed + (95 if model in good or gap < 7 else 60), 1000)
            for model in CONTENDERS
            for seed in range(3)
            for gap in (0, 7, 12)
        ],
        columns=["model", "seed", "gap", "accuracy", "parameters"],
    )
    first, second, third = advice.answer(results_of([*rows, row("tf-mccnn", TEXTS > 0)]), scope)
    assert "moving taps help TF-MCCNN." in first
    assert across_a_gap in second
    assert "fixed taps gets 61%" in second
    assert others in third
