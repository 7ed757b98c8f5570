"""`tfvis reproduce`, end to end, on a tiny stand-in for the Kitchen reviews."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import dask
import pandas as pd
import psutil
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

from tfvis import TfvisError, load
from tfvis.cli.main import tfvis
from tfvis.research.experiments.runs.perform import perform_trial
from tfvis.research.experiments.runs.protocol import protocol
from tfvis.research.experiments.runs.results import TABLES, TRIALS
from tfvis.research.experiments.runs.tuning import trials
from tfvis.research.experiments.scope.contenders import ScopeRun
from tfvis.research.experiments.scope.contest import perform_scope


@pytest.fixture(scope="module")
def kitchen(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)
    (folder / "amazon").mkdir()
    cues, filler = (["awful", "broke"], ["superb", "love"]), "the pan it my and was".split()
    for split, count in (("train", 400), ("test", 40)):
        lines = []
        for label in [0, 1] * (count // 2):
            words = chance.choices(filler, k=5) + chance.choices(cues[label], k=2)
            lines.append(f"{label}\t{' '.join(chance.sample(words, 7))}\n")
        (folder / f"amazon/kitchen_housewares.task.{split}").write_text("".join(lines))
    return folder


def reproduce(*flags):
    result = CliRunner().invoke(tfvis, ["reproduce", *map(str, flags)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def cell(kitchen, results):
    return ["--dataset=kitchen", "--model=tf-dcnn", "--data-dir", kitchen, "--results", results]


@pytest.fixture(scope="module")
def first_seed(kitchen, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    reproduce(*cell(kitchen, folder / "results.csv"), "--seed=0", "--keep-checkpoints", folder)
    return folder


def test_a_run_leaves_its_row_and_a_model_that_agrees_with_it(kitchen, first_seed):
    (row,) = pd.read_csv(first_seed / "results.csv").itertuples()
    lines = (kitchen / "amazon/kitchen_housewares.task.test").read_text().splitlines()
    model, truth = load(first_seed / "kitchen-tf-dcnn-seed0"), ["negative", "positive"] * 20
    assert (row.model, row.dataset, row.seed) == ("tf-dcnn", "kitchen", 0)
    assert row.test_accuracy >= 90
    for offsets, recorded in (
        ("all", row.test_accuracy),
        ("static", row.test_dynamic_off),
        ("none", row.test_offsets_off),
    ):
        labels = model.predict([line[2:] for line in lines], offsets)["label"]
        assert 100 * (labels == truth).mean() == pytest.approx(recorded)
    places = model.shapes().query("layer == 'conv1'").groupby("filter")["location"]
    span = (places.max() - places.min()).mean()
    assert span - 2 == pytest.approx(row.conv1_span_change, abs=1e-3)


def test_the_plan_leaves_out_what_is_done_and_runs_nothing(kitchen, first_seed):
    output = reproduce(*cell(kitchen, first_seed / "results.csv"), "--plan")
    assert "kitchen: tf-dcnn [1 2]\nEstimated time" in output
    assert len(pd.read_csv(first_seed / "results.csv")) == 1


def test_a_cluster_that_loses_a_worker_gives_the_local_result(kitchen, first_seed, tmp_path):
    results = tmp_path / "results.csv"
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, local_directory=tmp_path, **settings) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor() as pool,
    ):
        flags = [*cell(kitchen, results), "--seed=0", "--scheduler", cluster.scheduler_address]
        command = pool.submit(reproduce, *flags)

        def process_if_busy(dask_worker):
            return dask_worker.state.executing_count and psutil.Process().pid

        while not (busy := [pid for pid in client.run(process_if_busy).values() if pid]):
            assert not command.done(), command.result()
            time.sleep(0.02)
        psutil.Process(busy[0]).kill()
        assert not results.exists()
        command.result()
    ours, local = (pd.read_csv(path) for path in (results, first_seed / "results.csv"))
    pd.testing.assert_frame_equal(ours.drop(columns="seconds"), local.drop(columns="seconds"))


def test_a_scheduler_that_stops_is_named(kitchen, tmp_path):
    settings = {"processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "1s"}),
        ThreadPoolExecutor() as pool,
    ):
        with LocalCluster(n_workers=0, dashboard_address="127.0.0.1:0", **settings) as cluster:
            flags = [*cell(kitchen, tmp_path / "r.csv"), "--scheduler", cluster.scheduler_address]
            command = pool.submit(reproduce, *flags)
            while not cluster.scheduler.tasks:
                assert not command.done(), command.result()
                time.sleep(0.02)
        with pytest.raises(TfvisError, match=r"The scheduler at .*127\.0\.0\.1.* stopped"):
            command.result()


def test_a_trial_records_its_dev_accuracy_alone(kitchen, tmp_path):
    trial = next(each for each in trials() if (each.model, each.dataset) == ("tf-mccnn", "kitchen"))
    TRIALS.record(trial, perform_trial(trial, kitchen, None), tmp_path / "tuning.csv")
    flags = ["--experiment=tuning", "--dataset=kitchen", "--model=tf-mccnn", "--plan"]
    assert reproduce(*flags, "--results", tmp_path / "tuning.csv").startswith("1 of 2 run(s)")
    assert pd.read_csv(tmp_path / "tuning.csv")["dev_accuracy"].item() >= 90


def test_a_scope_run_has_a_row_for_each_gap(data_dir, monkeypatch):
    monkeypatch.setitem(protocol()["scope"]["data"], "scope", 64)
    monkeypatch.setitem(protocol()["scope"], "training", {"epochs": 1})
    rows = perform_scope(ScopeRun("mccnn-wide", 0), data_dir, None)
    assert [row["gap"] for row in rows] == list(range(13))
    filters, output = 16 * sum(128 * width + 1 for width in (17, 18, 19)), 48 * 2 + 2
    assert rows[0]["parameters"] == filters + output


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model=rntn"], "Choose from: .*tf-dcnn"),
        (["--dataset=imdb", "--seed=2"], "Choose from: 0"),
        (["--dataset=books"], r"books\.task\.train is missing"),
        (["--experiment=scope", "--dataset=books"], "takes no --dataset"),
        (["--experiment=scope", "--keep-checkpoints=kept"], "only for the tables"),
        (["--report"], "does not exist"),
    ],
)
def test_mistakes_are_named(tmp_path, flags, message):
    with pytest.raises(TfvisError, match=message):
        reproduce(*flags, "--data-dir", tmp_path, "--results", tmp_path / "results.csv")


def test_with_no_results_file_named_the_installed_one_is_only_read(kitchen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    installed = TABLES.shipped.read_bytes()
    reproduce("--dataset=kitchen", "--model=nbow", "--data-dir", kitchen)
    assert pd.read_csv("tfvis-tables.csv")["model"].tolist() == ["nbow"]
    assert TABLES.shipped.read_bytes() == installed
    assert "208 are done" in reproduce("--report")


def test_a_file_that_holds_something_else_is_left_alone(kitchen, tmp_path):
    (tmp_path / "mine.csv").write_text("text,label\nfine,1\n")
    with pytest.raises(TfvisError, match="not this experiment's results file"):
        reproduce(*cell(kitchen, tmp_path / "mine.csv"))
    assert (tmp_path / "mine.csv").read_text() == "text,label\nfine,1\n"
