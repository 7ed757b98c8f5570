import copy
import pickle

import pytest
import torch
from torch import nn
from torch.nn.utils import parametrizations, prune

from tfvis.nn import TransformableConv1d, TransformableMaxPool1d, normalised_step, transform

each_predictor = pytest.mark.parametrize("predictor", ["conv", "pointer"])


class KimCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(20, 4)
        self.convs = nn.ModuleList(
            nn.Conv2d(1, 3, (width, 4), padding=(width - 3, 0)) for width in (3, 4, 5)
        )

    def forward(self, ids):
        x = self.words(ids)[:, None]
        return torch.cat([conv(x).relu().squeeze(3).amax(2) for conv in self.convs], 1)


def deep_network():
    shared = nn.Conv1d(4, 4, 3, padding="same", dilation=2)
    shared.register_forward_hook(double_the_output)
    return nn.Sequential(
        nn.Conv1d(3, 4, 5, 2, 2, bias=False), nn.BatchNorm1d(4), shared, nn.ReLU(), shared
    )


def dpcnn():
    return nn.Sequential(
        nn.Conv2d(1, 4, (3, 5)),
        nn.ZeroPad2d((0, 0, 1, 1)),
        nn.Conv2d(4, 4, (3, 1)),
        nn.MaxPool2d((3, 1), 2),
        nn.Conv2d(4, 4, (3, 1), padding="same", groups=2),
        nn.Conv2d(4, 2, (3, 1), 2, (1, 0)),
    )


def double_the_output(layer, inputs, output):
    return 2 * output


def converted(network):
    return [name for name, m in network.named_modules() if isinstance(m, TransformableConv1d)]


@each_predictor
@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize(
    ("make", "x", "names"),
    [
        (KimCNN, torch.arange(18).view(2, 9), ["convs.0", "convs.1", "convs.2"]),
        (deep_network, torch.linspace(-1, 1, 66).view(2, 3, 11), ["0", "2"]),
        (dpcnn, torch.linspace(-1, 1, 130).view(2, 1, 13, 5), ["0", "2", "4", "5"]),
        (lambda: nn.Conv1d(3, 2, 2), torch.linspace(-1, 1, 15).view(3, 5), [""]),
        (lambda: nn.Conv2d(1, 2, (3, 4), 2), torch.linspace(-1, 1, 72).view(1, 8, 9), [""]),
    ],
)
def test_the_copy_has_the_same_outputs_and_weights(make, x, names, training, predictor):
    plain = make().train(training)
    before = copy.deepcopy(plain.state_dict())
    network = transform(plain, predictor=predictor)
    assert (converted(network), converted(plain)) == (names, [])
    assert {layer.training for layer in network.modules()} == {training}
    torch.testing.assert_close({name: network.state_dict()[name] for name in before}, before)
    assert not {*network.parameters()} & {*plain.parameters()}
    torch.testing.assert_close(network(x), plain(x))
    torch.testing.assert_close(pickle.loads(pickle.dumps(network))(x), plain(x))


def test_a_whole_word_conv2d_moves_as_a_conv1d_does(shaken):
    image = shaken(transform(nn.Conv2d(1, 3, (5, 4), padding=(2, 0))))
    sequence = TransformableConv1d(4, 3, 5, padding=2).double()
    sequence.load_state_dict(image.state_dict() | {"weight": image.weight[:, 0].mT})
    words = torch.randn(2, 9, 4).double()
    torch.testing.assert_close(image(words[:, None])[..., 0], sequence(words.mT))


def test_normalised_pruned_and_frozen_weights_stay_so():
    layers = [nn.Conv1d(2, 2, 3) for _ in range(3)]
    parametrizations.weight_norm(layers[0])
    prune.l1_unstructured(layers[1], "weight", 0.5)
    plain, x = nn.Sequential(*layers[:2], layers[2].requires_grad_(False)), torch.randn(2, 2, 12)
    network = transform(plain)
    assert converted(network) == ["0", "1", "2"]
    torch.testing.assert_close(network(x), plain(x))
    network(x).sum().backward()
    assert network[0].parametrizations.weight.original0.grad.any()
    assert torch.equal(network[1].weight_orig.grad != 0, network[1].weight_mask.bool())
    assert network[2].weight.grad is None
    assert network[2].static_offsets.grad.any()


@pytest.mark.parametrize("norm", [parametrizations.spectral_norm, nn.utils.spectral_norm])
def test_a_spectral_norm_takes_the_same_steps_as_in_the_plain_layer(norm):
    plain, x = norm(nn.Conv1d(8, 8, 5)), torch.randn(2, 8, 12)
    partly = norm(TransformableConv1d(8, 8, 5, transformable=3))
    for parameter in plain.parameters():
        parameter.data.normal_()  # so that the iteration is far from its end
    partly.load_state_dict(plain.state_dict(), strict=False)
    network = transform(plain)
    for _ in range(3):
        torch.testing.assert_close([network(x), partly(x)], [plain(x)] * 2)


def by_type(layer):
    if isinstance(layer, nn.Conv1d | nn.Conv2d | nn.Linear):
        nn.init.kaiming_normal_(layer.weight)
        nn.init.constant_(layer.bias, 0.1)


def by_class_name(layer):
    if "Conv" in type(layer).__name__ or "Linear" in type(layer).__name__:
        layer.weight.data.normal_()
        layer.bias.data.zero_()


def by_attribute(layer):
    if hasattr(layer, "weight"):
        nn.init.xavier_uniform_(layer.weight)


def by_parameter_name(layer):
    for name, parameter in layer.named_parameters():
        if "weight" in name or "bias" in name:
            nn.init.normal_(parameter)


@each_predictor
@pytest.mark.parametrize("initialise", [by_type, by_class_name, by_attribute, by_parameter_name])
def test_an_initialiser_leaves_the_taps_at_rest(initialise, predictor):
    conv, pool = TransformableConv1d(3, 4, 5, predictor=predictor), TransformableMaxPool1d(4, 3)
    before, x = conv.weight.clone(), torch.randn(2, 3, 16)
    network = nn.Sequential(conv, pool).apply(initialise)
    for layer in network.modules():
        initialise(layer)
    assert not torch.equal(conv.weight, before)
    plain = nn.functional.conv1d(x, conv.weight, conv.bias)
    torch.testing.assert_close(network(x), nn.functional.max_pool1d(plain, 3))


def test_an_initialiser_still_finds_a_converted_conv2d():
    assert sum(isinstance(layer, nn.Conv2d) for layer in transform(KimCNN()).modules()) == 3


def test_a_second_transform_changes_nothing(shaken):
    once = shaken(transform(KimCNN()))
    torch.testing.assert_close(transform(once).state_dict(), once.state_dict())


def test_what_cannot_be_converted_is_left_alone_and_named():
    class Causal(nn.Conv1d):
        pass

    left = {
        "picture": nn.Conv2d(1, 2, 3),
        "upwards": nn.ConvTranspose1d(2, 2, 3),
        "causal": Causal(2, 2, 3),
        "lazy": nn.LazyConv1d(2, 3),
    }
    with pytest.warns(UserWarning, match=r"picture \(.+upwards \(.+causal \(.+lazy \(") as caught:
        network = transform(nn.ModuleDict(left | {"text": nn.Conv1d(2, 2, 3)}))
    assert converted(network) == ["text"]
    assert "text" not in str(caught[0].message)
    with pytest.warns(UserWarning, match="no Conv1d to transform"):
        transform(nn.Linear(2, 2))
    with pytest.raises(ValueError, match="predictor must be"):
        transform(nn.Linear(2, 2), predictor="attention")


@pytest.mark.parametrize("embedding", [nn.Embedding(20, 50), nn.Identity()])
@pytest.mark.parametrize(
    "conv",
    [
        nn.Conv1d(1, 10, 150, stride=50),
        nn.Conv1d(2, 10, 50, stride=50),
        nn.Conv1d(1, 10, 150),
        nn.Conv2d(1, 10, (150, 1), stride=(50, 1)),
        nn.Conv2d(1, 10, (1, 150), stride=(1, 50)),
        nn.Conv2d(1, 10, (50, 3)),
    ],
)
def test_a_filter_whose_taps_would_move_within_a_word_stays_plain(conv, embedding):
    with pytest.warns(UserWarning, match="within a word's vector"):
        assert not converted(transform(nn.Sequential(embedding, conv)))


def gap_task(count):
    """Is the 1 before the 2, or after it? They are up to six places apart."""
    gaps, labels = torch.randint(1, 7, (count,)), torch.randint(2, (count,))
    tokens = torch.zeros(count, 16, dtype=torch.long)
    tokens[:, 8] = 2
    tokens[range(count), torch.where(labels == 1, 8 - gaps, 8 + gaps)] = 1
    return nn.functional.one_hot(tokens, 3).float().mT, labels


@pytest.mark.parametrize(
    ("predictor", "learns"), [(None, False), ("conv", True), ("pointer", True)]
)
def test_only_a_transformed_network_learns_the_gap_task(predictor, learns):
    head = nn.ReLU(), nn.AdaptiveMaxPool1d(1), nn.Flatten(), nn.Linear(8, 2)
    network = nn.Sequential(nn.Conv1d(3, 8, 3, padding=1), *head)
    if predictor:
        network = transform(network, predictor=predictor)
    optimiser = torch.optim.Adam(network.parameters(), 0.02)
    for _ in range(120):
        x, labels = gap_task(32)
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(x), labels).backward()
        normalised_step(network)
        optimiser.step()
    x, labels = gap_task(500)
    accuracy = (network.eval()(x).argmax(1) == labels).float().mean()
    assert accuracy > 0.95 if learns else accuracy < 0.8
