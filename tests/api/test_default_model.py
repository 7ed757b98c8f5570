"""`sentiment-tf-mccnn` and its twin against their targets, through the public API."""

import pandas as pd
import pytest

import tfvis
from tfvis.research import measure, probes
from tfvis.research.datasets import load_dataset

NAME, TWIN = "sentiment-tf-mccnn", "sentiment-mccnn"


@pytest.fixture(scope="module")
def model():
    return tfvis.load(NAME)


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


def test_the_lead_reason_holds_the_negator_and_its_adjective(model):
    held = []
    for text in probes.negation_sentences(gaps=[2, 3, 4, 6]).query("negated")["text"][::7]:
        trace = model.trace(text)
        reasons = trace.reasons()
        lead = reasons["tokens"][reasons["effect"].idxmax()]
        held.append({trace.tokens.index("not"), len(trace.tokens) - 2} <= set(lead))
    assert pd.Series(held).mean() >= 0.85


def test_only_moving_taps_follow_scope(model):
    sentences = probes.scope_sentences()
    moving, plain = (
        probes.is_right(each, sentences).groupby(sentences["gap"]).mean()
        for each in (model, tfvis.load(TWIN))
    )
    assert moving.min() >= 0.98
    assert plain[6] <= 0.8


def test_the_scorecard_is_the_cards_and_beats_both_rivals_on_three_classes(model, data_dir):
    recorded = pd.DataFrame(model.metrics["scorecard"]).T
    ours = recorded["This model"]
    measured = measure.scorecard(measure.as_system(model), data_dir)
    assert measured == pytest.approx(ours.to_dict(), abs=0.3)
    assert set(recorded.filter(like="Mean recall", axis=0).idxmax(axis=1)) == {"This model"}
    assert ours["SST-2 test"] - ours.filter(like="with a slip").item() <= 3
    assert ours.filter(like="Phone reviews").item() >= 92


def test_questions_are_neutral(model, data_dir):
    answers = model.predict([row.text for row in load_dataset("trec", data_dir).test])
    assert (answers["label"] == "neutral").mean() >= 0.9


def test_saying_who_someone_is_stays_neutral_on_terms_that_no_rule_lists(model):
    assert (model.predict(probes.people_sentences())["label"] == "neutral").mean() >= 0.9


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Not bad at all!", "positive"),
        ("I couldn't be happier", "positive"),
        ("Flight cancelled again, no refund 😡", "negative"),
        ("I am deaf", "neutral"),
        ("Setup was hassle-free", "positive"),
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
