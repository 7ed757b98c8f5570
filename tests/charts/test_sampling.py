"""Figure 5, alone and pulled apart."""

import re

import numpy as np
import pandas as pd
import pytest
import torch

import tfvis
from tfvis import TfvisError, charts
from tfvis.explain import filter_line


def marks_of(view):
    return charts.sampling_spec([view])["datasets"]


def word_under(marks, x):
    return next((w["token"] for w in marks["words"] if abs(w["x"] - x) <= w["half"]), None)


def interpolated(values, locations):
    """Eq. 6: values is (inputs, channels), and locations is (..., channels)."""
    kernel = (1 - (locations[..., None] - torch.arange(len(values))).abs()).clamp(min=0)
    return torch.einsum("...ci,ic->...c", kernel.float(), values)


def words_read_by_conv2(model, trace, view):
    """(taps, tokens): how much each tap's score changes with each word's vector.

    The DCNN is written out again here. Only its weights and offsets come from the model.
    """
    conv1, conv2, pool = *trace.record.convs.values(), trace.record.pools["pool1"]
    rows = torch.tensor(model.vocabulary.encode(trace.read_as))
    vectors = model.network.words(rows).detach().requires_grad_()
    regular = conv1.positions[:, None] + np.arange(-2, 3)
    locations = torch.tensor(regular[:, :, None] + conv1.offsets[0])
    scores = torch.einsum("ic,ftc->tif", vectors, torch.tensor(conv1.weight))
    sums = sum(interpolated(scores[tap], locations[:, tap]) for tap in range(5))
    activation = (sums + torch.tensor(conv1.bias)).relu()
    samples = np.arange(pool.offsets.shape[1] * 7).reshape(-1, 7, 1) + pool.offsets[0]
    pooled = interpolated(activation, torch.tensor(samples)).max(1).values
    reach = []
    for tap in view.taps.itertuples():
        read = interpolated(pooled, torch.full((pooled.shape[1],), tap.location))
        score = read @ torch.tensor(conv2.weight[view.filter, tap.tap])
        assert score.item() == pytest.approx(tap.score, abs=2e-3)
        reach.append(torch.autograd.grad(score, vectors, retain_graph=True)[0].abs().sum(1))
    return torch.stack(reach)


def test_a_first_layers_taps_stand_over_the_words_that_they_read(any_model, long_texts):
    for text in long_texts:
        trace = any_model.trace(text)
        taps = trace.taps().query("layer == 'conv1'").set_index(["filter", "tap"])
        for index in range(6):
            marks = marks_of(trace.view(filter=index))
            for tap in marks["taps"]:
                token = round(taps.loc[(index, tap["tap"]), "location"])
                expected = token if 0 <= token < len(trace.tokens) else None
                assert word_under(marks, tap["x"]) == expected
            assert all(
                w["word"] == trace.tokens[w["token"]]
                for w in marks["words"]
                if w["known"] and w["token"] >= 0
            )


@pytest.mark.parametrize("shipped", [False, True])
def test_a_deeper_layers_taps_stand_over_words_that_they_read(random_model, long_texts, shipped):
    model, fetched = tfvis.load("sst2-tf-dcnn") if shipped else random_model(), 0
    for trace in map(model.trace, long_texts):
        firings = {flow.target for flow in trace.network().flows if flow.target.layer == "conv2"}
        for firing in firings:
            view = trace.view("conv2", firing.filter, firing.position)
            marks, reach = marks_of(view), words_read_by_conv2(model, trace, view)
            scoring = [tap for tap in marks["taps"] if abs(tap["score"]) > 1e-4]
            drawn = [(tap, word_under(marks, tap["x"])) for tap in scoring]
            drawn = [
                (tap, token) for tap, token in drawn if token is not None or reach[tap["tap"]].any()
            ]
            assert all(reach[tap["tap"], token].item() > 0 for tap, token in drawn)
            assert set(view.read) <= {token for _, token in drawn}
            fetched += sum(abs(token - 7 * tap["base"]) > 14 for tap, token in drawn)
    assert fetched, "no offset took a tap far from its chunk, so the test proves nothing"


def test_the_line_is_the_filters_strongest_firing_at_each_word(any_model, texts):
    for trace in map(any_model.trace, texts[:6]):
        for layer, conv in trace.record.convs.items():
            for index in range(6):
                view = trace.view(layer, index)
                words = marks_of(view)["words"]
                highest = max(words, key=lambda word: word["activation"])
                assert highest["activation"] == conv.activation[0, :, index].max()
                assert not view.read or highest["token"] in view.read
                elsewhere = marks_of(trace.view(layer, index, view.positions[0]))["words"]
                assert [w["activation"] for w in elsewhere] == [w["activation"] for w in words]


def test_a_tap_is_drawn_by_how_much_it_matters(known_model):
    view = known_model.trace("it is not so good").view(filter=0)
    taps = marks_of(view)["taps"]
    assert [tap["weight"] for tap in taps] == pytest.approx([0, 0, 0, 1, 1], abs=0.01)
    assert [tap["label"] for tap in taps] == ["", "", "", "+2.0", "+2.0"]
    assert view.sum == "0.0 + 0.0 + 0.0 + 2.0 + 2.0 − 3.0 (bias) = 1.0"


def test_the_printed_scores_and_bias_add_up_to_the_printed_activation(any_model, texts):
    for text in texts:
        view = any_model.trace(text).view()
        *parts, total = map(float, re.findall(r"-?[\d.]+", view.sum.replace("− ", "-")))
        assert sum(parts) == pytest.approx(total) == round(view.activation, 1)
        assert parts[-1] == pytest.approx(view.bias, abs=0.05 * (len(parts) + 1))


def test_the_words_fill_the_figure_and_not_the_padding(any_model):
    trace = any_model.trace("not bad it .")
    for position in trace.view().positions:
        (row,) = marks_of(trace.view(position=position))["sentences"]
        assert row["end"] - row["start"] > 0.8 * (row["after"] - row["before"])


@pytest.mark.parametrize("width", [320, 1100])
@pytest.mark.parametrize("between", [0, 8, 150])
def test_no_picked_word_is_cut_at_any_width(known_model, printed, width, between):
    trace = known_model.trace(f"so uncharacteristically not {'very ' * between} charming it is")
    view = trace.view(filter=0, picked=(1, between + 3))
    for chart in (charts.sampling_spec([view]), charts.sampling_spec([view, view], [1, 1])):
        bold = {label.text: label for label in printed(chart, width) if label.is_bold}
        for word in ("uncharacteristically", "charming"):
            assert 0 < bold[word].x < width
            assert bold[word].size >= 10.5


def test_pulled_apart_the_first_word_stays_and_the_tap_follows_the_second(known_model, printed):
    texts = ["not good", "it is not so good", "the film is not so very very good ."]
    traces = [known_model.trace(text) for text in texts]
    pairs = [(trace.tokens.index("not"), trace.tokens.index("good")) for trace in traces]
    views = [trace.view(filter=0, picked=pair) for trace, pair in zip(traces, pairs, strict=True)]
    chart = charts.sampling_spec(views, [first for first, _ in pairs], ["gap 0", "gap 1", "gap 3"])
    labels = printed(chart)
    first, second, scores = ([e.x for e in labels if e.text == t] for t in ("not", "good", "+2.0"))
    assert first == pytest.approx(first[:1] * 3)
    assert second[0] < second[1] < second[2]
    assert scores[1::2] == pytest.approx(second, abs=2)
    assert [each.text for each in labels if "gap" in each.text] == ["gap 0", "gap 1", "gap 3"]
    with pytest.raises(TfvisError, match="an anchor and a heading for each"):
        charts.sampling_spec(views, [0])


def test_a_tap_that_silences_its_filter_is_drawn(known_model, printed):
    conv = known_model.network.conv1.banks[0]
    conv.weight[0, :, 4] *= -1
    conv.bias[0] = -1
    trace = known_model.trace("it is not so good")
    view = trace.view(filter=0, position=1, picked=(2, 4))
    assert filter_line(trace, view).endswith("A tap on “good” scores against it.")
    labels = {each.text: each.x for each in printed(charts.sampling_spec([view], [2], ["gap 1"]))}
    assert "silent" in labels
    assert labels["−2.0"] == pytest.approx(labels["good"], abs=2)


def test_the_joint_spec_names_both_models(printed):
    table = pd.DataFrame({"gap": [0, 2] * 2, "model": list("zzaa"), "joint": [-9, -8, -7, 0]})
    labels = [label.text for label in printed(charts.joint_spec(table))]
    assert labels.index("z") < labels.index("a")


def test_one_filters_small_figures_draw_their_tables():
    path = pd.DataFrame({"epoch": [0, 1] * 2, "tap": [0, 0, 2, 2], "base": [-1, -1, 1, 1]})
    figure = charts.path_figure(path.assign(location=[-1, -1.5, 1, 0.5]))
    assert [list(line.y) for line in figure.data] == [[-1, -1.5], [1, 0.5]]
    assert [line.y0 for line in figure.layout.shapes] == [-1, 1]
    moves = pd.DataFrame({"tap": [4, 4], "offset": [0, 3], "share": [0.25, 0.75]})
    (dots,) = charts.moves_figure(moves).data
    assert (list(dots.x), list(dots.marker.size)) == ([0, 3], [0.25, 0.75])


def test_typing_changes_only_the_data(random_model):
    model = random_model()
    views = (model.trace("good").view(), model.trace("zzz " * 60).view("conv2"))
    first, second = (charts.sampling_spec([v]) | {"datasets": 0, "usermeta": 0} for v in views)
    assert first == second


@pytest.mark.parametrize(("text", "direction"), [("good film", 1), ("فيلم جيد", -1)])
def test_words_run_the_way_that_they_are_read(random_model, printed, text, direction):
    trace = random_model().trace(text)
    for chart in (charts.sampling_chart(trace.view()), charts.network_chart(trace.network())):
        first, second = (next(e.x for e in printed(chart) if e.text == w) for w in text.split())
        assert (second - first) * direction > 0


def test_words_are_drawn_as_typed(random_model, printed):
    trace = random_model().trace("so so $5 and $10 *stars* <b> 😀 漢字 \x01")
    labels = printed(charts.sampling_chart(trace.view()))
    assert " ".join(trace.tokens).replace("\x01", "\ufffd") in " ".join(e.text for e in labels)


def test_a_long_text_opens_at_the_peak(known_model):
    view = known_model.trace("so " * 700 + "not very good " + "so " * 300).view(filter=0)
    words = " ".join(word["word"] for word in marks_of(view)["words"])
    assert re.fullmatch("… (so ){9,20}not very good (so ){9,20}…", words)
    assert view.notes == ["This is an excerpt of a text of 1,003 tokens."]


def test_the_numbers_are_those_of_the_trace(known_model):
    trace = known_model.trace("it is not so good")
    numbers = charts.sampling_numbers([trace.view(filter=0)])
    taps = trace.taps().query("filter == 0")
    assert numbers["location"].dropna().tolist() == taps["location"].tolist()
    assert numbers.loc[numbers["activation"].idxmax(), "word"] in ("not", "good")
