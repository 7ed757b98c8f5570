import pytest
import torch

from tfvis.nn import paths

CUDA = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
)


@pytest.fixture(params=["loops", "torch", "torch, in parts", CUDA])
def device(request, monkeypatch):
    """Each way to compute the sums. A GPU takes torch's, and splits a large batch."""
    if request.param.startswith("torch"):
        monkeypatch.setattr(paths, "_loops", lambda: None)
    if request.param == "torch, in parts":
        monkeypatch.setattr(paths, "_AT_ONCE_ON_A_CPU", 1)
    return "cuda" if request.param == "cuda" else "cpu"


@pytest.fixture(scope="session")
def shaken():
    """Gives a module random weights in float64, so that every offset has moved."""

    def shake(module):
        for parameter in module.double().parameters():
            parameter.data.normal_(0, 0.4)
        return module.eval()

    return shake
