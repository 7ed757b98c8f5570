import io
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import tfvis
from tfvis.cli.main import main
from tfvis.model import load


@pytest.fixture
def run(capsys, monkeypatch):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["tfvis", *map(str, arguments)])
        main()
        return capsys.readouterr().out

    return command


@pytest.fixture(scope="module")
def trained(tickets, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "tickets"
    command = [sys.executable, "-m", "tfvis", "train", tickets, "--out", folder, "--twin"]
    return folder, subprocess.check_output([*command, "--epochs=8"], text=True)


def read_csv(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def test_help_lists_the_maintainers_commands_apart(run):
    for_users, for_maintainers = run("--help").split("For maintainers:")
    assert "  predict " in for_users
    assert "  reproduce " in for_maintainers
    assert "  reproduce " not in for_users


def test_inspect(run):
    output = run("inspect", "sst2-tf-dcnn", "The film is not, to be fair, good, Zzyzx")
    assert output.startswith("negative")
    assert "not … good (negative)" in output
    assert "Unknown words: Zzyzx" in output


def test_predict_keeps_rows_and_columns_and_writes_no_formula(run, tmp_path):
    content = "My reviews\nID;Text;Label\n007;=1+1 caf\xe9 is great;Pos\n8;;neg\n;;\n9;null;\n"
    (tmp_path / "mine.csv").write_bytes(content.encode("cp1252"))
    table = read_csv(run("predict", "sst2-tf-dcnn", tmp_path / "mine.csv"))
    assert table["ID"].tolist() == ["007", "8", "9"]
    assert table["text"].tolist() == ["'=1+1 café is great", "", "null"]
    assert table["true_label"].tolist() == ["Pos", "neg", ""]
    assert table["problem"].tolist() == ["", "The text is empty.", ""]
    expected = tfvis.load("sst2-tf-dcnn").predict("=1+1 café is great")["p_positive"][0]
    assert float(table["p_positive"][0]) == pytest.approx(expected, abs=1e-5)


def test_evaluate_maps_labels(run, tmp_path):
    (tmp_path / "mine.tsv").write_text("text\tlabel\nwonderful\tup\nawful\tdown\nsuperb\tdown\n")
    flags = ["--map", "Up=positive", "--map", "down=negative"]
    output = run("evaluate", "sst2-tf-dcnn", tmp_path / "mine.tsv", *flags)
    assert "Accuracy: 66.7% on 3 texts" in output
    assert "truly negative: superb" in output


def test_training_on_a_file(trained, tickets, run):
    folder, report = trained
    model = load(folder)
    assert model.labels == ("billing", "bug", "praise")
    assert "zorbomatic" in model.vocabulary
    assert min(model.metrics["test_recall"].values()) > 60
    held_out = model.metrics["texts"]["test"]
    assert f"on {held_out} held-out texts" in report
    assert "baseline" in report
    assert "the offsets add nothing" in report
    assert tfvis.load(f"{folder}-twin").shapes().empty
    scored_again = run("evaluate", folder, tickets)
    assert f"{model.metrics['test_accuracy']}% on {held_out} texts" in scored_again


def test_training_rows_stay_out_when_other_columns_are_read(trained, tickets, run):
    report = run("evaluate", trained[0], tickets, "--text-column=id", "--text-column=body")
    assert f"% on {load(trained[0]).metrics['texts']['test']} texts" in report


def test_a_trained_model_opens_by_its_name(trained, monkeypatch):
    monkeypatch.setenv("TFVIS_MODELS", str(trained[0].parent))
    assert tfvis.load(trained[0].name).labels == ("billing", "bug", "praise")


def test_an_atlas_is_added(trained, tickets, run, tmp_path):
    copy = shutil.copytree(trained[0], tmp_path / "copy", ignore=shutil.ignore_patterns("atlas*"))
    run("atlas", copy, tickets)
    assert load(copy).atlas.texts == 150


def test_a_shipped_name_never_hides_a_trained_model(tickets, run, tmp_path, monkeypatch):
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path / "models"))
    file = shutil.copy(tickets, tmp_path / "sst2-dcnn.csv")
    assert "my-sst2-dcnn" in run("train", file, "--epochs=1", "--from=sst2-dcnn")
    assert tfvis.load("my-sst2-dcnn").labels == ("billing", "bug", "praise")


def test_python_trains_the_same_model(trained, tickets):
    table = pd.read_csv(tickets)
    model = tfvis.train(table["body"], table["team"].str.title(), epochs=8)
    expected = tfvis.load(trained[0]).predict(table["body"])
    pd.testing.assert_frame_equal(model.predict(table["body"]), expected, atol=1e-4)


def test_training_from_a_glove_file(tickets, run, tmp_path):
    (tmp_path / "glove.txt").write_text("invoice 1 0 0\ncrash 0 1 0\nunused 0 0 1\n")
    flags = ["--vectors", tmp_path / "glove.txt", "--architecture=dcnn", "--epochs=1"]
    run("train", tickets, "--out", tmp_path / "model", *flags)
    model = load(tmp_path / "model")
    assert "unused" in model.vocabulary
    assert model.network.words.embedding_dim == 3


def test_the_defaults_reach_80_percent_on_amazon_cells(data_dir, run, tmp_path):
    run("train", data_dir / "uci_sentences/amazon_cells_labelled.txt", "--out", tmp_path / "cells")
    assert load(tmp_path / "cells").metrics["test_accuracy"] >= 80


def test_figures(run, tmp_path):
    run("figures", "sst2-tf-dcnn", "--beside", "sst2-tf-mccnn", "--out", tmp_path, "--format=svg")
    assert ">ingeniously<" in (tmp_path / "figure5.svg").read_text()
    assert "(a) conv2, filter 1" in (tmp_path / "figure6.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inspect nobody good", "neither a folder nor a model's name"),
        ("inspect sst2-dcnn good --filter 999", "has filters 0 to"),
        ("predict sst2-dcnn nowhere.csv", "nowhere.csv"),
        ("predict sst2-dcnn {tickets} --text-column=title", "no column 'title'"),
        ("evaluate sst2-dcnn {tickets}", "tfvis train"),
        ("train {tickets} --out {trained}", "--overwrite"),
        ("train {tickets} --device=abacus", "abacus"),
        ("train nowhere.csv --architecture=dcnn", "neither a file nor"),
        ("train {tickets} --from=sst2-dcnn --twin", "no twin"),
        ("train trec-tf-dcnn --from=sst2-dcnn", "a file of your own"),
        ("app --public-url=example.edu", "a whole address"),
        ("predict", "Missing argument"),
    ],
)
def test_a_failure_is_one_line(run, capsys, tickets, trained, arguments, message):
    with pytest.raises(SystemExit) as stop:
        run(*(part.format(tickets=tickets, trained=trained[0]) for part in arguments.split()))
    (line,) = capsys.readouterr().err.splitlines()
    assert stop.value.code
    assert message in line
