"""What effects add up to: against one class, against the mean of the others, and along a scale."""

import numpy as np
import pandas as pd
import pytest

from tfvis import TfvisError
from tfvis.explain import account
from tfvis.text.labelled import THREE_WAY_SENTIMENT

FOUR = ("a", "b", "c", "d")


@pytest.mark.parametrize("architecture", ["dcnn", "mccnn"])
def test_versus_picks_the_class_to_compare_with(random_model, texts, architecture):
    trace = random_model(architecture, labels=FOUR).trace(texts[5])
    logits = np.log(trace.probabilities)
    for label, versus in [("a", "c"), ("d", "b")]:
        reasons = trace.reasons(label, versus)
        assert reasons["effect"].sum() == pytest.approx(logits[label] - logits[versus], abs=1e-3)
        assert (reasons["towards"] == np.where(reasons["effect"] >= 0, label, versus)).all()
    pd.testing.assert_frame_equal(trace.reasons("A", "C"), trace.reasons("a", "c"))
    with pytest.raises(TfvisError, match="being explained"):
        trace.reasons("a", "a")
    with pytest.raises(TfvisError, match="no label"):
        trace.reasons(versus="e")


def test_a_reason_against_the_label_names_the_class_that_its_filter_helps(random_model, texts):
    model = random_model("mccnn", labels=FOUR)
    weight = pd.DataFrame(model.network.output.weight, index=FOUR)
    against = model.reasons(texts).query("effect < 0")
    assert len(against)
    labels = model.predict(texts)["label"]
    for row in against.itertuples():
        assert row.towards == weight[row.filters[0][1]].drop(labels[row.row]).idxmax()


@pytest.mark.parametrize("band", [0.1, 1_000])
@pytest.mark.parametrize("architecture", ["dcnn", "mccnn"])
def test_on_one_scale_the_stronger_end_is_explained(random_model, texts, architecture, band):
    model = random_model(architecture, labels=THREE_WAY_SENTIMENT, band=band)
    for text in texts:
        trace = model.trace(text)
        score = float(np.diff(trace.record.logits[0, ::2])[0])
        assert trace.probabilities.idxmax() == "neutral" or abs(score) >= band
        for label in (None, "neutral"):
            assert trace.reasons(label)["effect"].sum() == pytest.approx(abs(score), abs=1e-3)
        assert trace.reasons("negative")["effect"].sum() == pytest.approx(-score, abs=1e-3)
        assert "neutral" not in set(trace.reasons()["towards"])
        assert trace.account().band == pytest.approx(band)
        against_neutral = trace.account("positive", "neutral")
        assert against_neutral.margin == pytest.approx(score / 2 - band / 2, abs=1e-3)
        assert against_neutral.band is None


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("it is the film", account.NOTHING_FIRED),
        ("good but bad", account.THEY_CANCEL),
        ("so so", account.TOO_WEAK),
        ("zzz zzz film", account.UNKNOWN_WORDS),
    ],
)
def test_a_neutral_answer_says_which_kind_it_is(random_model, text, doubt):
    model = random_model("mccnn", labels=THREE_WAY_SENTIMENT, band=1.0)
    network = model.network
    for name, parameter in network.named_parameters():
        if name != "neutral":
            parameter.zero_()
    for channel, (word, effect) in enumerate({"good": 3, "bad": -3, "so": 0.4}.items()):
        network.words.weight[model.vocabulary.encode([word]), channel] = 1
        network.conv1.banks[channel].weight[0, channel, 2] = 1
        network.output.weight[1, 2 * channel] = effect
    found = model.trace(text).account()
    assert (found.label, found.doubt) == ("neutral", doubt)


def test_the_table_of_many_texts_has_each_traces_reasons(any_model, texts):
    series = pd.Series([*texts, ""], index=list("hgfedcba"))
    table = any_model.reasons(series)
    assert set(table["row"]) <= set("hgfedcb")
    for row, text in series[:-1].items():
        reasons = any_model.trace(text).reasons()
        expected = reasons[reasons["tokens"].map(bool)].reset_index(drop=True)
        found = table[table["row"] == row].drop(columns="row").reset_index(drop=True)
        pd.testing.assert_frame_equal(found, expected, atol=1e-3)
    assert list(any_model.reasons([])) == ["row", *expected]


def test_the_last_layers_firings_add_up_to_the_reasons(any_model, texts):
    firings = any_model.firings(texts, list(any_model.network.convs)[-1])
    for row, text in enumerate(texts):
        reasons = any_model.trace(text).reasons().query("pattern != 'baseline'")
        found = firings.loc[firings["row"] == row, "effect"].sum()
        assert found == pytest.approx(reasons["effect"].sum(), abs=1e-3)


def test_tables_say_when_most_words_are_unknown(random_model):
    model, texts = random_model(), ["Das ist kein guter Film.", "the zzz film", "", "..."]
    for table in (model.predict(texts), model.explain(texts)):
        assert table["note"].map(bool).tolist() == [True, False, False, False]
