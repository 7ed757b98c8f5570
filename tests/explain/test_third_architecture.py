"""A network that the explaining code has never heard of still gets every picture."""

from typing import ClassVar

import pytest
import torch
from torch import nn

from tfvis import Model
from tfvis.charts import sampling_chart
from tfvis.charts.export import render
from tfvis.networks.architectures import UNCHANGED, Network, Pass
from tfvis.networks.layer import ConvLayer

TEXT = "the film is not very good but it is not bad"


class Stack(Network):
    """Words → conv(3) → conv(3, 4), with no pooling between → sum over time → linear."""

    SOURCES: ClassVar = {"join": "spot"}

    def __init__(self, config, vectors):
        super().__init__(config, vectors, classes=3)
        self.spot = ConvLayer(config, 0, vectors.shape[1], widths=(3,))
        self.join = ConvLayer(config, 1, self.spot.filters, widths=(3, 4))
        self.output = nn.Linear(self.join.filters, self.classes)

    def forward(self, rows, lengths, change=UNCHANGED):
        (spot,) = self.spot(self.words(rows).mT, lengths, change)
        join = self.join(spot.activation, spot.trace.lengths, change)
        features = torch.cat([bank.activation.sum(-1) for bank in join], -1)
        return Pass(self.output(features), {"spot": [spot], "join": join}, {})


@pytest.fixture
def stack(random_model):
    donor = random_model("dcnn")
    network = Stack(donor.network.config, donor.network.words.weight).eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter.normal_(0, 0.3)
    return Model("stack", network, donor.tokenizer, donor.vocabulary, ("a", "b", "c"))


def test_figure_5_is_drawn_for_each_layer(stack):
    trace = stack.trace(TEXT)
    assert trace.view().layer == "spot"
    for layer in ("spot", "join"):
        view = trace.view(layer)
        assert view.taps["score"].sum() + view.bias == pytest.approx(view.activation, abs=1e-4)
        assert view.pattern
        svg = render(sampling_chart(view), "svg").decode()
        assert f"stack, {layer}, filter {view.filter}" in svg
        assert all(f">{word}<" in svg for word in TEXT.split())


def test_its_reasons_account_for_all_but_the_bias(stack):
    trace = stack.trace(TEXT)
    *others, label = trace.probabilities.to_numpy().argsort().tolist()
    reasons, bias = trace.reasons(), stack.network.output.bias
    baseline = reasons.query("pattern == 'baseline'")["effect"].item()
    assert baseline == pytest.approx(float(bias[label] - bias[others].mean()), abs=1e-3)
    assert reasons["tokens"].map(bool).any()
    assert {layer for filters in reasons["filters"] for layer, _ in filters} == {"join"}
