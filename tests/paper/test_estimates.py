import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tfvis.paper import claimed_gains, pack, read_results
from tfvis.paper.results import average, contrast, mean_of, unpack

TEXTS = np.arange(400)


def row(model, correct, dataset="books", seed=0):
    run = {"model": model, "dataset": dataset, "seed": seed}
    return run | pack(correct) | {"test_accuracy": 100 * correct.mean()}


def interval(estimate):
    return estimate.value - estimate.margin, estimate.value + estimate.margin


def test_an_interval_over_runs_is_students_and_a_difference_is_welchs():
    first, second = np.array([81.0, 84.5, 82.0]), np.array([79.0, 79.5, 80.5, 78.0])
    for ours, reference in (
        (mean_of(first), stats.ttest_1samp(first, 0)),
        (mean_of(first) - mean_of(second), stats.ttest_ind(first, second, equal_var=False)),
    ):
        assert interval(ours) == pytest.approx(reference.confidence_interval())
    half = average([mean_of(first), mean_of(-second)])
    assert 2 * half.margin == pytest.approx((mean_of(first) - mean_of(second)).margin)
    assert f"{mean_of(first[:1]):.1f}" == "81.0 (one run)"


def test_with_one_seed_the_interval_is_the_paired_one():
    chance = np.random.default_rng(0)
    twin = chance.random(2001) < 0.8
    ours = twin ^ (chance.random(2001) < 0.1)
    results = pd.DataFrame([row("tf-dcnn", ours), row("dcnn", twin)])
    gain = contrast(results, {"tf-dcnn": 1, "dcnn": -1}, ["books", "dvds"])
    expected = stats.ttest_rel(100.0 * ours, 100.0 * twin).confidence_interval()
    assert list(gain) == ["books"]
    assert interval(gain["books"]) == pytest.approx(expected)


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
        covered.append(abs(gain.value) < gain.margin)
    assert sum(covered) >= 93


@pytest.mark.parametrize(
    ("won", "lost", "verdict"),
    [(30, 5, "reproduced"), (2, 2, "not reproduced here"), (30, 28, "can't tell")],
)
def test_a_verdict_follows_the_interval(won, lost, verdict):
    """On Books the paper's gains are 2.3 and 1.6 points."""
    rows = [row(twin, won <= TEXTS) for twin in ("dcnn", "mccnn")]
    rows += [row(model, 400 - lost > TEXTS) for model in ("tf-dcnn", "tf-mccnn")]
    gains = claimed_gains(pd.DataFrame(rows)).query("dataset == 'Average'").set_index("claim")
    assert (
        gains["verdict"][["TF-DCNN beats DCNN", "TF-MCCNN beats MCCNN"]].tolist() == [verdict] * 2
    )
    assert gains["paper"]["TF-DCNN beats DCNN"] == pytest.approx(2.3)
    assert "Moving pooling helps" not in gains.index  # it has no runs


def test_each_stored_accuracy_is_the_mean_of_its_bits():
    for _, rows in read_results("tables").groupby("dataset"):
        assert 100 * unpack(rows).mean(1) == pytest.approx(rows["test_accuracy"], abs=0.006)
