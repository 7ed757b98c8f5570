import math

import pytest
import torch

from tfvis.networks.batches import pad_rows
from tfvis.training.focus import LEADING_FILTERS, focus_losses, scale_filters

TEXTS = ["the film is not very good , but it is so", "bad ."]


def run(model):
    rows = [model.vocabulary.encode(text.split()) for text in TEXTS]
    return model.network(*pad_rows(rows, torch.device("cpu")))


def test_the_two_terms_against_a_plain_loop(random_model):
    model = random_model("mccnn")
    banks, weight = run(model).convs["conv1"], model.network.output.weight.detach()
    tail = travel = 0.0
    for text in range(len(TEXTS)):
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
