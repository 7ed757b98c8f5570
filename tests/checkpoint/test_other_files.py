"""tfvis deletes only what it wrote."""

import pytest

from tfvis import TfvisError
from tfvis.folders import ATLAS, FILES


def put(parent, *names):
    for name in names:
        (parent / name).parent.mkdir(parents=True, exist_ok=True)
        (parent / name).write_text('{"model_type": "bert"}')


def files(parent):
    return {path.relative_to(parent).as_posix() for path in parent.rglob("*") if path.is_file()}


def test_hidden_files_outlast_saving_and_replacing(tmp_path, random_model):
    theirs = {"mine/.env", "mine/.git/config", ".mine.draft/notes.txt"}
    put(tmp_path, *theirs)
    random_model().save(tmp_path / "mine")
    random_model().save(tmp_path / "mine", overwrite=True)
    assert files(tmp_path) == theirs | {f"mine/{name}" for name in FILES if name != ATLAS}


@pytest.mark.parametrize("place", ["bert", ".bert.previous"])
def test_another_programs_model_is_never_replaced(tmp_path, random_model, place):
    theirs = {f"{place}/config.json", f"{place}/model.safetensors"}
    put(tmp_path, *theirs)
    with pytest.raises(TfvisError, match="no part of a tfvis checkpoint"):
        random_model().save(tmp_path / "bert", overwrite=True)
    assert files(tmp_path) == theirs
