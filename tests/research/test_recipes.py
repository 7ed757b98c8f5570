"""`tfvis train RECIPE` and `tfvis measure`, on small copies of the built-in recipes."""

import re

import pytest
from click.testing import CliRunner

import tfvis
from tfvis.cli.main import tfvis as command
from tfvis.research.student import Student


def run(*arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def small_copy(name, folder, **changes):
    recipe = re.sub(r"\b[1-9]\d{4,}\b", "100", run("recipe", name))
    recipe = re.sub(
        r"(?m)^(filters|transformable) = .*", lambda m: re.sub(r"[1-9]\d*", "12", m[0]), recipe
    )
    quick = {"batch_size": 32, "epochs": 3, "learning_rate": 0.01, "dropout": 0, "word_dropout": 0}
    for key, value in (quick | changes).items():
        recipe = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", recipe)
    (folder / "mine.toml").write_text(recipe)
    return folder / "mine.toml"


@pytest.mark.parametrize("name", ["sst2-tf-dcnn", "sst2-tf-mccnn-paper", "sentiment-tf-mccnn"])
def test_a_recipe_learns(name, small_data, tmp_path):
    recipe = small_copy(name, tmp_path)
    run("train", recipe, "--out", tmp_path / "model", "--data-dir", small_data)
    model = tfvis.load(tmp_path / "model")
    answers = model.predict(["the soup is awful", "the soup is great"])
    assert answers["label"].tolist() == ["negative", "positive"]
    assert model.atlas.public
    assert (len(model.vocabulary) < 100) == name.endswith("paper")
    if name.startswith("sentiment"):
        assert not model.network.output.bias.any()
        assert not model.network.words.weight[model.vocabulary.encode(["."])].any()


def test_an_interrupted_student_ends_as_an_unbroken_one(small_data, tmp_path, monkeypatch):
    train = [
        "train",
        small_copy("sentiment-mccnn", tmp_path, epochs=2, word_dropout=0.2),
        "--data-dir",
        small_data,
    ]
    run(*train, "--out", tmp_path / "unbroken")
    batches, drawn = Student.batches, []

    def failing_once(self, epoch):
        drawn.append(epoch)
        if len(drawn) == 4:
            raise MemoryError
        return batches(self, epoch)

    monkeypatch.setattr(Student, "batches", failing_once)
    with pytest.raises(MemoryError):
        run(*train, "--out", tmp_path / "resumed")
    run(*train, "--out", tmp_path / "resumed")
    assert drawn == [0, 1, 0, 1, 1]  # the first run, then the finishing one
    assert not list(tmp_path.glob(".*"))
    one, other = (tmp_path / name / "model.safetensors" for name in ("unbroken", "resumed"))
    assert one.read_bytes() == other.read_bytes()


def test_measuring_stores_nothing_unless_asked(small_data, tmp_path):
    model, data = tmp_path / "model", ["--data-dir", small_data]
    run("train", small_copy("trec-tf-dcnn", tmp_path), "--out", model, *data)
    config = model / "config.json"
    config.write_text(config.read_text().replace('"test_accuracy": 100.0', '"test_accuracy": 1.0'))
    assert "100.0% on 800 held-out texts" in run("measure", model, *data)
    assert tfvis.load(model).metrics["test_accuracy"] == 1
    run("measure", model, "--overwrite", *data)
    assert tfvis.load(model).metrics["test_accuracy"] == 100


def test_a_users_model_has_no_public_figures_to_measure(root):
    with pytest.raises(tfvis.TfvisError, match="not trained on a public dataset"):
        run("measure", root / "tests/checkpoint/version2/dcnn-chunks")


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"dataset": '"trec"'}, "sst2 and everyday only"),
        ({"dataset": '"everyday"'}, "neutral = true"),
        ({"repeats": "1\ngenerated = 5"}, "data.generated"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused_at_once(tmp_path, changes, said):
    with pytest.raises(tfvis.TfvisError, match=said):
        run("train", small_copy("sst2-dcnn", tmp_path, **changes), "--out", tmp_path / "model")
