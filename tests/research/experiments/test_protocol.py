"""The runs are fair, and are those behind the stored results."""

import hashlib
import json
from collections import Counter

import pytest

from tfvis.paper import read_results
from tfvis.research.experiments import EXPERIMENTS, scope, scope_text, tables
from tfvis.research.probes import REPORTED, TUNING
from tfvis.text.tokens import TOKENIZERS

split = TOKENIZERS[1].split


def digest(rows):
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_stored_results_have_every_run_and_no_other(name):
    runs = EXPERIMENTS[name][0]()
    stored = read_results(name)[list(runs[0])].drop_duplicates().to_dict("records")
    assert sorted(map(str, stored)) == sorted(map(str, runs))


@pytest.mark.parametrize("twin", ["dcnn", "mccnn"])
def test_a_tf_model_and_its_twin_share_every_setting_and_have_as_many_trials(twin):
    for dataset in tables.DATASETS:
        plain, moving = (tables.recipe_of(model, dataset, 0) for model in (twin, f"tf-{twin}"))
        assert moving.network.predictor == "conv"
        ours, expected = (
            each.model_dump(exclude="description") for each in (plain, moving.plain_twin())
        )
        assert ours == expected
    counts = Counter(trial["model"] for trial in tables.trials())
    assert counts[twin] == counts[f"tf-{twin}"]


@pytest.mark.parametrize("twin", ["dcnn", "mccnn"])
def test_the_protocol_keeps_each_change_that_did_better_on_dev(twin):
    recipe, tuning = tables.recipe_of(f"tf-{twin}", "books", 0), tables.PROTOCOL["tuning"]
    chosen = recipe.network.model_dump() | recipe.training.model_dump()
    names = ["model", "ending", *tuning["start"]]
    means = read_results("tuning").groupby(names)["dev_accuracy"].mean()
    start = tuning["start"].values()
    by_ending = means.xs((f"tf-{twin}", *start), level=["model", *tuning["start"]])
    assert by_ending.idxmax() == chosen["ending"]
    for model in (twin, f"tf-{twin}"):
        own = means[model, chosen["ending"]]
        for name, value in tuning["changes"][model].items():
            is_better = own[*(tuning["start"] | {name: value}).values()] > own[*start]
            assert (chosen[name] == value) == is_better


def test_the_scope_tasks_test_sentences_are_those_that_were_measured():
    for wording, gaps, expected in (
        (REPORTED, 13, "e8afae3c5e034027"),
        (TUNING, 7, "98fbc1923d4da7f9"),
    ):
        rows = [row for gap in range(gaps) for row in scope_text.scope_sentences(wording, gap)]
        assert digest([(split(text), label) for text, label in rows]) == expected


def test_the_scope_tasks_training_text_is_that_which_was_measured(data_dir):
    tokens, labels = scope_text.Writer(data_dir).write(scope.SENTENCES_AN_EPOCH, seed=0)
    assert digest(list(zip(tokens, labels, strict=True))) == "3635d41d3a001b72"
    held_out = {*REPORTED.good, *REPORTED.bad}
    assert all(map(held_out.isdisjoint, tokens))


def test_no_plain_filter_can_read_across_the_scope_tasks_clauses():
    adjectives, widest = REPORTED.bad + REPORTED.good, 7 + scope.REACH
    for gap in range(scope.REACH + 1):
        for tokens in (split(row.text) for row in scope_text.scope_sentences(REPORTED, gap)):
            negator = tokens.index("not")
            own, other = (i - negator for i, word in enumerate(tokens) if word in adjectives)
            own, other = (other, own) if own < 0 else (own, other)
            assert own == gap + 1
            assert abs(other) >= widest
