"""The one picture of the network."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest
import torch
from torch import nn

import tfvis
from tfvis import charts
from tfvis.nn import transform


def firings_of(view):
    return {flow.target for flow in view.flows if flow.target.kind == "firing"}


def check_sums(trace):
    """In the drawn lines and the printed figures, against the probabilities."""
    view = trace.network()
    marks, chances = charts.network_spec(view)["datasets"], np.log(trace.probabilities)
    margin = chances.max() - (chances.sum() - chances.max()) / (len(chances) - 1)
    lines = marks["ribbons"]
    scale = max(line["half"] for line in lines) / max(abs(line["effect"]) for line in lines)
    net = defaultdict(float)
    for line in lines:
        assert line["half"] == pytest.approx(scale * abs(line["effect"]))
        net[line["source"]] -= line["effect"]
        net[line["target"]] += line["effect"]
    assert abs(net.pop("the answer")) == pytest.approx(margin, rel=1e-4, abs=1e-4)
    inner = [total for name, total in net.items() if name[0] != "“" and "words" not in name]
    assert inner == pytest.approx([0] * len(inner), abs=1e-3)
    return marks


def test_the_widths_add_up_in_every_row(any_model, texts, long_texts):
    for text in texts + long_texts:
        rows = defaultdict(list)
        for card in check_sums(any_model.trace(text))["cards"]:
            rows[card["y"]].append(card)
        figures = [[float(c["figure"].replace("−", "-")) for c in row] for row in rows.values()]
        assert np.ptp(list(map(sum, figures))) < 1e-6
        for row in rows.values():
            edges = sorted((card["x"] - card["half"], card["x"] + card["half"]) for card in row)
            assert all(a[1] <= b[0] + 1e-9 for a, b in pairwise([(0, 0), *edges, (1, 1)]))


def test_a_firings_effect_is_what_the_answer_loses_without_it(random_model, texts):
    """With no offsets the network is piecewise linear, so a small nudge measures an effect."""
    model = random_model()
    trace = model.trace(texts[5], offsets="none")
    network, view = model.network.double(), trace.network()
    rows = torch.tensor([model.vocabulary.encode(trace.read_as)])

    def margin():
        change = trace.changed(ledger=False).change
        logits = network(rows, torch.tensor([rows.shape[1]]), change).logits[0].numpy()
        return logits @ trace.record.contrast[0]

    assert {firing.layer for firing in firings_of(view)} == {"conv1", "conv2"}
    for firing in firings_of(view):
        output = trace.layer(firing.layer).positions.searchsorted(firing.position)

        def nudge(module, inputs, passes, firing=firing, output=output):
            passes[0].activation[0, firing.filter, output] *= 1 - 1e-6

        with network.convs[firing.layer].register_forward_hook(nudge):
            nudged = margin()
        effect = sum(flow.effect for flow in view.flows if flow.target == firing)
        assert (margin() - nudged) / 1e-6 == pytest.approx(effect, rel=1e-3, abs=1e-4)


def test_each_firing_is_drawn_once_and_where_figure_5_draws_it(any_model, long_texts):
    for trace in map(any_model.trace, long_texts):
        view = trace.network()
        cards = charts.network_spec(view)["datasets"]["cards"]
        drawn = [(c["layer"], c["filter"], c["position"]) for c in cards if c["kind"] == "firing"]
        assert len(drawn) == len(set(drawn)) > 0
        for firing in firings_of(view):
            alone = trace.view(firing.layer, firing.filter, firing.position)
            assert (alone.place, alone.activation) == (firing.place, firing.activation)


def test_each_sample_moves_from_its_chunk_to_its_firing(random_model, long_texts):
    model = random_model()
    for offsets in ("all", "static", "none"):
        trace = model.trace(long_texts[3], offsets=offsets)
        view = trace.network()
        for firing in firings_of(view):
            chunk, size, sample, kind, offset = firing.sample
            output = trace.layer(firing.layer).positions.searchsorted(firing.position)
            assert abs(chunk * size + sample + offset - output) < 1
            assert offsets == "all" or kind == offsets or offset == 0
        chunks = charts.network_spec(view)["datasets"]["chunks"]
        assert all(0 <= round(c["start"], 9) < c["ring"] < round(c["end"], 9) <= 1 for c in chunks)
        assert all(np.sign(c["x"] - c["ring"]) == np.sign(c["offset"]) for c in chunks)


def test_a_reason_lights_its_path_alone(known_model):
    view = known_model.trace("it is not so good").network()
    assert view.account.rows["pattern"].tolist()[:2] == ["not … good", "good"]
    for reason, words in enumerate(({"not", "good"}, {"good"})):
        marks = charts.network_spec(view, reason, ("conv1", 1, 4))["datasets"]
        lit = [line["source"] for line in marks["ribbons"] if line["opacity"] > 0.5]
        assert {name.split()[0].strip("“”") for name in lit} == {*words, "conv1"}
        firings = [card for card in marks["cards"] if card["kind"] == "firing"]
        assert [card["filter"] for card in firings if card["lit"]] == [reason]
        assert [card["filter"] for card in firings if card["chosen"]] == [1]


def test_a_text_on_which_nothing_fires_is_all_rest(known_model):
    numbers = charts.network_numbers(known_model.trace("it is").network())
    assert numbers["to"].tolist() == ["the rest of conv1", "the answer"]


def test_a_long_review_is_readable_on_a_phone(random_model, long_texts, printed):
    trace = random_model().trace(long_texts[3])
    view = trace.network()
    labels = printed(charts.network_spec(view), 340)
    read = {trace.tokens[flow.source.place] for flow in view.flows if flow.source.kind == "word"}
    words = sorted((e for e in labels if e.is_bold and e.text in read), key=lambda e: e.x)
    assert {word.text for word in words} == read
    assert min(b.x - a.x for a, b in pairwise(words)) >= 11
    assert min(label.size for label in labels) >= 9


class Branching(nn.Module):
    """Two layers side by side, and a third that is added to them."""

    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(12, 6)
        self.short, self.long, self.deep = (nn.Conv1d(6, 6, n, padding="same") for n in (3, 5, 3))
        self.output = nn.Linear(6, 3)

    def forward(self, ids):
        x = self.words(ids).mT
        x = self.short(x).relu() + self.long(x).relu()
        return self.output((x + self.deep(x).relu()).amax(-1))


def test_it_draws_a_network_of_your_own(printed):
    words = list("abcdefghijkl")
    trace = tfvis.trace(
        transform(Branching()), torch.arange(12)[None], tokens=words, labels=list("xyz")
    )
    check_sums(trace)
    labels = [label.text for label in printed(charts.network_chart(trace.network()))]
    assert set(words) <= set(labels)
    assert any("short" in label for label in labels)
    for firing in firings_of(trace.network()):
        assert words[firing.place] in firing.pattern or not firing.pattern
        view = trace.view(firing.layer, firing.filter, firing.position)
        assert charts.sampling_spec([view])["datasets"]["sentences"][0]["activation"] > 0
