import pytest
import torch

from tfvis.networks.architectures import MCCNN
from tfvis.networks.batches import pad_rows
from tfvis.networks.config import NetworkConfig
from tfvis.research.experiments.networks import peaks


def both_kinds(transformable, moved):
    """Offsets that have not moved lie on whole positions, where the gradient is one-sided."""
    config = NetworkConfig(
        architecture="mccnn", filters=(12,), transformable=(transformable,), reach=(3,)
    )
    vectors = torch.randn(200, 8)
    vectors[0] = 0
    ordinary = MCCNN(config, vectors, 2).eval()
    ordinary.words.weight.data[1:].normal_()
    if moved:
        for parameter in ordinary.conv1.parameters():
            parameter.data.normal_(0, 0.3)
    return ordinary, peaks.recast(ordinary, peaks.PeakMCCNN)


def batch():
    return pad_rows([(torch.randperm(198)[:n] + 2).tolist() for n in (1, 3, 9, 30)], "cpu")


@pytest.mark.parametrize(("transformable", "moved"), [(0, True), (5, True), (5, False)])
def test_logits_and_gradients_are_the_ordinary_ones(monkeypatch, transformable, moved):
    monkeypatch.setattr(peaks, "ROUGH", torch.float32)
    texts, found = batch(), []
    for network in both_kinds(transformable, moved):
        logits = network(*texts).logits
        logits.square().sum().backward()
        learned = [(n, p) for n, p in network.named_parameters() if p.requires_grad and p.numel()]
        found.append({"logits": logits} | {name: p.grad for name, p in learned})
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-4)


def test_half_precision_finds_peaks_as_high(monkeypatch):
    monkeypatch.setattr(peaks, "ROUGH", torch.bfloat16)
    texts = batch()
    ordinary, quick = (network(*texts).logits for network in both_kinds(5, True))
    torch.testing.assert_close(quick, ordinary, atol=0.02, rtol=0)
