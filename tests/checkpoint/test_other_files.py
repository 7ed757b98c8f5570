"""tfvis deletes only what it wrote."""

import pytest

from tfvis import TfvisError
from tfvis.networks.checkpoint import (
    removable,
    remove_checkpoint,
    remove_unfinished,
    unfinished,
)
from tfvis.networks.checkpoint.removal import STATE_FILE, claimed
from tfvis.networks.checkpoint.write import save_checkpoint


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    return tmp_path


def put(shelf, *names):
    for name in names:
        (shelf / name).parent.mkdir(parents=True, exist_ok=True)
        (shelf / name).write_text('{"model_type": "bert"}')


def files(shelf):
    return {path.relative_to(shelf).as_posix() for path in shelf.rglob("*") if path.is_file()}


def test_hidden_files_outlast_saving_replacing_and_removing(shelf, random_model):
    theirs = {"mine/.env", "mine/.git/config", ".mine.draft/notes.txt"}
    put(shelf, *theirs)
    save_checkpoint(random_model(), shelf / "mine")
    save_checkpoint(random_model(), shelf / "mine", overwrite=True)
    put(shelf, "mine/thesis.tex")
    remove_checkpoint("mine")
    assert files(shelf) == theirs | {"mine/thesis.tex"}


@pytest.mark.parametrize("place", ["bert", ".bert.previous"])
def test_another_programs_model_is_never_replaced_or_removed(shelf, random_model, place):
    theirs = {f"{place}/config.json", f"{place}/model.safetensors"}
    put(shelf, *theirs)
    with pytest.raises(TfvisError, match="no part of a tfvis checkpoint"):
        save_checkpoint(random_model(), shelf / "bert", overwrite=True)
    assert removable() == {}
    assert files(shelf) == theirs


def test_a_cancelled_run_is_listed_and_removed(shelf):
    put(shelf, ".mine.training/notes.txt", ".theirs.training/log")
    with claimed(shelf / "mine"):
        put(shelf, f".mine.training/measured/{STATE_FILE}")
        assert unfinished() == {}
    assert unfinished() == {"mine": 22}
    remove_unfinished("mine")
    assert files(shelf) == {".mine.training/notes.txt", ".theirs.training/log"}
    with pytest.raises(TfvisError, match="no cancelled run"):
        remove_unfinished("theirs")
