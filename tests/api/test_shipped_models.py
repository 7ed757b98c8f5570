"""The shipped models against their cards and their targets, through the public API."""

import pandas as pd
import pytest

import tfvis
from tfvis.cards import card
from tfvis.folders import shipped
from tfvis.research import probes
from tfvis.research.datasets import load_dataset
from tfvis.research.measure import probe_figures
from tfvis.research.train import RECIPES
from tfvis.training import Recipe, read_recipe

POINTERS = ["sst2-tf-dcnn", "sst2-tf-mccnn"]
PAPER = ["sst2-tf-dcnn-paper", "sst2-tf-mccnn-paper"]
OF_OLDER_TEXT = [*POINTERS, "sst2-dcnn", "sst2-mccnn"]
ALL = [*OF_OLDER_TEXT, *PAPER, "sentiment-tf-mccnn", "sentiment-mccnn", "trec-tf-dcnn"]


def test_these_are_the_models(root):
    sizes = [path.stat().st_size for path in (root / "checkpoints").rglob("*.*")]
    assert sorted(shipped()) == sorted(RECIPES) == sorted(ALL)
    assert max(sizes) < 25e6
    assert sum(sizes) < 116e6


@pytest.mark.parametrize("name", ALL)
def test_a_card_tells_where_its_model_came_from(name):
    model, recipe = tfvis.load(name), read_recipe(RECIPES[name])
    assert model.network.config == recipe.network
    assert model.tokenizer.version == 3
    assert model.atlas.public
    assert f"The recipe at commit `{model.metrics['commit']}` made them." in card(model)
    assert ("An extra loss taught" in card(model)) == (name in POINTERS)
    if name.startswith("sentiment") or name == "sst2-tf-mccnn-paper":
        assert Recipe.model_validate(model.recipe) == recipe


@pytest.mark.parametrize("name", ALL)
def test_test_accuracy_is_the_cards(name, data_dir):
    model = tfvis.load(name)
    dataset = load_dataset(model.recipe["data"]["dataset"], data_dir)
    labels = model.predict([row.text for row in dataset.test])["label"]
    accuracy = 100 * (labels == [dataset.labels[row.label] for row in dataset.test]).mean()
    assert accuracy == pytest.approx(model.metrics["test_accuracy"], abs=0.11)
    assert accuracy >= {"trec": 91, "sst2": 85, "sentiment": 64}[name.split("-")[0]]


@pytest.mark.parametrize("name", ["sentiment-tf-mccnn", "sst2-tf-dcnn-paper"])
def test_negation_figures_are_the_cards(name):
    model = tfvis.load(name)
    recorded, measured = (
        pd.json_normalize(figures).select_dtypes("number").iloc[0].to_dict()
        for figures in (model.metrics["probes"], probe_figures(model))
    )
    assert measured == pytest.approx(recorded, abs=1)


@pytest.mark.parametrize("name", POINTERS)
def test_a_pointer_reaches_across_a_gap(name):
    model, sentences = tfvis.load(name), probes.negation_sentences(gaps=[2, 4, 6])
    right, without = (probes.is_right(model, sentences, on).mean() for on in ("all", "static"))
    assert right >= 0.95
    assert without <= 0.8


def test_the_papers_mccnn_is_as_published():
    model = tfvis.load("sst2-tf-mccnn-paper")
    config = model.network.config
    assert (config.filters, config.transformable, config.predictor) == ((300,), (300,), "conv")
    assert model.recipe["training"]["static_limit"] is None


@pytest.mark.parametrize("name", [*POINTERS, *PAPER, "sentiment-tf-mccnn"])
def test_the_offsets_have_moved(name):
    model = tfvis.load(name)
    taps = model.trace("The acting is fine, but the story goes nowhere at all.").taps()
    assert model.shapes()["offset"].abs().mean() >= 0.1
    assert taps.query("kind == 'dynamic'")["offset"].abs().mean() >= 0.15
