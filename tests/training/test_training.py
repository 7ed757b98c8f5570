import pytest

from tfvis import TfvisError
from tfvis.tables.columns import find_columns
from tfvis.tables.opening import read_table
from tfvis.tables.own import OwnTexts
from tfvis.training.recipe import is_plain_twin, read_recipe, recipe_names, recipe_path
from tfvis.training.splitting import split_for_training


def split(table):
    return split_for_training(OwnTexts.of(table, find_columns(table)), seed=0)


@pytest.mark.parametrize("name", recipe_names())
def test_every_recipe_reads(name):
    assert read_recipe(name).description


@pytest.mark.parametrize("architecture", ["dcnn", "mccnn"])
def test_a_twins_recipe_differs_only_in_its_offsets(architecture):
    plain, moving = (read_recipe(f"sst2-{p}{architecture}").model_dump() for p in ("", "tf-"))
    assert is_plain_twin(plain, moving)
    assert not is_plain_twin(plain, read_recipe("sst2-tf-dcnn-paper").model_dump())


def test_a_mistake_in_a_recipe_is_located(tmp_path):
    text = recipe_path("file-dcnn").read_text().replace("patience", "patients")
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(TfvisError, match=r"mine\.toml: training\.patients"):
        read_recipe(str(tmp_path / "mine.toml"))


def test_copies_of_a_text_stay_in_one_split():
    lines = [f"{word} number {n % 10},{word}" for word in ("yes", "no") for n in range(40)]
    dataset = split(read_table("\n".join(["text,label", *lines]).encode(), "mine.csv"))
    parts = [set(rows) for rows in (dataset.train, dataset.dev, dataset.test)]
    assert sum(map(len, parts)) == 20
    assert all({row.label for row in part} == {0, 1} for part in parts)
