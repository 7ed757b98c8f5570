"""`tfvis.trace` and `tfvis.shapes`, on networks that tfvis did not write."""

import copy
import json
import re

import pytest
import torch
from torch import nn
from torch.nn.functional import max_pool1d, one_hot, pad

import tfvis
from tfvis.charts import sampling_chart, shapes_chart
from tfvis.nn import TransformableMaxPool1d, transform

WORDS = "a b c d e f g h i j k l".split()
IDS = torch.arange(12)[None]


class Stack(nn.Module):
    """One-hot words → before → first → between → second. Each filter looks for "g"."""

    def __init__(self, before=None, between=None, **first):
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.eye(12))
        self.before, self.between = before or nn.Identity(), between or nn.ReLU(inplace=True)
        self.first, self.second = nn.Conv1d(12, 1, 3, **first), nn.Conv1d(1, 1, 3, padding=1)
        for conv, channel in ((self.first, WORDS.index("g")), (self.second, 0)):
            conv.weight.data.fill_(0.01)[0, channel, 1] = 1
            if conv.bias is not None:
                conv.bias.data.zero_()

    def forward(self, ids):
        return self.second(self.between(self.first(self.before(self.words(ids).mT)))).amax(-1)


def traced(network):
    return tfvis.trace(transform(network), IDS, tokens=WORDS)


def knows_words(view):
    return not any("cannot be traced to words" in note for note in view.notes)


def words_under_the_centre(view):
    return view.words.loc[view.words["position"] == view.position, "word"].tolist()


@pytest.mark.parametrize(
    ("settings", "bases"),
    [
        ({}, [5, 6, 7]),
        ({"padding": "same", "dilation": 3, "bias": False}, [3, 6, 9]),
        ({"stride": 2, "padding": 1}, [5, 6, 7]),
        ({"stride": 3, "padding": 2, "dilation": 2}, [4, 6, 8]),
        ({"before": lambda x: pad(x, (4, 0)), "dilation": 2}, [4, 6, 8]),
        ({"between": nn.Sequential(nn.BatchNorm1d(1), nn.Dropout(), nn.Tanh())}, [5, 6, 7]),
        ({"padding": 2, "between": lambda x: x[..., 1:-2]}, [5, 6, 7]),
        ({"between": TransformableMaxPool1d(1, 3)}, [5, 6, 7]),
        ({"between": lambda x: x + x.relu()}, [5, 6, 7]),
    ],
)
def test_taps_land_on_the_right_words(settings, bases):
    trace = traced(Stack(**settings))
    assert trace.taps().query("layer == 'first'")["base"].tolist() == bases
    assert (trace.view().layer, trace.view().pattern) == ("first", "g")
    assert "g" in words_under_the_centre(trace.view("second"))


@pytest.mark.parametrize(
    "settings", [{"padding": 2, "padding_mode": "reflect"}, {"before": lambda x: x[..., 2:]}]
)
def test_the_words_are_right_where_positions_do_not_start_at_the_first(settings):
    trace = traced(Stack(**settings))
    assert [words_under_the_centre(trace.view(name)) for name in ("first", "second")] == [["g"]] * 2


@pytest.mark.parametrize(
    "mix",
    [
        nn.MaxPool1d(2),
        nn.AvgPool1d(3, stride=1, padding=1),
        lambda x: max_pool1d(x, 3, 1, 1),
        lambda x: x.flip(-1),
    ],
)
def test_after_the_users_own_mixing_it_shows_positions_and_says_so(mix):
    late = traced(Stack(between=mix, padding=1))
    assert knows_words(late.view())
    for view in (late.view("second"), traced(Stack(before=mix)).view()):
        assert words_under_the_centre(view) == [str(view.position)]
        assert "cannot be traced to words" in json.dumps(sampling_chart(view).to_dict())


@pytest.mark.parametrize("bias", [-0.5, -5])
def test_a_filter_that_fires_once_or_never_does_not_hide_pooling(bias):
    for between, known in ((nn.ReLU(), True), (nn.Sequential(nn.ReLU(), nn.MaxPool1d(2)), False)):
        network = Stack(between=between)
        network.first.bias.data.fill_(bias)
        assert knows_words(traced(network).view("second")) == known


class Branches(nn.Module):
    def __init__(self):
        super().__init__()
        self.kim = nn.ModuleList(nn.Conv2d(1, 2, (width, 12)) for width in (3, 5))
        self.twice = nn.Conv1d(12, 12, 4, padding=2, groups=3, padding_mode="circular")

    def forward(self, ids):
        x = one_hot(ids, 12).float()
        return [conv(x[:, None]) for conv in self.kim], self.twice(self.twice(x.mT))


@pytest.mark.parametrize("predictor", ["conv", "pointer"])
def test_the_table_holds_what_the_network_computed(predictor):
    network = transform(Branches(), predictor=predictor).eval()
    for parameter in network.parameters():
        parameter.data.normal_(0.1, 0.4)
    trace, (kim, last) = tfvis.trace(network, IDS, tokens=WORDS), network(IDS)
    taps = trace.taps()
    assert list(taps["layer"].unique()) == ["kim.0", "kim.1", "twice", "twice (call 2)"]
    assert all(knows_words(trace.view(name)) for name in taps["layer"].unique())
    for name, output in (("kim.1", kim[1][..., 0]), ("twice (call 2)", last)):
        filters = taps[taps["layer"] == name].groupby("filter")
        peaks = output[0].relu().amax(-1).tolist()
        assert filters["activation"].first().tolist() == pytest.approx(peaks, abs=1e-5)
        total = filters["score"].sum() + filters["bias"].first()
        assert total.tolist() == pytest.approx(peaks, abs=1e-4)


def test_a_capture_in_a_bare_layer_that_is_given_word_vectors():
    conv = transform(nn.Conv1d(12, 1, 3, bias=False), predictor="pointer")
    conv.weight.data.zero_()[0, [2, 6], [1, 2]] = 1  # "c" under the centre, "g" to its right
    conv.predictor.roam.data.fill_(1)
    conv.predictor.keys.data[1, 0, 6] = 4
    with torch.inference_mode():
        trace = tfvis.trace(conv, torch.eye(12), tokens=WORDS)
    assert trace.captures()[["layer", "pattern"]].to_numpy().tolist() == [["conv", "c … g"]]
    assert ">g<" in trace._repr_svg_()


def test_the_module_is_left_as_it_was_even_after_an_error():
    network = transform(Stack(between=nn.BatchNorm1d(1)))
    network.second.eval()
    before, chance = copy.deepcopy(network), torch.get_rng_state()
    taps = (trace := tfvis.trace(network, IDS, tokens=WORDS)).taps()
    with pytest.raises(tfvis.TfvisError, match="one text at a time"):
        tfvis.trace(network, IDS.expand(2, -1), tokens=WORDS)
    torch.testing.assert_close(network.state_dict(), before.state_dict())
    assert torch.equal(torch.get_rng_state(), chance)
    for now, then in zip(network.modules(), before.modules(), strict=True):
        assert (now.training, now._forward_hooks) == (then.training, {})
    assert all(parameter.grad is None for parameter in network.parameters())
    network.first.weight.data.zero_()
    assert trace.taps().equals(taps)


@pytest.mark.parametrize(
    ("module", "tokens", "message"),
    [
        (Stack(), WORDS, "tfvis.nn.transform"),
        ("sst2-tf-dcnn", WORDS, "torch.nn.Module"),
        (transform(Stack()), WORDS[:5], "5 tokens, but the input's shape is"),
        (transform(Stack()), "a b c", "list of strings"),
        (transform(Stack()), range(12), "Token 0 is int"),
    ],
)
def test_bad_input_is_named(module, tokens, message):
    with pytest.raises(tfvis.TfvisError, match=message):
        tfvis.trace(module, IDS, tokens=tokens)


def test_shapes_follow_dilation():
    network = transform(nn.Sequential(nn.ReLU(), nn.Conv1d(2, 1, 5, dilation=2)))
    network[1].static_offsets.data = torch.tensor([[-0.5, 0.0, 0.25]])
    shapes = tfvis.shapes(network)
    assert shapes[["layer", "tap", "base", "location"]].to_numpy().tolist() == [
        ["1", 1, -2, -2.5],
        ["1", 2, 0, 0.0],
        ["1", 3, 2, 2.25],
    ]
    assert "1, filter 0" in json.dumps(shapes_chart(shapes).to_dict())


def test_the_manuals_example_runs(root):
    made = {}
    exec(re.search(r"```python\n(.+?)```", (root / "docs/layers.md").read_text(), re.S)[1], made)
    assert "TextCNN, conv, filter" in json.dumps(made["figure5"].to_dict())
    assert "baseline" in made["reasons"]["pattern"].tolist()
    assert tfvis.shapes(made["net"])["offset"].abs().max() == pytest.approx(0.001)
