"""Patterns, captures, a filter's sentences and two models, against one trace at a time."""

import random
from dataclasses import replace
from math import comb

import numpy as np
import pandas as pd
import pytest

import tfvis
from tfvis.corpus.comparison import Comparison
from tfvis.corpus.phrases import repeated_phrase
from tfvis.model import CHUNK
from tfvis.text.labelled import THREE_WAY_SENTIMENT

WORDS = "the film is not very so good bad but it".split()


@pytest.fixture
def many():
    chance = random.Random(1)
    return list(dict.fromkeys(" ".join(chance.choices(WORDS, k=7)) for _ in range(80)))


def test_patterns_and_captures_of_a_model_with_set_weights(known_model):
    texts = pd.Series(["it is not so good", None, "it is GOOD", "zzz is good"], [*"abbc"])
    found = tfvis.explore(known_model, texts)
    assert found.patterns().round(2).to_numpy().tolist() == [
        ["positive", "good", 6, 3],
        ["negative", "not … good", 5, 1],
    ]
    assert sorted(found.uses("Good").index) == [*"abc"]
    captures = found.captures(twin=known_model)
    assert captures[["pattern", "tokens", "twin_label"]].to_dict("index") == {
        "a": {"pattern": "not … good", "tokens": (2, 4), "twin_label": "negative"}
    }
    assert found.answers()["main_reason"].tolist() == ["not … good", "", "good", "good"]


def test_shuffling_is_seeded_and_a_text_with_no_pair_makes_no_capture(known_model):
    found, again = (tfvis.explore(known_model, ["it is not so very good"] * 40) for _ in range(2))
    assert 0 < found.shuffled_captures() == again.shuffled_captures() < len(found.captures()) == 40
    nothing = tfvis.explore(known_model, ["it is so", ""])
    assert (len(nothing.captures(known_model)), nothing.shuffled_captures()) == (0, 0)


def test_a_pattern_is_the_sum_of_its_reasons_and_a_main_reason_backs_the_answer(any_model, texts):
    found, expected, main = tfvis.explore(any_model, texts), {}, []
    for text in texts:
        reasons = [each for each in any_model.trace(text).reasons().itertuples() if each.tokens]
        for reason in reasons:
            key = reason.towards, reason.pattern
            expected[key] = expected.get(key, 0) + abs(reason.effect)
        main.append(next((reason.pattern for reason in reasons if reason.effect > 0), ""))
    patterns = found.patterns().set_index(["label", "pattern"])["effect"]
    assert patterns.to_dict() == pytest.approx(expected, abs=1e-3)
    assert found.answers()["main_reason"].tolist() == main
    explained = any_model.explain(found.rows.texts)
    pd.testing.assert_frame_equal(found.predictions[explained.columns], explained, atol=1e-4)


def test_rows_past_the_first_chunk_keep_their_reasons(known_model):
    answers = tfvis.explore(known_model, ["it"] * CHUNK + ["", "not so good"]).answers()
    assert answers["main_reason"][answers["main_reason"] != ""].to_dict() == {
        CHUNK + 1: "not … good"
    }


def test_a_filters_sentences_are_its_strongest_and_some_from_its_middle(any_model, many):
    found, layer = tfvis.explore(any_model, many + many), list(any_model.network.convs)[-1]
    peaks = any_model.activations(many, layer)
    index = int((peaks / peaks.max()).std().idxmax())
    table, peaks = found.filter_sentences(layer, index, count=4), peaks[index]
    top, middle = (table[table["part"] == part] for part in ("top", "middle"))
    assert top["activation"].tolist() == pytest.approx(peaks.nlargest(4).tolist(), abs=1e-4)
    assert len(middle) == 4
    assert (middle["activation"] / peaks.max()).between(1 / 3, 2 / 3).all()
    assert table["text"].is_unique
    for row in table.itertuples():
        assert row.pattern == any_model.trace(row.text).view(layer, index).pattern
    with pytest.raises(tfvis.TfvisError, match="filters 0 to 5"):
        found.filter_sentences(layer, 6)


def test_a_silent_filter_has_no_sentences(known_model):
    assert tfvis.explore(known_model, ["it is good"]).filter_sentences("conv1", 4).empty


@pytest.mark.parametrize(
    ("ending", "word", "phrase"),
    [
        ("-- Sent from my Pebble, Acme desk 4.", "pebble", "Sent from my Pebble, Acme desk 4"),
        ("Don't print this e-mail", "print", "Don't print this e-mail"),
        ("refund", "refund", None),
    ],
)
def test_a_pattern_grows_to_the_whole_repeated_phrase(known_model, many, ending, word, phrase):
    texts = [f"{text}{' please' * (n % 5 < 2)} {ending}" for n, text in enumerate(many[:30])]
    typed = map(known_model.read, [*texts, *(f"{text} {word} now" for text in many[30:38])])
    assert repeated_phrase([(each, [each.tokens.index(word)]) for each in typed]) == phrase


def test_two_models_disagree_where_their_predictions_do(random_model, many):
    first, second = random_model("mccnn"), replace(random_model("mccnn"), name="second")
    truth = np.array(["negative", "positive"] * 40)[: len(many)]
    ours, theirs = (each.predict(many)["label"] for each in (first, second))
    comparison = tfvis.explore(first, many, truth).compare(second)
    assert comparison.rows.index.tolist() == np.flatnonzero(ours != theirs).tolist() != []
    assert comparison.accuracies == ((ours == truth).mean(), (theirs == truth).mean())
    won, lost = comparison.wins
    assert won + lost == len(comparison.rows)
    assert won - lost == (ours == truth).sum() - (theirs == truth).sum()


@pytest.mark.parametrize(("won", "lost"), [(0, 0), (3, 3), (5, 0), (6, 0), (4, 15)])
def test_mcnemars_test_is_exact(won, lost):
    pairs = [(True, False)] * won + [(False, True)] * lost + [(True, True)]
    counted = pd.DataFrame(pairs, columns=["right", "other_right"])
    comparison = Comparison("a", "b", 0, pd.DataFrame(), counted, pd.DataFrame(), ())
    tail = sum(comb(won + lost, k) for k in range(min(won, lost) + 1)) / 2 ** (won + lost)
    assert comparison.p_value == pytest.approx(min(1, 2 * tail))
    assert ("unlikely to be chance" in comparison.summary()[-1]) == (2 * tail < 0.05)


def test_three_classes_are_compared_with_two_on_those_two(random_model, many):
    three = random_model("mccnn", labels=THREE_WAY_SENTIMENT, band=50)
    two, truth = random_model("mccnn"), (THREE_WAY_SENTIMENT * 30)[: len(many)]
    assert set(three.predict(many)["label"]) == {"neutral"}
    for first, second in ((three, two), (two, three)):
        comparison = tfvis.explore(first, many, truth).compare(second)
        assert "neutral" not in {*comparison.rows["label"], *comparison.rows["other_label"]}
        assert len(comparison.counted) == len(many) - truth.count("neutral")
        assert "can answer neutral" in comparison.notes[0]
    with pytest.raises(tfvis.TfvisError, match="two labels in common"):
        tfvis.explore(two, many).compare(random_model("mccnn", labels=("bug", "praise")))


def test_two_models_with_a_band_are_paired_along_its_scale(random_model, many):
    model = random_model("mccnn", labels=THREE_WAY_SENTIMENT, band=1.0)
    renamed = replace(model, name="mine", labels=("poor", "so-so", "fine"))
    comparison = tfvis.explore(renamed, many).compare(model)
    assert (comparison.texts, len(comparison.rows), comparison.notes) == (len(many), 0, ())


def test_only_rows_that_neither_model_had_learned_count(random_model, many):
    model = random_model("mccnn")
    hashes = [model.row_hash(text) for text in many]
    sure = {each: np.array([0.0, 1.0]) for each in hashes[:10]}
    first = replace(model, seen=frozenset(hashes[:30]), held_out=sure)
    second = replace(model, seen=frozenset(hashes[5:]))
    comparison = tfvis.explore(first, many, ["positive"] * len(many)).compare(second)
    assert comparison.counted["right"].to_dict() == dict.fromkeys(range(5), True)
    assert comparison.rows.empty and comparison.patterns.empty


def test_an_ignored_word_is_a_pattern_that_went(known_model):
    deaf = replace(known_model, tokenizer=known_model.tokenizer.ignoring(["not"]))
    changed = tfvis.explore(deaf, ["it is not so good"]).compare(known_model).patterns
    assert changed[["change", "pattern"]].to_numpy().tolist() == [["went", "not … good"]]


def test_a_shipped_model_is_compared_with_its_twin():
    found = tfvis.explore(tfvis.load("sst2-tf-mccnn"), ["Not so good."])
    assert found.compare().other_name == "sst2-mccnn"
