import copy
from dataclasses import replace

import pytest

from tfvis.cards import card
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.training import held_out_summary


@pytest.fixture(scope="module")
def model():
    return load_checkpoint("sst2-tf-dcnn", with_atlas=False)


def without_each_key(record):
    for key, value in record.items():
        yield {k: v for k, v in record.items() if k != key}
        if isinstance(value, dict):
            yield from (record | {key: inner} for inner in without_each_key(value))


@pytest.mark.parametrize("field", ["recipe", "metrics"])
def test_a_record_may_lack_any_key(model, field):
    for record in [{}, *without_each_key(getattr(model, field))]:
        changed = replace(model, **{field: record})
        assert "DCNN, 30,002 words" in card(changed)
        assert held_out_summary(changed) in card(changed)


def test_what_is_recorded_is_still_said(model):
    metrics = {key: value for key, value in model.metrics.items() if key != "test_recall"}
    lost = set(card(model).splitlines()) - set(card(replace(model, metrics=metrics)).splitlines())
    assert [line.split(":")[0] for line in lost] == ["- **Recall"]


@pytest.mark.parametrize(
    ("baseline", "differs", "majority", "said"),
    [
        (80.0, True, 50.0, "The baseline wins. "),
        (71.0, False, 50.0, "The baseline wins, though that may be chance."),
        (60.0, True, 75.0, "gives 75.0%, which beats this model."),
    ],
)
def test_a_simpler_rival_that_wins_is_named(model, baseline, differs, majority, said):
    rivals = {"baseline_accuracy": baseline, "baseline_differs": differs, "test_majority": majority}
    metrics = model.metrics | rivals | {"test_accuracy": 70.0, "baseline_interval": [55, 85]}
    assert said in held_out_summary(replace(model, metrics=metrics))


def test_a_model_that_started_from_another_says_so(model):
    recipe = copy.deepcopy(model.recipe) | {"started_from": "parent"}
    recipe["data"] = {"dataset": "file", "file": "mine"}
    text = card(replace(model, recipe=recipe))
    assert "It started from parent." in text
    assert "No teacher" not in text
