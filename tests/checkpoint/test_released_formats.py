"""Checkpoints saved by released versions. Never regenerate them."""

import json
from pathlib import Path

import pytest

import tfvis
from tfvis.networks.checkpoint.read import load_checkpoint

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("version", "name"), [(1, "dcnn-conv"), (1, "mccnn-pointer"), (2, "dcnn-chunks")]
)
def test_it_opens_whole_and_predicts_the_same(version, name):
    shelf = HERE / f"version{version}"
    expected = json.loads((shelf / "predictions.json").read_text())[name]
    predicted = tfvis.load(shelf / name).predict(list(expected))["p_positive"]
    assert predicted.tolist() == pytest.approx(list(expected.values()), abs=1e-5)
    assert load_checkpoint(shelf / name).atlas.texts == 3
