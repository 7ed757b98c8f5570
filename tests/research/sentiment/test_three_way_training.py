"""The default model's recipe, on a few rows and with a stand-in for its teacher."""

import tomllib

import pytest
import torch

import tfvis
from tfvis.research.added_text.held_out import HeldOut
from tfvis.research.datasets import everyday
from tfvis.research.sentiment import real_text, teacher
from tfvis.research.sentiment.people import PeoplesLabels, peoples_labels
from tfvis.research.training import corpus, rare_emoji
from tfvis.research.training.fit import fit
from tfvis.research.training.recipe import Recipe, recipe_path
from tfvis.text.labelled import THREE_WAY_SENTIMENT, Dataset, Labelled

TEXTS = ["It was awful.", "It is on the table.", "It was great.", "Held out."]


def test_a_recipe_learns_three_labels_and_leaves_the_full_stop_blank(monkeypatch):
    taught = real_text.Taught(TEXTS, torch.eye(3)[[0, 1, 2, 0]])
    monkeypatch.setattr(corpus, "real_text", lambda _: {"yelp": taught})
    people = PeoplesLabels({}, {}, {}, HeldOut(["held out"]))
    monkeypatch.setattr(corpus, "peoples_labels", lambda _: people)
    settings = tomllib.loads(recipe_path("sentiment-mccnn").read_text())
    settings["data"] = {"dataset": "everyday", "real": {"yelp": 400}}
    settings["vectors"] |= {"emoji": False, "added_words": 0}
    settings["training"] |= {"epochs": 1, "batch_size": 8}
    recipe = Recipe.model_validate(settings)
    dataset = Dataset(THREE_WAY_SENTIMENT, [], list(map(Labelled, TEXTS, range(3))), [])

    epoch = corpus.RecipeCorpus(dataset, recipe.data).epoch(seed=0)
    assert len(epoch) == 400
    assert {example.tokens[0] for example in epoch} == {"it"}
    model = fit("small", recipe, dataset)
    assert tuple(model.predict(TEXTS[:3])["label"]) == THREE_WAY_SENTIMENT
    (stop,) = model.vocabulary.encode(["."])
    assert not model.network.words.weight[stop].any()
    assert not model.network.pretrained.weight[stop].any()


def test_fitting_rare_emoji_changes_only_their_vectors(monkeypatch):
    model, emoji = tfvis.load("sentiment-mccnn"), "🚗"
    wanted = real_text.Taught([emoji], torch.tensor([[1.0, 0.0, 0.0]]))
    monkeypatch.setattr(rare_emoji, "named_emoji", lambda _: wanted)
    before = model.predict([emoji, "A fine day 🙂"])
    rare_emoji.fit_rare_emoji(model.network, model.vocabulary, None)
    after = model.predict([emoji, "A fine day 🙂"])
    assert (before["label"][0], after["label"][0]) == ("neutral", "negative")
    assert after.iloc[1].equals(before.iloc[1])


def test_the_teacher_answers_each_text_once(monkeypatch, tmp_path):
    monkeypatch.setenv("TFVIS_CACHE", str(tmp_path))
    asked = []

    def answer(_teacher, texts):
        asked.extend(texts)
        return {text: [len(text), 0.0, 0.0] for text in texts}

    monkeypatch.setattr(teacher, "_trained", lambda _: None)
    monkeypatch.setattr(teacher, "_answer", answer)
    teacher.teacher_logits(["a", "bb", "a"])
    assert teacher.teacher_logits(["ccc", "a", "bb"])[:, 0].tolist() == [3, 1, 2]
    assert asked == ["a", "bb", "ccc"]


def test_a_comment_counts_only_if_its_emotions_are_on_one_side(tmp_path):
    (tmp_path / "goemotions").mkdir()
    (tmp_path / "goemotions/labels.txt").write_text("joy\nlove\nanger\nsurprise\nneutral")
    rows = ["a\t0,1", "b\t2", "c\t4", "d\t0,2", "e\t3", "f\t0,3", "g\t2,4"]
    (tmp_path / "goemotions/dev.tsv").write_text("".join(f"{row}\tid\n" for row in rows))
    assert everyday.goemotions_rows("dev", tmp_path) == [("a", 2), ("b", 0), ("c", 1)]


@pytest.mark.parametrize("name", ["dynasent", "goemotions", "sst"])
def test_no_dev_or_test_row_is_trained_on(data_dir, name):
    people = peoples_labels(data_dir)
    train = {row.text.lower() for rows in people.train.values() for row in rows}
    assert train.isdisjoint(row.text.lower() for row in people.test[name] + people.dev[name])
    assert len(people.test["dynasent"]) == 4320 // 4
