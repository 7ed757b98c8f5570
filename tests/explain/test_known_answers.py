"""Models with set weights, whose answers can be worked out by hand."""

import pytest
import torch

from tfvis.explain import filter_line, switches_line


@pytest.fixture
def known_dcnn(random_model):
    """conv1 filter 0 finds "not" and 1 finds "good". conv2 filter 0 needs both, in that order.

    It fires on a chunk with "good" that follows one with "not": 3 + 2 − 4 = 1, for an effect of 6.
    """
    model = random_model("dcnn", "conv")
    network = model.network
    for parameter in network.parameters():
        parameter.zero_()
    negator, good = model.vocabulary.encode(["not", "good"])
    network.words.weight[[negator, good], :2] = torch.eye(2)
    conv1, conv2 = network.conv1.banks[0], network.conv2.banks[0]
    conv1.weight[0, 0, 2] = conv1.weight[1, 1, 2] = 1
    conv2.weight[0, 0, 2], conv2.weight[0, 1, 3], conv2.bias[0] = 3, 2, -4
    network.output.weight[0, 0], network.output.bias[1] = 6, 0.5
    return model


@pytest.mark.parametrize(
    ("text", "offsets", "found"),
    [
        ("it is not so good", "all", [[0, 2, 4, "not … good"]]),
        ("Not so very , so GOOD .", "all", [[0, 0, 5, "Not … GOOD"]]),
        ("it is not good", "all", []),  # no tap moved
        ("not so so so so so good", "all", []),  # out of reach
        ("it is so very good", "all", []),
        ("it is not so good", "static", []),
    ],
)
def test_captures(known_model, text, offsets, found):
    captures = known_model.trace(text, offsets).captures()
    assert captures[["filter", "first", "second", "pattern"]].to_numpy().tolist() == found


def test_a_tap_with_under_a_fifth_of_the_score_makes_no_capture(known_model):
    known_model.network.conv1.banks[0].weight[0, :, 3] *= 4.1
    assert known_model.trace("not so good").captures().empty


def test_reasons(known_model):
    known_model.network.output.bias[1] = 0.25
    trace = known_model.trace("It is NOT, so, good.")
    reasons = trace.reasons()
    assert reasons[["pattern", "tokens", "skip", "filters"]].to_numpy().tolist() == [
        ["NOT … good", (2, 6), True, (("conv1", 0),)],
        ["good", (6,), False, (("conv1", 1),)],
        ["baseline", (), False, ()],
    ]
    assert reasons["effect"].tolist() == pytest.approx([5, -2, -0.25], abs=1e-3)
    assert reasons["towards"].tolist() == ["negative", "positive", "positive"]
    assert trace.reasons("positive")["effect"].tolist() == pytest.approx([-5, 2, 0.25], abs=1e-3)


def test_a_gap_that_no_tap_moved_to_cross_is_no_skip(known_model):
    conv = known_model.network.conv1.banks[0]
    conv.weight[0, :, 2], conv.weight[0, :, 3] = conv.weight[0, :, 3], 0
    first = known_model.trace("not so good").reasons().iloc[0]
    assert (first["pattern"], first["skip"]) == ("not … good", False)


def test_a_tap_between_two_words_credits_the_one_that_scored(known_model):
    known_model.network.conv1.banks[0].static_offsets[1, 1] = 0.45
    known_model.network.conv1.banks[0].weight[1, known_model.vocabulary.encode(["is"]), 2] = 0.4
    # Centred on "is", the tap gets 0.55 × 0.4 from that word and 0.45 × 1 from "good".
    assert known_model.trace("it is good").reasons()["pattern"][0] == "good"


@pytest.mark.parametrize(("weight", "pattern"), [(3, "not … good"), (0.9, "good")])
def test_nested_reasons_of_one_sign_merge_and_a_weighty_wording_wins(known_model, weight, pattern):
    known_model.network.output.weight[:, :2] = torch.tensor([[weight, 4], [0, 0]])
    first, baseline = known_model.trace("not so good").reasons().itertuples()
    assert (first.pattern, first.filters) == (pattern, (("conv1", 1), ("conv1", 0)))
    assert (first.effect, baseline.effect) == pytest.approx((weight + 4, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("score", "text", "pattern"),
    [
        (0.9, "it is not good", "not good"),
        (1.1, "it is not good", "is not good"),
        (1.1, "it is not so good", "not … good"),
    ],
)
def test_a_third_word_must_score_half_as_much_as_the_best_and_leave_no_gap(
    known_model, score, text, pattern
):
    conv = known_model.network.conv1.banks[0]
    conv.weight[0, known_model.vocabulary.encode(["is"]), 2] = score
    # "not" and "good" score 2 each, and the activation stays 1.
    conv.bias[0] -= score
    assert known_model.trace(text).reasons()["pattern"][0] == pattern


def test_firings_on_punctuation_name_no_word(known_model):
    known_model.network.conv1.banks[0].weight[1, known_model.vocabulary.encode(["."]), 2] = 1
    first = known_model.trace("it is .").reasons().iloc[0]
    assert (first["pattern"], first["tokens"]) == ("padding and punctuation", ())


def test_conv2s_words_are_followed_back_to_the_text(known_dcnn):
    trace = known_dcnn.trace("it is not so very so good .")
    first, baseline = known_dcnn.trace(trace.typed.text).reasons().itertuples()
    assert (first.pattern, first.tokens, first.filters) == ("not … good", (2, 6), (("conv2", 0),))
    assert (first.effect, baseline.effect) == pytest.approx((6, -0.5))
    view = trace.view("conv2")
    assert view.pattern == "not … good"
    assert view.taps["places"].tolist()[2:4] == [(2,), (6,)]
    effects = known_dcnn.firings(trace.typed.text).groupby("filter")["effect"].sum()
    assert effects.to_dict() == pytest.approx({0: 18, 1: 12})
    assert "18.0 towards negative to the next" in filter_line(trace, trace.view())


def test_the_line_says_what_part_a_filter_plays(known_model):
    trace = known_model.trace("it is not so good")

    def line(trace, index):
        return filter_line(trace, trace.view(filter=index))

    assert line(trace, 0) == (
        "Filter 0 reads “not … good” across a gap. It gives 5.0 towards negative."
    )
    assert line(trace, 1) == "Filter 1 reads “good”. It gives 2.0 towards positive."
    assert "does not fire" in line(trace, 5)
    muted = trace.changed(mute={("conv1", 0)})
    assert "turned off" in line(muted, 0)
    assert switches_line(trace) == ""
    assert switches_line(muted).endswith("filter 0 off. Otherwise it says negative 95.3%.")


@pytest.mark.parametrize(
    ("text", "doubt"),
    [("it is good", ""), ("it is the film", "stands out"), ("zzz yyy good", "does not know")],
)
def test_an_account_says_when_there_is_little_to_go_on(known_model, text, doubt):
    found = known_model.trace(text).account().doubt
    assert doubt in found
    assert bool(found) == bool(doubt)
