from dataclasses import replace

import numpy as np
import pytest

import tfvis
from tfvis.model import load
from tfvis.negation import sweep_report
from tfvis.negation.scope import scope_sentences
from tfvis.negation.scope_summary import scope_report, typical_pair, view_of_not
from tfvis.negation.sweep import GAPS
from tfvis.text.tokens import LATEST_TOKENIZER


def scoring(model, percent, **training):
    metrics = {"negation": {"scope": {str(gap): percent for gap in GAPS}}}
    return replace(model, metrics=metrics, recipe={"training": training})


@pytest.mark.parametrize("gap", GAPS)
def test_the_examples_have_the_same_words_and_opposite_answers(known_model, gap):
    (first, is_positive), (second, other) = typical_pair(gap, known_model)
    assert sorted(LATEST_TOKENIZER.split(first)) == sorted(LATEST_TOKENIZER.split(second))
    assert {is_positive, other} == {True, False}


@pytest.mark.parametrize("gap", [2, 6])
def test_the_example_is_as_hard_for_a_model_as_most_are(gap):
    twin = tfvis.load("sst2-mccnn")

    def right(sentences):
        texts, positive = zip(*sentences, strict=True)
        return ((twin.predict(texts)["label"] == "positive") == list(positive)).to_numpy()

    measured = right(scope_sentences(gaps=[gap])[["text", "positive"]].to_numpy())
    usual = np.bincount(measured.reshape(-1, 2).sum(1)).argmax()
    assert right(typical_pair(gap, load("sst2-mccnn"))).sum() == usual


def test_the_findings_follow_the_figures_and_the_recipe(random_model):
    shallow, deep = random_model("mccnn"), random_model("dcnn")

    def findings(model, twin, deeper):
        return " ".join(scope_report(model, scoring(shallow, twin), scoring(deep, deeper)).findings)

    taught = findings(scoring(shallow, 97, guided_filters=4), 53, 100)
    for claim in ("right in 97%", "worse: 53%", "here 7 tokens", "second layer can", "were taught"):
        assert claim in taught
    untaught = findings(scoring(shallow, 50), 60, 70)
    assert "twin does better" in untaught
    assert "taught" not in untaught
    assert "second layer can" not in untaught
    assert "This model has a second layer" in findings(scoring(deep, 97), 97, 97)


def test_a_neutral_label_is_no_end_of_the_scale(random_model):
    model = scoring(random_model("mccnn", labels=("negative", "neutral", "positive"), band=1), 90)
    assert scope_report(model, None, scoring(random_model(), 90)).ends == ("negative", "positive")
    assert set(sweep_report(model, None).failures["should be"]) == {"negative", "positive"}


def test_a_model_with_no_recorded_figures_is_measured(known_model):
    report = scope_report(known_model, None, scoring(known_model, 100))
    # It knows none of the adjectives, so it answers every sentence alike.
    assert report.by_gap.query("series == 'model'")["accuracy"].tolist() == [0.5] * len(GAPS)


def test_the_filter_drawn_is_the_one_that_ties_not_to_its_word(known_model):
    known_model.network.output.weight[1, 1] = 50  # "good" alone is now the largest reason
    view = view_of_not(known_model.trace("it is not so good"), gap=1)
    assert (view.filter, view.pattern) == (0, "not … good")
