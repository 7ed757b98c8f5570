"""The shipped models against their cards and their targets, through the public API."""

import pandas as pd
import pytest

import tfvis
from tfvis.cards.sentiment import negation
from tfvis.model import load
from tfvis.negation.sweep import sweep_sentences
from tfvis.networks.checkpoint.shelf import shipped
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.training.real_captures import real_captures
from tfvis.research.training.recipe import Recipe, read_recipe
from tfvis.research.training.run import named_dataset

POINTERS = ["sst2-tf-dcnn", "sst2-tf-mccnn"]
SENTIMENT = [*POINTERS, "sst2-dcnn", "sst2-mccnn", "sst2-tf-dcnn-paper"]
SENTIMENT += ["sentiment-tf-mccnn", "sentiment-mccnn"]
ALL = [*SENTIMENT, "trec-tf-dcnn"]


def test_these_are_the_models(root):
    sizes = [path.stat().st_size for path in (root / "checkpoints").rglob("*.*")]
    assert sorted(shipped()) == sorted(ALL)
    assert max(sizes) < 25e6
    assert sum(sizes) < 110e6


@pytest.mark.parametrize("name", ALL)
def test_the_recipe_file_is_the_one_that_made_it(name):
    model = load(name)
    assert Recipe.model_validate(model.recipe) == read_recipe(name)
    assert len(model.vocabulary) > 25_000
    assert model.atlas is not None
    assert model.tokenizer.version == 3


@pytest.mark.parametrize("name", ALL)
def test_test_accuracy_is_the_cards(name, data_dir):
    dataset = named_dataset(read_recipe(name).data.dataset, data_dir)
    labels = tfvis.load(name).predict([row.text for row in dataset.test])["label"]
    accuracy = 100 * (labels == [dataset.labels[row.label] for row in dataset.test]).mean()
    assert accuracy == pytest.approx(load(name).metrics["test_accuracy"], abs=0.11)
    assert accuracy >= {"trec": 91, "sst2": 85, "sentiment": 64}[name.split("-")[0]]


@pytest.mark.parametrize("name", SENTIMENT)
def test_negation_figures_are_the_cards(name):
    model = load(name)
    recorded, measured = (
        pd.json_normalize(figures).select_dtypes("number").iloc[0].to_dict()
        for figures in (model.metrics["negation"], negation(model, model.labels.index("positive")))
    )
    assert measured == pytest.approx(recorded, abs=1)


@pytest.mark.parametrize("name", POINTERS)
def test_the_models_reach_across_a_gap(name):
    model, sweep = tfvis.load(name), sweep_sentences()
    right, without = (
        (model.predict(sweep["text"], offsets)["label"] == "positive") == sweep["positive"]
        for offsets in ("all", "static")
    )
    by_gap, far = right.groupby(sweep["gap"]).mean(), sweep["gap"] >= 2
    assert by_gap.loc[:4].min() >= 0.95
    assert by_gap[6] >= 0.85
    assert right[far].mean() - without[far].mean() >= 0.15


def captured(trace, adjective):
    """The definition of a skip capture, written again from `taps()`."""
    taps = trace.taps().query("layer == 'conv1' and activation > 0 and score > 0")
    taps = taps[taps["score"] >= 0.2 * taps.groupby("filter")["score"].transform("sum")]
    one, other = (
        taps[(taps["location"] - i).abs() <= 0.5] for i in (trace.tokens.index("not"), adjective)
    )
    moved = pd.concat([one, other]).query("kind == 'dynamic' and abs(offset) >= 0.5")
    return bool(set(one["filter"]) & set(other["filter"]) & set(moved["filter"]))


@pytest.mark.parametrize("name", POINTERS)
@pytest.mark.parametrize("sense", ["good", "bad"])
def test_skip_captures(name, sense):
    model, sweep = tfvis.load(name), sweep_sentences().query("negated and 2 <= gap <= 4")
    traces = [model.trace(text) for text in sweep["text"][sweep["good"] == (sense == "good")]]
    share = 100 * sum(captured(trace, len(trace.tokens) - 2) for trace in traces) / len(traces)
    assert share >= 70
    assert share == pytest.approx(load(name).metrics["negation"]["captures"][sense], abs=1)


@pytest.mark.parametrize("name", POINTERS)
def test_taps_are_readable(name, data_dir):
    model, crowded = tfvis.load(name), []
    for row in load_dataset("sst2", data_dir).dev[::4]:
        trace = model.trace(row.text)
        words = trace.view().taps["location"].round()
        crowded.append(words[words.between(0, len(trace.tokens) - 1)].duplicated().any())
    assert sum(crowded) < 0.1 * len(crowded)


@pytest.mark.parametrize("name", [*POINTERS, "sst2-tf-dcnn-paper"])
def test_the_offsets_have_moved(name):
    model = tfvis.load(name)
    taps = model.trace("The acting is fine, but the story goes nowhere at all.").taps()
    assert model.shapes()["offset"].abs().mean() >= 0.15
    assert taps.query("kind == 'dynamic'")["offset"].abs().mean() >= 0.15


def test_the_real_captures_are_those_on_the_evidence_page(data_dir):
    model = load("sentiment-tf-mccnn")
    recorded, measured = model.metrics["real_captures"], real_captures(model, data_dir)
    for count in ("captures", "shuffled", "with_negator"):
        assert measured[count] == pytest.approx(recorded[count], abs=2)
