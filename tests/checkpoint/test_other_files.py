"""tfvis deletes only what it wrote."""

import pytest

from tfvis import TfvisError
from tfvis.folders import removable, remove_checkpoint


@pytest.fixture
def parent(tmp_path, monkeypatch):
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    return tmp_path


def put(parent, *names):
    for name in names:
        (parent / name).parent.mkdir(parents=True, exist_ok=True)
        (parent / name).write_text('{"model_type": "bert"}')


def files(parent):
    return {path.relative_to(parent).as_posix() for path in parent.rglob("*") if path.is_file()}


def test_hidden_files_outlast_saving_replacing_and_removing(parent, random_model):
    theirs = {"mine/.env", "mine/.git/config", ".mine.draft/notes.txt"}
    put(parent, *theirs)
    random_model().save(parent / "mine")
    random_model().save(parent / "mine", overwrite=True)
    put(parent, "mine/thesis.tex")
    remove_checkpoint("mine")
    assert files(parent) == theirs | {"mine/thesis.tex"}


@pytest.mark.parametrize("place", ["bert", ".bert.previous"])
def test_another_programs_model_is_never_replaced_or_removed(parent, random_model, place):
    theirs = {f"{place}/config.json", f"{place}/model.safetensors"}
    put(parent, *theirs)
    with pytest.raises(TfvisError, match="no part of a tfvis checkpoint"):
        random_model().save(parent / "bert", overwrite=True)
    assert removable() == {}
    assert files(parent) == theirs
