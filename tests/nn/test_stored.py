"""State dicts that users stored with a release.

Each file was written by that release's own code. It holds the state dict of one network below,
with random weights, and an input with the output that the release gave.
"""

from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

import tfvis.nn
from tfvis.nn import TransformableConv1d, TransformableMaxPool1d


def layers():
    return nn.Sequential(
        TransformableConv1d(3, 4, 5, padding=2, transformable=3, reach=1),
        TransformableMaxPool1d(4, 3),
        TransformableConv1d(4, 2, 5, padding=4, predictor="pointer"),
    )


def converted(predictor):
    """The second release left the (3, 1) kernel plain."""
    deep = nn.Sequential(nn.Conv2d(1, 2, (3, 4)), nn.ReLU(), nn.Conv2d(2, 2, (3, 1), 1, (1, 0)))
    return tfvis.nn.transform(deep, predictor=predictor, reach=1)


STORED = {
    "first-layers": layers,
    "second-layers": layers,
    "second-converted-conv": lambda: converted("conv"),
    "second-converted-pointer": lambda: converted("pointer"),
    "third-layers": layers,
    "third-converted-conv": lambda: converted("conv"),
    "third-converted-pointer": lambda: converted("pointer"),
}


@pytest.mark.parametrize("assign", [False, True])
@pytest.mark.parametrize("name", STORED)
def test_it_loads_strictly_and_gives_the_same_outputs(shaken, name, assign):
    state = load_file(Path(__file__).parent / "stored" / f"{name}.safetensors")
    x, output, keys = state.pop("input"), state.pop("output"), list(state)
    network, again = (shaken(STORED[name]()).float() for _ in range(2))
    network.load_state_dict(state, strict=True, assign=assign)
    again.load_state_dict(network.state_dict(), strict=True)
    assert list(state) == keys
    for loaded in (network, again):
        torch.testing.assert_close(loaded(x), output)
