"""Checkpoints saved by released versions. Never regenerate them."""

import json
from pathlib import Path

import pytest

import tfvis

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("version", "name"),
    [(1, "dcnn-conv"), (1, "mccnn-pointer"), (2, "dcnn-chunks"), (3, "mccnn-band")],
)
def test_it_opens_whole_and_predicts_the_same(version, name):
    parent = HERE / f"version{version}"
    expected = json.loads((parent / "predictions.json").read_text())[name]
    predicted = tfvis.load(parent / name).predict(list(expected))["p_positive"]
    assert predicted.tolist() == pytest.approx(list(expected.values()), abs=1e-5)
    assert tfvis.load(parent / name).atlas.texts == 3


def test_format_3_keeps_what_it_knows_of_a_file():
    model = tfvis.load(HERE / "version3/mccnn-band")
    assert (model.ignore, model.own_words) == (("sent from my phone",), {"zorbomatic"})
    assert model.spellings == {"positive": "Positive"}
    assert model.seen == {model.row_hash("Good."), model.row_hash("Bad.")}
    assert model.held_out[model.row_hash("GOOD .")].tolist() == [0.125, 0.25, 0.625]
