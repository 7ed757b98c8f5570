import pytest
import torch

from tfvis import TfvisError
from tfvis.tables import OwnTexts
from tfvis.text.labelled import Labelled
from tfvis.text.tokens import LATEST_TOKENIZER
from tfvis.training.examples import Corpus, Example
from tfvis.training.recipe import RECIPES, read_recipe
from tfvis.training.settings import TrainingSettings
from tfvis.training.splitting import distinct_texts, split
from tfvis.training.trainer import Trainer

TEXTS = [f"ticket {n}, sent from my phone" for n in range(300)]
LABELS = ["a", "b", "c"] * 100


def distinct(texts, labels, ignore=()):
    return distinct_texts(OwnTexts.from_lists(texts, labels), LATEST_TOKENIZER.ignoring(ignore))


def held_out(texts, labels, ignore=(), seed=0):
    dataset = split(distinct(texts, labels, ignore), seed, seen=set(), with_dev=False)
    return {row.text for row in dataset.test}


def test_a_mistake_in_a_recipe_is_located(tmp_path):
    text = RECIPES["file-dcnn"].read_text().replace("schedule", "shedule")
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(TfvisError, match=r"mine\.toml: training\.shedule"):
        read_recipe(str(tmp_path / "mine.toml"))


@pytest.mark.parametrize("name", RECIPES)
def test_filters_grow_with_the_classes_and_epochs_fall_with_the_rows(name):
    recipe = read_recipe(name)
    small, large = recipe.sized_for(200, 2), recipe.sized_for(50_000, 77)
    assert small.network == recipe.network
    assert set(large.network.filters + large.network.transformable) == {232}
    assert small.training.epochs > large.training.epochs
    assert recipe.with_training(epochs=7).sized_for(200, 2).training.epochs == 7


def test_copies_count_once_with_their_commonest_label():
    texts = distinct([*TEXTS, "Great.", "great .", "GREAT.", ""], [*LABELS, "a", "b", "b", "a"])
    assert (len(texts.rows), texts.copies, texts.unusable) == (301, 2, 1)
    assert list(texts.rows.values())[-1] == Labelled("Great.", 1)


def test_the_held_out_rows_outlast_a_fix():
    before = held_out(TEXTS, LABELS)
    assert 40 < len(before) < 80
    assert held_out(TEXTS, ["b"] * 40 + LABELS[40:], ["sent from my phone"]) == before
    assert held_out(TEXTS[:200][::-1], LABELS[:200][::-1]) == before & set(TEXTS[:200])
    assert held_out(TEXTS, LABELS, seed=1) != before


@pytest.mark.parametrize("seed", range(10))
def test_the_smallest_class_is_in_every_part(seed):
    dataset = split(distinct(TEXTS[:9], LABELS[:9]), seed, seen=set(), with_dev=True)
    for part in (dataset.train, dataset.dev, dataset.test):
        assert sorted(row.label for row in part) == [0, 1, 2]


def test_damping_slows_every_tap_but_the_centre(random_model):
    def step(damping):
        torch.manual_seed(0)
        model = random_model("mccnn")
        batch = [Example("the film is not very good".split(), (1.0, 0.0))]
        settings = TrainingSettings(side_damping=damping)
        trainer = Trainer(
            model.network.requires_grad_(), model.vocabulary, Corpus(batch, []), settings
        )
        weight = model.network.conv1.banks[0].weight
        before = weight.detach().clone()
        trainer.step(batch, progress=0.0)
        return weight.detach() - before

    plain = step(0)
    assert plain.abs().amax((0, 1))[1:4].all()
    torch.testing.assert_close(step(0.75), plain * torch.tensor([0.25, 0.25, 1, 0.25, 0.25]))
