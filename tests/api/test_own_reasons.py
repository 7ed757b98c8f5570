"""`tfvis.trace(..., labels=...)`: reasons for networks that tfvis did not write."""

import copy
from types import SimpleNamespace

import pytest
import torch
from torch import nn
from torch.nn import functional

import tfvis
from tfvis.nn import TransformableMaxPool1d, transform

WORDS = "a b c d e f g h i j k l".split()
IDS = torch.arange(1, 13)[None]
LABELS = ["x", "y", "z"]
each_form = pytest.mark.parametrize("predictor", [None, "conv", "pointer"])


def ready(network, predictor=None):
    """With random weights, so that any taps have moved."""
    network = transform(network, predictor=predictor) if predictor else network
    for name, values in network.state_dict().items():
        if values.is_floating_point():
            values.uniform_(0.5, 2) if "running_var" in name else values.normal_(0, 0.4)
    return network.eval()


def knows_words(view):
    return not any("cannot be traced to words" in note for note in view.notes)


def against_the_others(values, label):
    own = values[LABELS.index(label)]
    return (own - (values.sum() - own) / 2).item()


def by_filter(trace, layer, label):
    conv = trace.towards(label).record.convs.get(layer)
    return 0 if conv is None else conv.direct_effects[0].sum(0)


def check_sums(trace, logits, biases):
    """`biases` is what the logits owe to no filter."""
    assert trace.probabilities.tolist() == pytest.approx(logits.softmax(0).tolist(), abs=1e-5)
    for label in LABELS:
        effects = trace.reasons(label).set_index("pattern")["effect"]
        assert effects.sum() == pytest.approx(against_the_others(logits, label), abs=1e-4)
        assert effects["baseline"] == pytest.approx(against_the_others(biases, label), abs=1e-4)
    effects = trace.reasons("x", versus="z").set_index("pattern")["effect"]
    assert effects.sum() == pytest.approx((logits[0] - logits[2]).item(), abs=1e-4)
    assert effects["baseline"] == pytest.approx((biases[0] - biases[2]).item(), abs=1e-4)


class Kim(nn.Module):
    def __init__(self, images=True):
        super().__init__()
        self.static, self.tuned = nn.Embedding(13, 6).requires_grad_(False), nn.Embedding(13, 6)
        self.convs = nn.ModuleList(
            nn.Conv2d(2, 4, (width, 6)) if images else nn.Conv1d(12, 4, width)
            for width in (2, 3, 5)
        )
        self.images, self.dropout, self.output = images, nn.Dropout(), nn.Linear(12, 3)

    def features(self, ids):
        x = torch.stack([self.static(ids).detach(), self.tuned(ids)], 1)
        x = x if self.images else x.mT.flatten(1, 2)
        maps = [functional.relu(conv(x)).flatten(2) for conv in self.convs]
        return torch.cat([functional.max_pool1d(each, each.size(2))[..., 0] for each in maps], 1)

    def forward(self, ids):
        return self.output(self.dropout(self.features(ids)))


@each_form
@pytest.mark.parametrize("images", [True, False])
def test_a_kim_cnns_effects_are_its_features_times_their_weights(images, predictor):
    network = ready(Kim(images), predictor)
    logits, parts = network(IDS)[0], network.features(IDS) * network.output.weight
    trace = tfvis.trace(network.train(), IDS, tokens=WORDS, labels=LABELS)
    check_sums(trace, logits, network.output.bias)
    found = [effect for number in range(3) for effect in by_filter(trace, f"convs.{number}", "y")]
    assert found == pytest.approx([against_the_others(part, "y") for part in parts.T], abs=1e-4)
    assert trace.layers == ["convs.0", "convs.1", "convs.2"]


class TwoLayers(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(13, 6)
        self.first = nn.Sequential(nn.Conv1d(6, 5, 3, padding=1), nn.BatchNorm1d(5), nn.ReLU(True))
        self.second = nn.Sequential(nn.Conv1d(5, 5, 3, padding=1), nn.BatchNorm1d(5))
        self.pool, self.hidden, self.output = nn.MaxPool1d(2), nn.Linear(5, 8), nn.Linear(8, 3)

    def branches(self, ids):
        x = self.pool(self.first(self.words(ids).mT))
        return x, self.second(x)

    def forward(self, ids):
        x, deeper = self.branches(ids)
        deeper += x
        return self.output(self.hidden(deeper.relu().amax(-1)).relu())


@each_form
@pytest.mark.parametrize(
    "pool", [nn.MaxPool1d(2), nn.AvgPool1d(3, 2), TransformableMaxPool1d(5, 3)]
)
def test_two_layers_with_norms_a_residual_and_a_hidden_layer(pool, predictor):
    network = TwoLayers()
    network.pool = pool
    network = ready(network, predictor)
    x, deeper = (each[0] for each in network.branches(IDS))
    peaks, places = (x + deeper).relu().max(-1)
    open_weights = network.output.weight * (network.hidden(peaks) > 0)
    slopes = open_weights @ network.hidden.weight * (peaks > 0)
    trace = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS)
    check_sums(trace, network(IDS)[0], open_weights @ network.hidden.bias + network.output.bias)
    for layer, values in (("first.0", x), ("second.0", deeper)):
        parts = slopes * values[range(5), places]
        found = by_filter(trace, layer, "z") + by_filter(trace, f"{layer} (below zero)", "z")
        assert found == pytest.approx([against_the_others(part, "z") for part in parts.T], abs=1e-4)


def test_a_deeper_firings_words_are_those_of_gradient_times_input():
    network = ready(TwoLayers())
    vectors = network.words(IDS)[0].detach()
    slopes = torch.func.jacrev(lambda x: network.second(network.pool(network.first(x.T[None]))))
    expected = (slopes(vectors)[0] * vectors).sum(-1)  # (filters, outputs, tokens)
    filters, outputs = torch.ones(5, 6).nonzero().T.numpy()
    conv = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS).layer("second.0")
    assert conv.credit(outputs, filters) == pytest.approx(expected.flatten(0, 1).detach(), abs=1e-4)


class Custom(nn.Module):
    """Words → before → conv → after → pool → output → last. Each step also gets the network."""

    def __init__(self, extra=None, **steps):
        super().__init__()
        self.words, self.conv = nn.Embedding(13, 6), nn.Conv1d(6, 6, 3, padding=1)
        self.extra, self.output, self.steps = extra, nn.Linear(6, 3), steps

    def forward(self, ids):
        x = self.words(ids).mT
        usual = {
            "before": None,
            "conv": self.conv,
            "after": torch.relu,
            "pool": lambda x: x.amax(2),
        }
        near = SimpleNamespace(ids=ids, words=x, extra=self.extra, conv=self.conv)
        for name, step in (usual | {"output": self.output, "last": None}).items():
            x = self.steps[name](x, near) if name in self.steps else step(x) if step else x
        return x


def extra(x, near):
    return near.extra(x)


def is_word(near):
    return (near.ids != 12)[:, None]


EXACT = {
    "no ReLU": Custom(after=lambda x, _: x),
    "leaky, then a mean": Custom(nn.PReLU(), after=extra, pool=lambda x, _: x.mean(2)),
    "clamp": Custom(after=lambda x, _: x.clamp(min=0)),
    "k-max": Custom(pool=lambda x, _: x.topk(3).values.sum(2)),
    "adaptive": Custom(nn.Sequential(nn.AdaptiveMaxPool1d(1), nn.Flatten()), pool=extra),
    "masked": Custom(after=lambda x, n: x.relu().masked_fill(~is_word(n), -torch.inf)),
    "mask added": Custom(after=lambda x, n: x.relu() - 1e9 * (1 - is_word(n).float())),
    "masked mean": Custom(pool=lambda x, n: (x * is_word(n)).sum(2) / is_word(n).sum(2)),
    "functional": Custom(conv=lambda x, n: functional.conv1d(x, weight=n.conv.weight, dilation=2)),
    "reflected": Custom(nn.Conv1d(6, 6, 3, padding=1, padding_mode="reflect"), conv=extra),
    "sideways": Custom(nn.Conv2d(1, 6, (6, 3)), conv=lambda x, n: n.extra(x[:, None])[:, :, 0]),
    "end to end": Custom(nn.Conv1d(1, 6, 18, 6), conv=lambda x, n: n.extra(x.mT.reshape(1, 1, -1))),
    "(3, 1)": Custom(nn.Conv2d(6, 6, (3, 1)), after=lambda x, n: n.extra(x[..., None])[..., 0]),
    "two layers": Custom(nn.Conv1d(6, 6, 3, bias=False), after=lambda x, n: n.extra(x.relu())),
    "twice": Custom(after=lambda x, n: n.conv(x.relu() + n.words).relu()),
    "one-hot": Custom(
        nn.Conv1d(13, 6, 3), conv=lambda _, n: n.extra(functional.one_hot(n.ids, 13).float().mT)
    ),
    "indexed": Custom(nn.Embedding(13, 6), before=lambda _, n: n.extra.weight[n.ids].mT),
    "clamped ids": Custom(nn.Embedding(9, 6), before=lambda _, n: n.extra(n.ids.clamp(max=8)).mT),
    "frozen": Custom(before=lambda x, _: torch.no_grad()(lambda: 2 * x)()),
    "positions": Custom(nn.Embedding(12, 6), before=lambda x, n: x + n.extra(torch.arange(12)).T),
    "padded low": Custom(after=lambda x, _: functional.pad(x.relu(), (1, 1), value=-torch.inf)),
    "a low mask": Custom(after=lambda x, n: x.relu().masked_fill(~is_word(n), -1)),
    "a limit not reached": Custom(after=lambda x, _: x.relu().minimum(torch.tensor(99.0))),
    "probabilities too": Custom(last=lambda x, _: {"logits": x, "chances": x.softmax(1)}),
    "a tuple": Custom(last=lambda x, n: (n.words.tanh(), x)),
}


@pytest.mark.parametrize("name", EXACT)
def test_other_ways_to_write_a_text_cnn(name):
    network = ready(EXACT[name])
    seen = []
    with network.output.register_forward_hook(lambda layer, x, logits: seen.append(logits[0])):
        network(IDS)
    trace = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS)
    check_sums(trace, seen[0], network.output.bias)
    assert trace.reasons()["tokens"].map(len).gt(0).any()
    assert knows_words(trace.view()) or name == "reflected"


@pytest.mark.parametrize("padding_is_zero", [True, False])
def test_a_network_that_pads_its_ids_gives_the_reasons_of_the_padded_text(padding_is_zero):
    network = ready(Kim())
    if padding_is_zero:
        network.static.weight.data[0] = network.tuned.weight.data[0] = 0
    network.features = lambda ids: Kim.features(network, functional.pad(ids, (2, 3)))
    inside = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS).reasons()
    del network.features
    ids, tokens = functional.pad(IDS, (2, 3)), [".", ".", *WORDS, ".", ".", "."]
    outside = tfvis.trace(network, ids, tokens=tokens, labels=LABELS).reasons()
    assert inside["pattern"].tolist() == outside["pattern"].tolist()
    assert inside["effect"].tolist() == pytest.approx(outside["effect"].tolist(), abs=1e-4)


def mean(x, near):
    return x.mean(2)


def attend(x, near):
    return near.extra(x.mT, x.mT, x.mT)[0].mT


INEXACT = [
    ("tanh", Custom(after=lambda x, _: x.tanh_())),
    ("tanh", Custom(before=lambda x, _: x.tanh())),
    (r"gelu, in extra \(GELU\)", Custom(nn.GELU(), after=extra)),
    ("sigmoid", Custom(after=lambda x, _: x * x.sigmoid())),
    ("LSTM", Custom(nn.LSTM(6, 6), after=lambda x, n: n.extra(x[0].T)[0].T[None])),
    ("attention", Custom(nn.MultiheadAttention(6, 2, batch_first=True), after=attend)),
    ("LayerNorm", Custom(nn.LayerNorm(12), after=extra)),
    ("own statistics", Custom(nn.BatchNorm1d(6, track_running_stats=False), after=extra)),
    ("softmax.+return the logits", Custom(last=lambda x, _: x.softmax(1))),
    ("log_softmax", Custom(last=lambda x, _: functional.log_softmax(x, 1))),
    ("divides", Custom(after=lambda x, _: x / x.abs().sum())),
    ("at a limit", Custom(after=lambda x, _: functional.relu6(100 * x))),
    ("minimum.+at a limit", Custom(after=lambda x, _: x.minimum(torch.tensor(0.01)))),
    ("at a limit", Custom(after=lambda x, _: (100 * x).maximum(torch.tensor(1e4)))),
    ("at a limit", Custom(after=lambda x, _: x.masked_fill(x > 0.01, 500))),
    ("at a limit", Custom(after=lambda x, _: x.masked_fill_(x > 0, -500), pool=mean)),
    ("at a limit", Custom(after=lambda x, _: torch.where(x > 0.01, 5.0, x))),
    ("at a limit", Custom(after=lambda x, _: x.index_put((x > 0.01,), torch.tensor(5.0)))),
    ("at a limit", Custom(after=lambda x, _: x.scatter(2, x.argmax(2, keepdim=True), 50.0))),
    ("at a limit", Custom(last=lambda x, _: x.clamp(-1e-6, 1e-6))),
    ("at a limit", Custom(after=lambda x, _: torch.stack([x, torch.full_like(x, 99)]).amax(0))),
    ("at a limit", Custom(after=lambda x, _: functional.pad(x, (1, 0), value=99))),
    ("a comparison", Custom(after=lambda x, _: x + 1000 * (x > 0))),
    ("random", Custom(after=lambda x, _: functional.dropout(x))),
    ("no filter on it", Custom(after=lambda x, n: x.relu() + n.words)),
    ("no filter on it", Custom(after=lambda x, n: x.relu() + n.words.detach())),
    ("no filter on it", Custom(nn.EmbeddingBag(13, 3), last=lambda x, n: x + n.extra(n.ids))),
    ("no filter on it", Custom(conv=lambda x, _: x)),
    ("no gradient", Custom(after=lambda x, _: x + x.detach())),
    ("no gradient", Custom(last=lambda x, _: x.detach())),
    ("a comparison", Custom(after=lambda x, _: x + (x > 0))),
    ("a comparison", Custom(last=lambda x, n: x + (n.ids == 5).sum())),
    ("3 labels.+returned .1, 2.", Custom(last=lambda x, _: x[:, :2])),
    ('name that one "logits"', Custom(last=lambda x, _: (x, x.softmax(1)))),
]


@pytest.mark.parametrize(("message", "network"), INEXACT)
def test_it_refuses_where_the_sum_would_not_be_exact(message, network):
    with pytest.raises(tfvis.TfvisError, match=message):
        tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS)


def test_a_transformed_network_that_is_refused_reasons_still_has_its_taps():
    network = ready(Custom(after=lambda x, _: x.tanh()), "conv")
    with pytest.raises(tfvis.TfvisError, match="tanh"):
        tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS)
    assert len(tfvis.trace(network, IDS, tokens=WORDS).taps()) == 18


class Great(nn.Module):
    """Only id 1, "great", has a vector. The ids, or their vectors, are rearranged on the way."""

    def __init__(self, of_ids=lambda ids: ids, of_vectors=lambda x: x):
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.eye(9)[:, 1:3])
        self.conv, self.steps = nn.Conv1d(2, 1, 1, bias=False), (of_ids, of_vectors)
        self.conv.weight.data = torch.tensor([[[3.0], [0.0]]])

    def forward(self, ids):
        of_ids, of_vectors = self.steps
        return self.conv(of_vectors(self.words(of_ids(ids)).mT)).relu().amax(-1)


def overwrite(x):
    x[..., 1:] = x[..., :-1].clone()
    return x


REARRANGE = {
    "flip": lambda x: x.flip(-1),
    "roll": lambda x: x.roll(1, -1),
    "gather": lambda x: x[..., [4, 0, 3, 1, 2]],
    "start token": lambda x: torch.cat([torch.zeros_like(x[..., :1]), x[..., :-1]], -1),
    "in place": overwrite,
}
GREAT = torch.tensor([[5, 1, 7, 3, 4]]), "a great little oak table".split()


@pytest.mark.parametrize(
    "step",
    [*REARRANGE.values(), lambda x: x.sort().values, lambda x: torch.tensor([x.tolist()[0][::-1]])],
)
def test_ids_that_forward_rearranges_are_refused_and_drawn_as_positions(step):
    network, (ids, tokens) = transform(Great(of_ids=step)), GREAT
    with pytest.raises(tfvis.TfvisError, match=r"forward reorders|looked up from the ids"):
        tfvis.trace(network, ids, tokens=tokens, labels=["no", "yes"])
    assert not knows_words(tfvis.trace(network, ids, tokens=tokens).view())


@pytest.mark.parametrize("freeze", [lambda x: x, torch.detach])
@pytest.mark.parametrize("name", REARRANGE)
def test_vectors_that_forward_rearranges_keep_their_words(name, freeze):
    network, (ids, tokens) = Great(of_vectors=lambda x: REARRANGE[name](freeze(x))), GREAT
    trace = tfvis.trace(network, ids, tokens=tokens, labels=["no", "yes"])
    assert trace.reasons()[["pattern", "effect"]].to_numpy().tolist()[0] == ["great", 3]
    assert trace.pair(0, 1).joint == 0
    with pytest.raises(tfvis.TfvisError, match="cannot be split"):
        trace.link(0, 1)


def test_a_value_exactly_at_its_limit_is_refused():
    network, (ids, tokens) = nn.Sequential(Great(), nn.Hardtanh(0, 3)), GREAT
    with pytest.raises(tfvis.TfvisError, match="at a limit"):
        tfvis.trace(network, ids, tokens=tokens, labels=["no", "yes"])


def hiding(network, tables, hidden, run):
    """`run(IDS)`, with zeros for some tokens' vectors."""
    network = copy.deepcopy(network)
    for name in tables:
        getattr(network, name).weight.data[IDS[0, list(hidden)]] = 0
    return run(network, IDS).detach()


def joint(network, tables, run):
    signs = {(): 1, (3,): -1, (5,): -1, (3, 5): 1}
    return sum(sign * hiding(network, tables, hidden, run) for hidden, sign in signs.items())


@each_form
def test_a_link_has_each_filters_part_of_the_joint_effect(predictor):
    network = ready(Kim(), predictor)
    parts = joint(network, ("static", "tuned"), Kim.features) * network.output.weight
    link = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS).link(3, 5, "y")
    found = link.dropna(subset="filter").sort_values(["layer", "filter"])["joint"].tolist()
    assert found == pytest.approx([against_the_others(part, "y") for part in parts.T], abs=1e-4)
    assert any(abs(part) > 0.01 for part in found)


@pytest.mark.parametrize("name", ["two layers", "no ReLU", "one-hot", "indexed", "frozen"])
def test_with_no_later_bias_the_first_filters_hold_all_of_a_joint_effect(name):
    network = ready(EXACT[name])
    trace = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS)
    joints = [trace.pair(first, first + 1).joint for first in range(0, 11, 2)]
    links = [trace.link(first, first + 1).dropna(subset="filter") for first in range(0, 11, 2)]
    assert [link["joint"].sum() for link in links] == pytest.approx(joints, abs=1e-4)
    assert max(map(abs, joints)) > 1e-3


def test_on_another_kind_of_device_a_copy_is_traced_on_the_cpu(monkeypatch):
    network = ready(Kim())
    expected = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS).link(3, 5)
    monkeypatch.setattr("tfvis.modules._KNOWN_DEVICES", ())
    trace = tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS)
    network.output.weight.data.zero_()
    assert trace.link(3, 5).equals(expected)


def detector(deep):
    """One logit, of −1 + 4 if "c" and "e" are both there. It takes one-hot word vectors."""
    layers = [nn.Conv1d(12, 1, 3)]
    if deep:
        layers = [nn.Conv1d(12, 12, 1), nn.ReLU(), nn.MaxPool1d(2), *layers]
    network = nn.Sequential(*layers, nn.ReLU(), nn.AdaptiveMaxPool1d(1), nn.Conv1d(1, 1, 1))
    for parameter in network.parameters():
        parameter.data.zero_()
    if deep:
        network[0].weight.data[..., 0] = torch.eye(12)
    layers[-1].weight.data[0, [2, 4], [0, 1 if deep else 2]] = 2
    layers[-1].bias.data.fill_(-3)
    network[-1].weight.data.fill_(4)
    network[-1].bias.data.fill_(-1)
    return network


@pytest.mark.parametrize("deep", [False, True])
def test_a_known_pair_is_named_from_a_single_logit(deep):
    network, words = detector(deep), WORDS[-2:] + WORDS[:-2]
    with torch.inference_mode():
        vectors = torch.eye(12)[None].roll(2, 2)  # square, so its shape does not tell its axes
        trace = tfvis.trace(network, vectors, tokens=words, labels=["no", "yes"])
    assert trace.probabilities["yes"] == pytest.approx(torch.tensor(3.0).sigmoid().item())
    assert trace.reasons()[["pattern", "effect", "towards"]].to_numpy().tolist() == [
        ["c … e", 4, "yes"],
        ["baseline", -1, "no"],
    ]
    assert trace.reasons()["joint"][0] == pytest.approx(4)
    assert trace.account().rows["effect"].sum() == pytest.approx(3)
    assert "c … e" in trace._repr_html_()
    with pytest.raises(tfvis.TfvisError, match="cannot delete a word"):
        trace.word_effects()

    network[-1].bias.data.fill_(5)
    assert trace.reasons()["effect"].tolist() == [4, -1]
    with pytest.raises(tfvis.TfvisError, match="has changed"):
        trace.reasons("no")


def test_the_module_is_left_as_it_was():
    network = ready(TwoLayers()).train()
    network.words.max_norm = 0.5
    before, chance = copy.deepcopy(network), torch.get_rng_state()
    tfvis.trace(network, IDS, tokens=WORDS, labels=LABELS).reasons("y")
    torch.testing.assert_close(network.state_dict(), before.state_dict(), atol=0, rtol=0)
    assert torch.equal(torch.get_rng_state(), chance)
    for now, then in zip(network.modules(), before.modules(), strict=True):
        assert (type(now), now.training) == (type(then), True)
        assert not now._forward_hooks | now._forward_pre_hooks
    assert all(parameter.grad is None for parameter in network.parameters())


@pytest.mark.parametrize(
    ("ids", "labels", "message"),
    [
        (IDS.expand(3, -1), LABELS, "one text at a time"),
        (IDS, "xyz", "list of strings"),
        (IDS, {"x", "y", "z"}, "in the order"),
        (IDS, ["x"], "single logit"),
        (IDS, ["x", "x", "y"], "all different"),
        (IDS, None, "pass labels"),
    ],
)
def test_bad_input_is_named(ids, labels, message):
    with pytest.raises(tfvis.TfvisError, match=message):
        tfvis.trace(Kim(), ids, tokens=WORDS, labels=labels)
