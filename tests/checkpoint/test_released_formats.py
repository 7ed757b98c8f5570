"""Checkpoints saved by released versions. Never regenerate them."""

import json
from pathlib import Path

import pytest

import tfvis
from tfvis.checkpoint.read import load_checkpoint

VERSION_1 = Path(__file__).parent / "version1"
PREDICTIONS = json.loads((VERSION_1 / "predictions.json").read_text())


@pytest.mark.parametrize("name", PREDICTIONS)
def test_version_1_opens_whole_and_predicts_the_same(name):
    predicted = tfvis.load(VERSION_1 / name).predict(PREDICTIONS[name])["p_positive"]
    assert predicted.tolist() == pytest.approx(list(PREDICTIONS[name].values()), abs=1e-5)
    assert load_checkpoint(VERSION_1 / name).atlas.texts == 3
