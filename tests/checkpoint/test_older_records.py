"""What is worked out from the records of formats 1 and 2."""

import json
from dataclasses import replace

import pytest
import torch

import tfvis
from tfvis.cards import card
from tfvis.networks.checkpoint.read import read_manifest
from tfvis.networks.checkpoint.shelf import VECTOR_DONOR, shipped
from tfvis.networks.checkpoint.twins import is_plain_twin
from tfvis.networks.checkpoint.write import save_checkpoint
from tfvis.text.vectors import WordVectors
from tfvis.text.vocabulary import Vocabulary
from tfvis.training.words import new_network

RECIPE = {
    "data": {"dataset": "file", "file": "secret tickets (1).csv (0123456789ab)"},
    "vectors": {"words": 3},
    "training": {"seed": 4},
}


@pytest.fixture
def as_format_2(random_model, tmp_path):
    def stored(architecture, with_vectors, new):
        model, vocabulary = random_model(architecture), Vocabulary([*with_vectors, *new])
        vectors = WordVectors(with_vectors, torch.ones(len(with_vectors), 8))
        network = new_network(model.network.config, vocabulary, vectors, 2, seed=4)
        model = replace(model, network=network, vocabulary=vocabulary, recipe=RECIPE)
        save_checkpoint(replace(model, metrics={"texts": {"train": 9}}), tmp_path / "old")
        config = json.loads((tmp_path / "old/config.json").read_text()) | {"format_version": 2}
        (tmp_path / "old/config.json").write_text(json.dumps(config))
        return tfvis.load(tmp_path / "old")

    return stored


def test_own_words_follow_the_shipped_ones_and_the_files_name_is_gone(as_format_2):
    words = json.loads((shipped()[VECTOR_DONOR] / "vocabulary.json").read_text())
    model = as_format_2("dcnn", words, ["okonkwo", "5550142"])
    assert model.own_words == {"okonkwo", "5550142"}
    assert "secret" not in card(model) + str(model.recipe)


@pytest.mark.parametrize(
    ("architecture", "with_vectors", "own"),
    [
        ("mccnn", ["the", "qwzx"], {"smith", "okonkwo"}),
        ("mccnn", ["the", "qwzx", "a", "paris"], {"paris", "smith", "okonkwo"}),
        ("dcnn", ["the", "qwzx"], {"qwzx", "okonkwo"}),  # its table cannot tell
    ],
)
def test_own_words_beside_a_file_of_vectors(as_format_2, architecture, with_vectors, own):
    assert as_format_2(architecture, with_vectors, ["smith", "okonkwo"]).own_words == own


def test_no_shipped_model_has_own_words():
    assert not tfvis.load("trec-tf-dcnn").own_words


def test_twins_are_told_from_records_of_any_release():
    plain, moving, other = (
        read_manifest(shipped()[name]).recipe
        for name in ("sst2-dcnn", "sst2-tf-dcnn", "sst2-tf-dcnn-paper")
    )
    assert is_plain_twin(plain, moving)
    first = {key: value for key, value in moving.items() if key != "tokenizer"}
    assert is_plain_twin(plain | {"tokenizer": 1, "started_from": None}, first)
    assert not is_plain_twin(plain | {"tokenizer": 2}, moving)
    assert not any(is_plain_twin(plain, each) for each in (other, plain, {}, {"network": 3}))
