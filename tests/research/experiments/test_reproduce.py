"""`tfvis reproduce`, end to end, on a tiny stand-in for the Kitchen reviews."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import dask
import pandas as pd
import psutil
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

from tfvis import TfvisError, load
from tfvis.cli.main import tfvis
from tfvis.paper import read_results
from tfvis.research.experiments import but_filter, scope, tables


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
    assert output.splitlines()[1:] == [
        f"  model tf-dcnn, dataset kitchen, seed {n}" for n in (1, 2)
    ]
    assert len(pd.read_csv(first_seed / "results.csv")) == 1


def test_a_report_is_of_the_runs_that_are_done(first_seed):
    accuracy = pd.read_csv(first_seed / "results.csv")["test_accuracy"].item()
    report = reproduce("--report", "--results", first_seed / "results.csv")
    assert f"(81.3) | {accuracy:.1f} (81.2) |" in report


def test_a_kept_checkpoint_is_replaced_only_with_overwrite(kitchen, first_seed, tmp_path):
    with pytest.raises(TfvisError, match="already"):
        reproduce(*cell(kitchen, tmp_path / "new.csv"), "--keep-checkpoints", first_seed)


def test_a_cluster_that_loses_a_worker_gives_the_local_result(kitchen, first_seed, tmp_path):
    results = tmp_path / "results.csv"
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, local_directory=tmp_path, **settings) as cluster,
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


def test_a_trial_records_its_dev_accuracy_alone(kitchen):
    trial = next(t for t in tables.trials() if (t["model"], t["dataset"]) == ("tf-dcnn", "kitchen"))
    (row,) = tables.perform_trial(trial, kitchen)
    assert set(trial | row) == set(read_results("tuning"))
    assert row["dev_accuracy"] >= 90


def test_a_scope_run_has_a_row_for_each_gap(data_dir, monkeypatch):
    monkeypatch.setattr(scope, "SENTENCES_AN_EPOCH", 32)
    monkeypatch.setitem(scope.PROTOCOL["scope"], "training", {"epochs": 1})
    rows = scope.perform({"model": "mccnn-dilated", "seed": 0}, data_dir)
    assert [row["gap"] for row in rows] == list(range(13))
    filters, output = 16 * sum(128 * width + 1 for width in (5, 6, 7)), 48 * 2 + 2
    assert rows[0]["parameters"] == filters + output


def test_the_count_of_pairs_on_a_known_filter(known_model):
    texts = ["it is not so very good", "not so good", "not good", "it is good"]
    rows = {row.pop("word"): row for row in but_filter.count(known_model, texts, {"good"}, 0)}
    counts = {"chosen": 2, "best": 2, "any": 2, "praise": 2, "together": 2}
    assert rows["not"] == {"sentences": 3} | counts
    assert rows["is"] == {"sentences": 2} | dict.fromkeys(counts, 0)


def test_the_stored_counts_for_but_are_the_shipped_models(data_dir, monkeypatch):
    dataset = but_filter.load_dataset("sst2", data_dir)
    with_but = replace(dataset, test=[row for row in dataset.test if "but" in row.text.lower()])
    monkeypatch.setattr(but_filter, "load_dataset", lambda *_: with_but)
    run = {"model": "trained", "seed": 0}
    (row,) = (row for row in but_filter.perform(run, data_dir) if row["word"] == "but")
    assert run | row in read_results("but").to_dict("records")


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
    installed = read_results("tables")
    reproduce("--dataset=kitchen", "--model=nbow", "--data-dir", kitchen)
    assert pd.read_csv("tfvis-tables.csv")["model"].tolist() == ["nbow"]
    assert read_results("tables").equals(installed)
    assert "from 283 runs" in reproduce("--report")


def test_a_file_that_holds_something_else_is_left_alone(kitchen, tmp_path):
    (tmp_path / "mine.csv").write_text("text,label\nfine,1\n")
    with pytest.raises(TfvisError, match="not this experiment's results file"):
        reproduce(*cell(kitchen, tmp_path / "mine.csv"))
    assert (tmp_path / "mine.csv").read_text() == "text,label\nfine,1\n"
