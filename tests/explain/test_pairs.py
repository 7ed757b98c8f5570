"""A reason names two words across a gap only if the answer needs both."""

import numpy as np
import pytest

import tfvis
from tfvis.explain.pairs import REAL_JOINT_EFFECT

TEXT = "it is not very so good"


def joint_effect(model, text, first, second, label):
    """From `predict` alone, on the text with a word that no vocabulary holds."""
    tokens = model.trace(text).read_as
    versions = [
        " ".join("qqxqqxq" if index in unknown else token for index, token in enumerate(tokens))
        for unknown in ([], [second], [first], [first, second])
    ]
    chances = model.predict(versions)
    log_odds = np.log(chances["p_positive"] / chances["p_negative"])
    return float(log_odds @ [1, -1, -1, 1]) * (1 if label == "positive" else -1)


def test_a_filter_that_fires_only_on_both_words_makes_a_capture(known_model):
    trace = known_model.trace(TEXT)
    lead = trace.reasons().iloc[0]
    assert (lead["pattern"], lead["skip"]) == ("not … good", True)
    assert lead["joint"] == pytest.approx(joint_effect(known_model, TEXT, 2, 5, "negative"))
    test = trace.pair_test(trace.ledger[0])
    assert test["label"].tolist()[::2] == ["negative", "positive"]
    assert test["margin"] @ [1, -1, -1, 1] == pytest.approx(lead["joint"])


def test_a_pair_deep_in_a_long_text_is_tested_on_its_excerpt(known_model):
    text = "it is the film . " * 200 + TEXT + " . it is the film" * 200
    trace = known_model.trace(text)
    lead = trace.reasons().iloc[0]
    assert (lead["pattern"], lead["skip"]) == ("not … good", True)
    assert lead["joint"] == pytest.approx(joint_effect(known_model, text, 1_002, 1_005, "negative"))
    assert trace.pair_test(trace.ledger[0])["margin"][0] == pytest.approx(trace.margin)


def test_a_tap_that_only_reaches_a_second_word_does_not_name_it(known_model):
    """With no bias, the filter scores each word by itself, and the two merely add up."""
    conv, (negator,) = known_model.network.conv1.banks[0], known_model.vocabulary.encode(["not"])
    conv.bias[0], conv.weight[0, negator, 3] = 0, 2.5
    trace = known_model.trace(TEXT)
    assert "not … good" in set(trace.captures()["pattern"])
    assert abs(joint_effect(known_model, TEXT, 2, 5, "negative")) < REAL_JOINT_EFFECT
    reasons = trace.reasons()
    assert reasons["pattern"][0] == "not"
    assert not reasons["skip"].any()


def test_on_real_sentences_every_gap_that_is_named_is_needed(data_dir):
    from tfvis.research.datasets.readers import load_dataset

    model = tfvis.load("sentiment-tf-mccnn")
    texts = [row.text for row in load_dataset("sst2", data_dir).dev]
    reasons = model.reasons(texts)
    gapped = reasons[reasons["pattern"].str.contains(" … ")]
    assert gapped["skip"].sum() >= 5
    assert not reasons.drop(gapped.index)["skip"].any()
    for reason in gapped.head(30).itertuples():
        joint = joint_effect(model, texts[reason.row], *reason.tokens, reason.towards)
        assert joint >= REAL_JOINT_EFFECT - 1e-3
