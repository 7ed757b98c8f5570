import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import tfvis
from tfvis.corpus.atlas.build import build_atlas
from tfvis.library import Library

FILES = ["config.json", "vocabulary.json", "model.safetensors", "history.safetensors", "atlas.json"]


@pytest.fixture
def folder(tmp_path, random_model, texts):
    model = random_model()
    replace(model, atlas=build_atlas(model, texts)).save(tmp_path / "mine")
    return tmp_path / "mine"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_saved_model_gives_the_same_results(any_model, tmp_path, texts):
    any_model.save(tmp_path / "model")
    before, after = any_model, tfvis.load(tmp_path / "model")
    pd.testing.assert_frame_equal(after.predict(texts), before.predict(texts))
    pd.testing.assert_frame_equal(after.shapes(), before.shapes())


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_named(folder, name):
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(tfvis.TfvisError, match=f"{name} is damaged"):
        tfvis.load(folder)


@pytest.mark.parametrize("name", FILES[:-1])
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(tfvis.TfvisError, match=f"{name} is missing"):
        tfvis.load(folder)


def test_the_atlas_is_optional(folder):
    (folder / "atlas.json").unlink()
    assert tfvis.load(folder).atlas is None


@pytest.mark.parametrize("field", ["format_version", "tokenizer_version"])
def test_a_newer_checkpoint_asks_for_an_upgrade(folder, field):
    config = json.loads((folder / "config.json").read_text()) | {field: 99, "novelty": 1}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(tfvis.TfvisError, match=r"config\.json has \w+ version 99, newer"):
        tfvis.load(folder)


def test_duplicate_labels_are_damage(folder):
    config = json.loads((folder / "config.json").read_text()) | {"labels": ["same", "same"]}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(tfvis.TfvisError, match="labels: two of them are the same"):
        tfvis.load(folder)


@pytest.mark.parametrize(
    "claim", [{"filters": [10**7, 6]}, {"filters": [6, 10**9]}, {"reach": [10**10, 1]}], ids=str
)
def test_a_size_that_the_weights_do_not_have_is_refused_before_it_is_built(folder, claim):
    config = json.loads((folder / "config.json").read_text())
    config["network"] |= claim
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(tfvis.TfvisError, match="do not fit the weights") as refusal:
        tfvis.load(folder)
    assert "larger than its weights" in str(refusal.value.__cause__)


def test_the_next_save_removes_what_a_killed_one_left(folder, random_model):
    killed = (
        "import os, sys; from pathlib import Path; from tfvis import files, folders\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "folders.write_folder(Path(sys.argv[1]), {'model.safetensors': b'weights'}, True)"
    )
    assert subprocess.run([sys.executable, "-c", killed, folder], check=False).returncode == 9
    assert len(list(folder.parent.iterdir())) == 2
    random_model().save(str(folder), overwrite=True)
    assert list(folder.parent.iterdir()) == [folder]


def test_a_model_is_the_same_after_pickling():
    model = tfvis.load(Path(__file__).with_name("version3") / "mccnn-band")
    texts = ["Goood film. Sent from my phone", "not zorbomatic"]
    copy = pickle.loads(pickle.dumps(model))
    pd.testing.assert_frame_equal(copy.explain(texts), model.explain(texts))
    assert (copy.ignore, copy.own_words) == (model.ignore, model.own_words)


def test_a_model_needs_no_records(folder):
    config = json.loads((folder / "config.json").read_text())
    del config["recipe"], config["metrics"]
    (folder / "config.json").write_text(json.dumps(config))
    library = Library([folder.parent])
    assert library.twin_of(library.open("mine")) is None


@pytest.mark.parametrize(
    "name", [None, 3, ["mine"], b"mine", "a\0b", "x" * 999], ids=lambda n: repr(n)[:9]
)
def test_what_cannot_name_a_model_is_refused(name):
    with pytest.raises(tfvis.TfvisError, match="a model's name"):
        tfvis.load(name)


def test_a_folder_of_other_things_does_not_hide_a_trained_model(folder, monkeypatch):
    (folder.parent / "project/mine").mkdir(parents=True)
    monkeypatch.chdir(folder.parent / "project")
    monkeypatch.setenv("TFVIS_MODELS", str(folder.parent))
    assert tfvis.load("mine").labels == ("negative", "positive")


def test_the_library_knows_the_twins():
    library = Library([])
    names = ["sst2-dcnn", "sst2-mccnn", "sst2-tf-dcnn", "trec-tf-dcnn"]
    assert [library.is_twin(name) for name in names] == [True, True, False, False]


def test_nothing_is_overwritten_without_the_flag_and_other_files_never(folder, random_model):
    with pytest.raises(tfvis.TfvisError, match="already holds a checkpoint"):
        random_model().save(folder)
    (folder / "thesis.tex").touch()
    with pytest.raises(tfvis.TfvisError, match=r"thesis\.tex"):
        random_model().save(folder, overwrite=True)


def test_a_full_disk_leaves_the_old_checkpoint(folder, random_model, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = contents(folder)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(tfvis.TfvisError, match="no space"):
        random_model().save(folder, overwrite=True)
    assert contents(folder) == before
    assert list(folder.parent.iterdir()) == [folder]


def test_a_kill_between_the_two_renames_leaves_the_old_checkpoint(
    folder, random_model, monkeypatch
):
    def rename_once(path, target):
        if path.name.endswith("draft"):
            raise KeyboardInterrupt
        os.replace(path, target)  # noqa: PTH105

    before = tfvis.load(folder).shapes()
    monkeypatch.setattr(Path, "rename", rename_once)
    with pytest.raises(KeyboardInterrupt):
        random_model().save(folder, overwrite=True)
    monkeypatch.setenv("TFVIS_MODELS", str(folder.parent))
    for model in (folder, "mine"):
        pd.testing.assert_frame_equal(tfvis.load(model).shapes(), before)
    assert Library([folder.parent]).open("mine").name == "mine"


def test_the_library_reports_a_damaged_model_and_lists_the_others(folder, random_model):
    for name in ("broken", "sst2-dcnn"):
        random_model().save(folder.parent / name)
    (folder.parent / "broken" / "model.safetensors").write_bytes(b"oops")
    library = Library([folder.parent])
    assert library.names[-2:] == ["mine", "sst2-dcnn (2)"]
    assert len(library.problems) == 1
    assert "model.safetensors is damaged" in library.problems[0]
