import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tfvis.experiments.findings.claims import claims
from tfvis.experiments.findings.estimates import contrast
from tfvis.experiments.runs.plan import Run, fingerprint, plan, recipe_of
from tfvis.experiments.runs.results import finished, pack, read_results, record, unpack
from tfvis.training.recipe import is_plain_twin


def row(model, correct, dataset="books", seed=0):
    run = Run(model, dataset, seed)
    figures = {"test_accuracy": 100 * correct.mean(), "seconds": 1, "recipe": fingerprint(run)}
    return run._asdict() | pack(correct) | figures


def test_with_one_seed_the_interval_is_the_paired_one():
    chance = np.random.default_rng(0)
    twin = chance.random(2001) < 0.8
    ours = twin ^ (chance.random(2001) < 0.1)
    results = pd.DataFrame([row("tf-dcnn", ours), row("dcnn", twin)])
    gain = contrast(results, {"tf-dcnn": 1, "dcnn": -1}, ["books", "dvds"])
    interval = stats.ttest_rel(100.0 * ours, 100.0 * twin).confidence_interval()
    assert list(gain) == ["books"]
    assert (gain["books"].low, gain["books"].high) == pytest.approx(interval, abs=0.005)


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
def test_a_verdict_follows_the_interval(tmp_path, won, lost, verdict):
    """On Books the paper's gains are 2.3 and 1.6 points."""
    texts, path = np.arange(400), tmp_path / "results.csv"
    for twin in ("dcnn", "mccnn"):
        record(row(twin, texts >= won), path)
        record(row(f"tf-{twin}", texts < 400 - lost), path)
    found = claims(read_results(path))
    assert found["A TF model beats its plain twin"].verdict == verdict
    assert found["Each module helps"] == ("can't tell", "Too few runs.")


def test_a_changed_recipe_replaces_its_rows_and_no_others(tmp_path):
    path, right = tmp_path / "results.csv", np.ones(9, bool)
    for seed in (0, 1):
        record(row("dcnn", right, seed=seed) | {"recipe": "00000123"}, path)
    record(row("mccnn", right), path)
    assert finished(read_results(path), plan()) == {Run("mccnn", "books", 0)}
    record(row("dcnn", ~right), path)
    rows = read_results(path)[["model", "seed", "test_accuracy"]].to_numpy().tolist()
    assert rows == [["dcnn", 0, 0], ["mccnn", 0, 100]]


def test_a_tf_model_and_its_twin_share_every_setting_and_see_no_added_text():
    for run in plan():
        recipe = recipe_of(run)
        assert not (recipe.data.generated or recipe.data.teacher_sentences)
        if run.model in ("tf-dcnn", "tf-mccnn"):
            twin = recipe_of(run._replace(model=run.model[3:]))
            assert recipe.network.predictor == "conv"
            assert is_plain_twin(twin.model_dump(), of=recipe.model_dump())


def test_the_shipped_results_are_whole_and_current():
    results = read_results()
    assert len(finished(results, plan())) == len(plan()) == len(results)
    for _, rows in results.groupby("dataset"):
        assert 100 * unpack(rows).mean(1) == pytest.approx(rows["test_accuracy"], abs=0.006)
