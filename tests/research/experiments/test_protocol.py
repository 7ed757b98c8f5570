from collections import Counter

import numpy as np
import pytest

from tfvis.negation.wording import REPORTED
from tfvis.networks.checkpoint.twins import is_plain_twin
from tfvis.research.experiments.catalogue import EXPERIMENTS
from tfvis.research.experiments.runs.plan import Run, table_runs
from tfvis.research.experiments.runs.protocol import fingerprint
from tfvis.research.experiments.runs.results import (
    SCOPE,
    TABLES,
    TRIALS,
    current,
    pack,
    unfinished,
    unpack,
)
from tfvis.research.experiments.runs.tuning import TUNED, best_settings, trials
from tfvis.research.experiments.scope.contenders import REACH, TESTED_GAPS, scope_runs
from tfvis.research.experiments.scope.contest import held_apart
from tfvis.research.training.recipe import GuidedSettings, Recipe
from tfvis.text.tokens import LATEST_TOKENIZER

RUN = Run("tf-dcnn", "books", 0)


def with_training_class(kind):
    """RUN's recipe, as a later version of the code would read the same protocol."""

    class Later(Recipe):
        training: kind

    return Later.model_validate(RUN.to_recipe().model_dump(exclude_unset=True))


def test_a_changed_default_changes_the_fingerprint():
    class Changed(GuidedSettings):
        pooling_static_step: float = 0.01

    class TurnedOff(GuidedSettings):
        pooling_static_step: float = 0

    kinds = (GuidedSettings, Changed, TurnedOff)
    assert len({fingerprint(with_training_class(kind)) for kind in kinds}) == 3


def test_a_new_setting_that_is_off_or_another_seed_leaves_the_fingerprint():
    class Extended(GuidedSettings):
        new_weight: float = 0

    recipes = (RUN.to_recipe(), with_training_class(Extended), RUN._replace(seed=2).to_recipe())
    assert len(set(map(fingerprint, recipes))) == 1


def test_a_changed_recipe_replaces_its_rows_and_no_others(tmp_path):
    path, runs = tmp_path / "results.csv", [RUN, RUN._replace(seed=1), RUN._replace(model="mccnn")]
    figures = pack(np.ones(9, bool)) | {"seconds": 1}
    for run in runs:
        TABLES.record(run, [figures | {"test_accuracy": 100}], path)
    path.write_text(path.read_text().replace(fingerprint(RUN.to_recipe()), "00000123"))
    assert unfinished(TABLES.read(path), runs) == runs[:2]
    assert current(TABLES.read(path), runs)["model"].tolist() == ["mccnn"]
    TABLES.record(RUN, [figures | {"test_accuracy": 0}], path)
    rows = TABLES.read(path)[["model", "seed", "test_accuracy"]].to_numpy().tolist()
    assert rows == [["mccnn", 0, 100], ["tf-dcnn", 0, 0]]


def test_a_tf_model_and_its_twin_share_every_setting_and_see_no_added_text():
    for run in table_runs():
        recipe = run.to_recipe()
        assert not (recipe.data.generates_text or recipe.data.teacher_sentences)
        if run.model in ("tf-dcnn", "tf-mccnn"):
            twin = run._replace(model=run.model[3:]).to_recipe()
            assert recipe.network.predictor == "conv"
            assert is_plain_twin(twin.model_dump(), of=recipe.model_dump())


def test_the_mccnn_has_the_papers_300_filters():
    assert Run("tf-mccnn", "sst2", 0).to_recipe().network.filters == (300,)


def test_a_twin_has_as_many_trials_as_its_tf_model_and_none_has_over_eight():
    counts = Counter(trial.model for trial in set(trials()) if trial.dataset == "books")
    assert counts["dcnn"] == counts["tf-dcnn"] <= 8
    assert counts["mccnn"] == counts["tf-mccnn"] <= 8


@pytest.mark.parametrize("architecture", ["dcnn", "mccnn"])
def test_the_protocol_has_the_settings_that_did_best_on_dev(architecture):
    recipe = Run(f"tf-{architecture}", "books", 0).to_recipe()
    settings = recipe.network.model_dump() | recipe.training.model_dump()
    assert {name: settings[name] for name in TUNED} == best_settings(TRIALS.read(), architecture)


def test_the_scope_networks_share_their_text_and_training():
    recipes = [run.to_recipe().with_training(guided_filters=0, seed=0) for run in scope_runs()]
    assert len({(each.data, each.vectors, each.training) for each in recipes}) == 1
    assert recipes[0].data.scope_gap < SCOPE.read()["gap"].max()


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_shipped_rows_are_current(name):
    experiment = EXPERIMENTS[name]
    rows = experiment.file.read()
    assert len(current(rows, experiment.jobs())) == len(rows)


def test_tuning_and_the_scope_experiment_are_whole():
    assert unfinished(TRIALS.read(), trials()) == []
    assert unfinished(SCOPE.read(), scope_runs()) == []


def test_each_shipped_accuracy_is_the_mean_of_its_bits():
    for _, rows in TABLES.read().groupby("dataset"):
        assert 100 * unpack(rows).mean(1) == pytest.approx(rows["test_accuracy"], abs=0.006)


def test_no_plain_filter_can_read_across_the_scope_tasks_clauses():
    widest = 7 + REACH
    for text in held_apart(REPORTED, TESTED_GAPS)["text"]:
        tokens = LATEST_TOKENIZER.split(text)
        places = [i for i, token in enumerate(tokens) if token in REPORTED.bad + REPORTED.good]
        negator = tokens.index("not")
        other = places[0] if negator > places[0] else places[1]
        assert abs(other - negator) >= widest
