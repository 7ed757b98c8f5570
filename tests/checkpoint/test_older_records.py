"""What is worked out from the records of formats 1 and 2."""

import json
from dataclasses import replace

import pytest

import tfvis
from tfvis.cards import card
from tfvis.folders import VECTOR_DONOR, shipped
from tfvis.library import Library
from tfvis.text.vocabulary import Vocabulary

RECIPE = {
    "data": {"dataset": "file", "file": "secret tickets (1).csv (0123456789ab)"},
    "vectors": {"words": 3, "file": "/secret/folder/vectors.txt"},
}


def stored_as_format_2(model, folder):
    model.save(folder)
    config = json.loads((folder / "config.json").read_text())
    config |= {"format_version": 2, "recipe": model.recipe}
    (folder / "config.json").write_text(json.dumps(config))
    return tfvis.load(folder)


def test_own_words_follow_the_shipped_ones_and_no_path_is_kept(random_model, tmp_path):
    words = json.loads((shipped()[VECTOR_DONOR] / "vocabulary.json").read_text())
    vocabulary = Vocabulary([*words, "okonkwo", "5550142"])
    model = replace(random_model(), vocabulary=vocabulary, recipe=RECIPE)
    model = stored_as_format_2(model, tmp_path / "old")
    assert model.own_words == {"okonkwo", "5550142"}
    assert "secret" not in card(model) + str(model.recipe)


def test_beside_a_file_of_vectors_any_word_that_may_be_own_counts(random_model, tmp_path):
    vocabulary = Vocabulary(["the", "qwzx", "a", "paris", "okonkwo"])
    model = replace(random_model(), vocabulary=vocabulary, recipe=RECIPE)
    assert stored_as_format_2(model, tmp_path / "old").own_words == {"qwzx", "paris", "okonkwo"}


def test_no_shipped_model_has_own_words():
    assert not tfvis.load("trec-tf-dcnn").own_words


@pytest.mark.parametrize(
    ("unrecorded", "twin"), [({"tokenizer": 1}, "plain"), ({"tokenizer": 2}, None)]
)
def test_twins_are_told_from_records_of_any_release(random_model, tmp_path, unrecorded, twin):
    plain = {"network": {"transformable": [0]}, "started_from": None} | unrecorded
    replace(random_model(), recipe=plain).save(tmp_path / "plain")
    replace(random_model(), recipe={"network": 3}).save(tmp_path / "odd")
    moving = replace(random_model(), recipe={"network": {"transformable": [4]}})
    assert Library([tmp_path]).twin_of(moving) == twin
