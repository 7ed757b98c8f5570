"""Training on a CPU: the convolution beside dc1d, and each network beside its plain twin."""

import random
from collections.abc import Iterator

import torch

from benchmarks.compare import Work, measure, row, sentence
from benchmarks.kernels import passes
from tfvis import load
from tfvis.model import Model
from tfvis.networks.batches import pad_rows

_BATCH, _STEPS = 50, 10


def rows() -> Iterator[str]:
    for length, rounds in ((20, 60), (280, 5)):
        set_up = passes(_BATCH, length, "cpu")
        measured = measure(set_up["`transformable_conv1d`"](), set_up["dc1d"](), rounds)
        yield row(f"`transformable_conv1d`, length {length}", "dc1d", *measured, faster_by=2)
    torch.set_flush_denormal(True)  # as `tfvis train` does
    for kind in ("dcnn", "mccnn"):
        measured = measure(_steps(load(f"sst2-tf-{kind}")), _steps(load(f"sst2-{kind}")), rounds=7)
        work = f"Training sst2-tf-{kind}, {_STEPS * _BATCH} sentences"
        yield row(work, "its twin", *measured, at_most=4)


def _steps(model: Model) -> Work:
    """Forward and backward, with no optimiser. It changes no weight."""
    chance, network = random.Random(0), model.network.train().requires_grad_()
    texts = ([sentence(chance, 11 + 2 * step) for _ in range(_BATCH)] for step in range(_STEPS))
    encoded = ([model.vocabulary.encode(text.split()) for text in batch] for batch in texts)
    batches = [pad_rows(batch, torch.device("cpu")) for batch in encoded]

    def run() -> None:
        for batch in batches:
            network.zero_grad()
            network(*batch).logits.log_softmax(1)[:, 0].sum().backward()

    return run
