"""`tfvis train` and `tfvis measure`, on an edited copy of a shipped recipe."""

import json

import pytest
from click.testing import CliRunner

from tfvis import TfvisError
from tfvis.cli.main import tfvis


def run(*arguments):
    result = CliRunner().invoke(tfvis, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_an_edited_recipe_trains_and_is_measured_again(tmp_path):
    (tmp_path / "trec").mkdir()
    questions = "HUM:ind Who wrote it ?\nLOC:city Where is it ?\n"
    (tmp_path / "trec/train_5500.label").write_text(questions * 500)
    (tmp_path / "trec/TREC_10.label").write_text(questions * 250)
    recipe = run("recipe", "trec-tf-dcnn").replace('"encoder"', '"shipped"').replace("128", "8")
    (tmp_path / "mine.toml").write_text(recipe)
    model, data = tmp_path / "model", ["--data-dir", tmp_path]
    run("train", tmp_path / "mine.toml", "--epochs=4", "--out", model, *data)
    trained = (model / "config.json").read_text()
    assert json.loads(trained)["metrics"]["test_accuracy"] == 100

    assert "Skip captures in real text" in run("measure", model, *data)
    assert (model / "config.json").read_text() == trained
    run("measure", model, "--overwrite", *data)
    assert "real_captures" in json.loads((model / "config.json").read_text())["metrics"]


def test_a_users_model_has_no_public_figures_to_measure(root):
    with pytest.raises(TfvisError, match="not trained on a public dataset"):
        run("measure", root / "tests/checkpoint/version2/dcnn-chunks")
