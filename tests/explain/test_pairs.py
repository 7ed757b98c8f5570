"""Two words: their joint effect, the filters that link them, and skip captures."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import tfvis

TEXT = "it is not very so good"
WORDS = st.lists(st.sampled_from("the film is not very so good bad but it".split()), min_size=2)


def four_versions(model, text, first, second):
    """With both words, the first alone, the second alone and neither."""
    tokens = model.trace(text).read_as
    return [
        " ".join("qqxqqxq" if index in unknown else token for index, token in enumerate(tokens))
        for unknown in ([], [second], [first], [first, second])
    ]


def joint_effect(model, text, first, second, label):
    """From `predict` alone."""
    chances = model.predict(four_versions(model, text, first, second))
    log_odds = np.log(chances["p_positive"] / chances["p_negative"])
    return float(log_odds @ [1, -1, -1, 1]) * (1 if label == "positive" else -1)


@given(
    seed=st.integers(0, 1_000),
    architecture=st.sampled_from(["dcnn", "mccnn"]),
    predictor=st.sampled_from(["conv", "pointer"]),
    words=WORDS,
)
def test_the_parts_add_up_and_a_reader_has_a_tap_on_each_word(
    random_model, seed, architecture, predictor, words
):
    torch.manual_seed(seed)
    model, text = random_model(architecture, predictor), " ".join(words)
    first, second = sorted(torch.randperm(len(words))[:2].tolist())
    trace = model.trace(text)
    link = trace.link(first, second, "positive")
    expected = joint_effect(model, text, first, second, "positive")
    assert link["joint"].sum() == pytest.approx(expected, abs=1e-3)
    parts = link.iloc[:-1]
    assert sorted(parts["filter"]) == list(range(6))
    assert link["filter"].isna().iloc[-1]
    assert parts["joint"].abs().is_monotonic_decreasing
    for row in parts[parts["reads_both"]].itertuples():
        locations = trace.view("conv1", row.filter, row.position).taps["location"]
        assert all((locations - word).abs().min() <= 0.5 for word in (first, second))


def test_a_one_layer_filters_part_is_its_weight_times_its_joint_activation(random_model):
    model = random_model("mccnn")
    activations = model.activations(four_versions(model, TEXT, 2, 5)).to_numpy()
    weights = model.network.output.weight.diff(dim=0)[0].numpy()
    link = model.trace(TEXT).link(5, 2, "positive").dropna().sort_values("filter")
    np.testing.assert_allclose(link["joint"], [1, -1, -1, 1] @ activations * weights, atol=1e-4)


def test_on_a_scale_every_pass_keeps_the_whole_texts_side(random_model):
    model = random_model("mccnn", labels=("negative", "neutral", "positive"), band=50.0)
    for first in range(5):
        trace = model.trace(TEXT)
        side = max(("negative", "positive"), key=trace.probabilities.get)
        expected = joint_effect(model, TEXT, first, 5, side)
        assert trace.link(first, 5)["joint"].sum() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("padding", [0, 200])
def test_a_filter_that_fires_only_on_both_words_makes_a_capture(known_model, padding):
    text = "it is the film . " * padding + TEXT + " . it is the film" * padding
    trace, first, second = known_model.trace(text), 5 * padding + 2, 5 * padding + 5
    lead, link = trace.reasons().iloc[0], trace.link(first, second).iloc[0]
    assert (lead["pattern"], lead["skip"]) == ("not … good", True)
    assert lead["joint"] == pytest.approx(
        joint_effect(known_model, text, first, second, "negative")
    )
    assert link[["filter", "reads_both", "moved"]].tolist() == [0, True, True]
    assert link["joint"] == pytest.approx(lead["joint"])
    assert "Filter 0 reads both" in trace.pair(first, second).verdict


def test_a_tap_that_fetches_a_word_to_silence_its_filter_is_a_capture(known_model):
    conv = known_model.network.conv1.banks[0]
    negator, good = known_model.vocabulary.encode(["not", "good"])
    conv.weight[0], conv.bias[0] = 0, 0
    conv.weight[0, good, 3], conv.weight[0, negator, 0] = 1, -5
    conv.predictor.keys[0, 0, negator] = 4
    trace = known_model.trace("not very so very good")
    assert trace.taps().query("filter == 0")["activation"].max() == 0
    pair = trace.pair(0, 4)
    assert (pair.skip, pair.filter) == (True, 0)


def test_words_that_compete_for_a_filters_maximum_are_no_capture(known_model):
    trace = known_model.trace("good , so good")
    link, pair = trace.link(0, 3), trace.pair(0, 3)
    assert link["joint"].sum() == pytest.approx(-2)
    assert not link["reads_both"].any()
    assert not pair.together and not pair.skip
    assert "compete" in pair.verdict


def test_words_with_nothing_at_stake_do_not_act_together(known_model):
    pair = known_model.trace(TEXT).pair(0, 3)
    assert (pair.together, pair.filter) == (False, None)
    assert "“it” and “very” do not act together" in pair.verdict


def test_a_link_follows_the_switches(known_model):
    for settings in ({"offsets": "static"}, {"mute": [("conv1", 0)]}):
        assert not known_model.trace(TEXT, **settings).pair(2, 5).together


def test_a_tap_that_only_reaches_a_second_word_does_not_name_it(known_model):
    """With no bias, the filter scores each word by itself, and the two merely add up."""
    conv, (negator,) = known_model.network.conv1.banks[0], known_model.vocabulary.encode(["not"])
    conv.bias[0], conv.weight[0, negator, 3] = 0, 2.5
    trace = known_model.trace(TEXT)
    assert "not … good" in set(trace.captures()["pattern"])
    assert abs(joint_effect(known_model, TEXT, 2, 5, "negative")) < 0.5
    reasons = trace.reasons()
    assert reasons["pattern"][0] == "not"
    assert not reasons["skip"].any()


@pytest.mark.parametrize("tokens", [(0, 6), (-1, 2), (1, 1), (1.0, 2), ("not", "good")])
def test_what_is_not_two_tokens_is_refused(known_model, tokens):
    with pytest.raises(tfvis.TfvisError, match=r"numbered 0 to 5|two different"):
        known_model.trace(TEXT).link(*tokens)


@pytest.mark.parametrize("name", ["sentiment-tf-mccnn", "sst2-tf-dcnn"])
def test_a_reasons_skip_is_the_links_verdict_on_real_sentences(data_dir, name):
    from tfvis.research.datasets import load_dataset

    model = tfvis.load(name)
    texts = [row.text for row in load_dataset("sst2", data_dir).dev]
    reasons = model.reasons(texts)
    gapped = reasons[reasons["pattern"].str.contains(" … ")]
    assert gapped["skip"].any()
    assert not reasons.drop(gapped.index)["skip"].any()
    for reason in gapped.head(20).itertuples():
        text = texts[reason.row]
        assert joint_effect(model, text, *reason.tokens, reason.towards) >= 0.499
        assert model.trace(text).pair(*reason.tokens).skip == reason.skip
