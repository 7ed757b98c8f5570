"""The loop and its recipes, as research calls them."""

import math
from copy import deepcopy

import pytest
import torch

from tfvis import TfvisError
from tfvis.networks.batches import pad_rows
from tfvis.text.labelled import THREE_WAY_SENTIMENT, Labelled
from tfvis.training import RECIPES, Examples, fit, read_recipe
from tfvis.training.focus import LEADING_FILTERS, focus_losses, scale_filters
from tfvis.training.recipe import TrainingSettings

ROWS = [Labelled("the film is not very good , but it is so", 0), Labelled("so good .", 1)]


def trained(model, train=None, dev=None, **settings):
    model = deepcopy(model)
    model.network.requires_grad_()
    return fit(model, TrainingSettings(**settings), train or Examples.of(model, ROWS), dev)


def run(model):
    return model.network(*pad_rows(Examples.of(model, ROWS).rows, torch.device("cpu")))


def test_a_mistake_in_a_recipe_is_located(tmp_path):
    text = RECIPES["file-dcnn"].read_text().replace("schedule", "shedule")
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(TfvisError, match=r"mine\.toml: training\.shedule"):
        read_recipe(tmp_path / "mine.toml")


@pytest.mark.parametrize("name", RECIPES)
def test_filters_grow_with_the_classes_and_epochs_fall_with_the_rows(name):
    recipe = read_recipe(name)
    small, large = recipe.sized_for(200, 2), recipe.sized_for(50_000, 77)
    assert small.network == recipe.network
    assert set(large.network.filters + large.network.transformable) == {232}
    assert small.training.epochs > large.training.epochs
    assert recipe.with_training(epochs=7).sized_for(200, 2).training.epochs == 7


def test_damping_slows_every_tap_but_the_centre(random_model):
    model = random_model("mccnn")
    plain, damped = (
        trained(model, epochs=1, side_damping=damping).network.conv1.banks[0].weight
        - model.network.conv1.banks[0].weight
        for damping in (0, 0.75)
    )
    assert plain.abs().amax((0, 1))[1:4].all()
    torch.testing.assert_close(damped, plain * torch.tensor([0.25, 0.25, 1, 0.25, 0.25]))


def test_the_best_check_stays_and_patience_ends_the_run(random_model):
    model, asked = random_model("mccnn"), []
    contrary = Examples.of(model, [Labelled(text, 1 - label) for text, label in ROWS])

    def examples(epoch):
        asked.append(epoch)
        return Examples.of(model, ROWS * 8)

    settings = {"epochs": 20, "checks_per_epoch": 2, "batch_size": 2, "learning_rate": 0.02}
    result = trained(model, examples, contrary, patience=3, **settings)
    curve, chosen = result.metrics["curve"], result.metrics["chosen_epoch"]
    assert curve[-1]["epoch"] == chosen + 1.5 < 20
    assert result.history["epoch"][-1] == chosen
    assert max(asked) == math.ceil(curve[-1]["epoch"]) - 1
    loss = torch.nn.functional.cross_entropy(run(result).logits, contrary.targets)
    assert loss == pytest.approx(curve[-4]["dev_loss"], abs=0.02)


def test_the_second_loss_and_the_biases_own_rate_take_effect(random_model):
    model = random_model("mccnn", labels=THREE_WAY_SENTIMENT, band=1.0)
    plain, sided = (trained(model, epochs=3, side_weight=weight) for weight in (0, 5))
    assert not torch.equal(plain.network.output.weight, sided.network.output.weight)
    moved = trained(model, epochs=1, bias_learning_rate=0.1).network.neutral - model.network.neutral
    assert abs(moved) == pytest.approx(0.1, rel=1e-3)  # Adam's first step is its rate.


def test_the_two_terms_against_a_plain_loop(random_model):
    model = random_model("mccnn")
    banks, weight = run(model).convs["conv1"], model.network.output.weight.detach()
    tail = travel = 0.0
    for text in range(len(ROWS)):
        effects = []
        for bank in banks:
            for own, activations in enumerate(bank.activation[text].tolist()):
                negative, positive = weight[:, bank.first_filter + own].tolist()
                effects.append(max(activations) * abs(positive - negative))
                offsets = bank.trace.offsets[text, own, :, activations.index(max(activations))]
                moves = [abs(offsets[tap].item()) for tap in bank.conv.layout.dynamic]
                travel += effects[-1] * sum(map(math.log1p, moves))
        tail += sum(sorted(effects)[:-LEADING_FILTERS])
    assert min(tail, travel) > 0
    terms = [term.item() for term in focus_losses(banks, model.network.output)]
    assert terms == pytest.approx([tail, travel], rel=1e-4)


@pytest.mark.parametrize("labels", [("a", "b"), ("a", "b", "c")])
def test_scaling_makes_activation_effect_and_changes_no_answer(random_model, labels):
    model = random_model("mccnn", labels=labels)
    before = run(model).logits.softmax(1)
    scale_filters(model.network)
    torch.testing.assert_close(run(model).logits.softmax(1), before)
    weight = model.network.output.weight
    assert (weight.amax(0) - weight.amin(0)).tolist() == pytest.approx([1] * weight.shape[1])
