"""`sentiment-tf-mccnn` and its twin against their targets, through the public API."""

from functools import partial

import pandas as pd
import pytest

import tfvis
from tfvis.negation.scope import scope_sentences
from tfvis.negation.sweep import far_denial_sentences, sweep_sentences
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.sentiment import scorecard

NAME, TWIN = "sentiment-tf-mccnn", "sentiment-mccnn"


@pytest.fixture(scope="module")
def model():
    return tfvis.load(NAME)


def is_right(model, sentences):
    answers = model.predict(sentences["text"])
    return (answers["p_positive"] > answers["p_negative"]) == sentences["positive"]


def lead_reason(trace):
    reasons = trace.reasons()
    worded = reasons[reasons["tokens"].map(len) > 0]
    return worded.loc[worded["effect"].idxmax()]


def test_as_many_filters_matter_as_the_card_says(model, data_dir):
    """The filters are scaled, so their activations are their effects."""
    effects = model.activations([row.text for row in load_dataset("sst1", data_dir).dev[:1000]])
    recorded = model.metrics["readability"]["filters_that_matter"]
    assert ((effects >= 0.5).mean() >= 0.01).sum() == pytest.approx(recorded, abs=1)


def test_three_reasons_tell_nearly_all(model, data_dir):
    reasons = model.reasons([row.text for row in load_dataset("sst2", data_dir).dev])
    sizes = reasons["effect"].abs().groupby(reasons["row"])
    assert sizes.agg(lambda own: own.nlargest(3).sum() / own.sum()).mean() >= 0.9


@pytest.mark.parametrize("name", [NAME, TWIN])
def test_an_activation_is_an_effect(name):
    model, text = tfvis.load(name), "A dull start, and a wonderful ending."
    activations = model.activations([text]).iloc[0].to_numpy()
    strongest = int(activations.argmax())
    before, after = (
        model.trace(text, mute=mute).reasons("positive")["effect"].sum()
        for mute in ([], [("conv1", strongest)])
    )
    assert abs(before - after) == pytest.approx(activations[strongest], abs=1e-3)
    assert activations[strongest] > 1


def test_the_lead_reason_is_the_negator_and_its_adjective(model):
    traces = [model.trace(text) for text in sweep_sentences().query("negated")["text"][::7]]
    held = [
        {trace.tokens.index("not"), len(trace.tokens) - 2} == set(lead_reason(trace)["tokens"])
        for trace in traces
    ]
    assert pd.Series(held).mean() >= 0.9


def test_only_moving_taps_follow_scope(model):
    sentences = scope_sentences()
    moving, plain = (
        is_right(each, sentences).groupby(sentences["gap"]).mean()
        for each in (model, tfvis.load(TWIN))
    )
    assert moving.min() >= 0.95
    assert plain[6] <= 0.8


def test_a_denial_is_followed_for_up_to_fourteen_tokens(model):
    sentences = far_denial_sentences()
    denied = map(model.tokenizer.split, sentences.query("negated")["text"])
    assert {len(tokens) - tokens.index("n't") - 3 for tokens in denied} <= set(range(10, 15))
    right = is_right(model, sentences).groupby([sentences["negated"], sentences["good"]]).mean()
    assert right.min() >= 0.85


def test_the_scorecard_is_the_cards_and_beats_both_rivals_on_three_classes(model, data_dir):
    recorded = pd.DataFrame(model.metrics["scorecard"]).T
    ours = recorded["This model"]
    measured = scorecard.measures(partial(scorecard.answers, model), data_dir)
    assert measured == pytest.approx(ours.to_dict(), abs=0.3)
    recalls = recorded.filter(like="Mean recall", axis=0)
    assert recalls.idxmax(axis=1).tolist() == ["This model"] * 3
    assert ours.filter(like="Phone reviews (").item() >= 92
    assert ours.filter(like="with a slip").item() <= 2.5
    assert ours.filter(like="full stop").item() <= 5
    assert ours.filter(like="Negation and scope").item() >= 95


def test_questions_are_neutral(model, data_dir):
    answers = model.predict([row.text for row in load_dataset("trec", data_dir).test])
    assert (answers["label"] == "neutral").mean() >= 0.9


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("No complaints so far.", "positive"),
        ("It is without any charm.", "negative"),
        ("I can't recommend it enough.", "positive"),
        ("I can't recommend it.", "negative"),
        ("It was anything but boring.", "positive"),
        ("I wouldn't call it a good film.", "negative"),
        ("It isn&#39;t good.", "negative"),
        ("The characters are not, for one moment, boring.", "positive"),
        ("The parcel left the depot on Tuesday", "neutral"),
        ("Our stay could not have been better", "positive"),
        ("Our stay could have been better", "negative"),
        ("I expected a much better ending", "negative"),
        ("so dissapointing", "negative"),
        ("amaaazing", "positive"),
        ("🙏", "positive"),
        (":(", "negative"),
        ("👍🏽", "positive"),
        ("The ending 🤮", "negative"),
    ],
)
def test_what_people_type(model, text, label):
    assert model.predict([text])["label"].item() == label
