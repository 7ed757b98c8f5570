import os
import random
from pathlib import Path

import hypothesis
import pytest
import torch

from tfvis.model import Model
from tfvis.networks.architectures import build_network
from tfvis.networks.config import NetworkConfig
from tfvis.text.tokens import LATEST_TOKENIZER
from tfvis.text.vocabulary import Vocabulary

torch.set_num_threads(1)  # On a busy machine, threads that wait for each other are far slower.

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")

WORDS = "the film is not very so good bad but it , .".split()


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test sees the user's own models or cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFVIS_MODELS", str(tmp_path_factory.mktemp("models")))
        patch.setenv("TFVIS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("TFVIS_DATA"):
        pytest.skip("TFVIS_DATA does not name the datasets' folder")
    return Path(os.environ["TFVIS_DATA"])


@pytest.fixture(scope="session")
def random_model():
    """Makes a small model in which every offset has moved. A `band` needs three labels."""

    def make(architecture="dcnn", predictor="pointer", labels=("negative", "positive"), band=None):
        layers = 2 if architecture == "dcnn" else 1
        config = NetworkConfig(
            architecture=architecture,
            filters=(6,) * layers,
            transformable=(4,) * layers,
            reach=(3, 1)[:layers],
            predictor=predictor,
            transformable_pooling=architecture == "dcnn",
            neutral=band is not None,
        )
        vocabulary = Vocabulary(WORDS)
        network = build_network(config, torch.zeros(len(vocabulary), 8), len(labels))
        for parameter in network.requires_grad_(False).parameters():
            parameter.copy_((0.4 * torch.randn_like(parameter)).half())
        if band is not None:
            network.neutral.fill_(band / 2)
        return Model("random", network.eval(), LATEST_TOKENIZER, vocabulary, labels)

    return make


@pytest.fixture(params=["dcnn-conv", "dcnn-pointer", "mccnn-conv", "mccnn-pointer"])
def any_model(request, random_model, seeded):
    return random_model(*request.param.split("-"))


@pytest.fixture
def texts():
    chance = random.Random(0)
    return [" ".join(chance.choices([*WORDS, "zzz"], k=n)) for n in (1, 2, 3, 7, 8, 15, 40)]


@pytest.fixture
def known_model():
    """Set weights. Filter 0 holds "not" under tap 3 and points tap 4 at "good"; 1 finds "good"."""
    config = NetworkConfig(
        architecture="mccnn", filters=(6,), transformable=(6,), reach=(4,), predictor="pointer"
    )
    vocabulary = Vocabulary(WORDS)
    network = build_network(config, torch.eye(len(vocabulary)), 2).eval().requires_grad_(False)
    for name, parameter in network.named_parameters():
        if name != "pretrained.weight" and not name.endswith("prior"):
            parameter.zero_()
    negator, good = vocabulary.encode(["not", "good"])
    conv = network.conv1.banks[0]
    conv.weight[0, negator, 3], conv.weight[0, good, 4], conv.bias[0] = 2, 2, -3
    conv.predictor.keys[1, 0, good] = 4
    conv.weight[1, good, 2] = 1
    network.output.weight[0, 0], network.output.weight[1, 1] = 5, 2
    return Model("known", network, LATEST_TOKENIZER, vocabulary, ("negative", "positive"))


@pytest.fixture(scope="session")
def tickets(tmp_path_factory):
    """A CSV of three unbalanced classes, with a product name that no vocabulary holds."""
    chance = random.Random(0)
    cues = {
        "billing": ["invoice", "refund", "payment", "charge"],
        "bug": ["crash", "error", "freeze", "zorbomatic"],
        "praise": ["wonderful", "thanks", "brilliant", "love"],
    }
    filler = "the a my our please about with today again this that your".split()
    lines = ["id,body,team"]
    for number, label in enumerate(["billing"] * 90 + ["bug"] * 40 + ["praise"] * 20):
        words = chance.choices(filler, k=5) + chance.choices(cues[label], k=2)
        lines.append(f"T{number},{' '.join(chance.sample(words, 7))},{label}")
    path = tmp_path_factory.mktemp("tickets") / "tickets.csv"
    path.write_text("\n".join(lines) + "\n")
    return path
