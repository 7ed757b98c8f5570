import pytest

from tfvis.errors import TfvisError
from tfvis.tables.label_mapping import (
    guess_mapping,
    labels_of,
    may_be_sentiment,
    renamed,
    written_mapping,
)
from tfvis.tables.own import OwnTexts
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT


@pytest.mark.parametrize(
    ("found", "negative", "positive"),
    [
        ("neg pos neutral", "neg", "pos"),
        ("0 1", "0", "1"),
        ("-1 0 1", "-1", "1"),
        ("1 2 3 4 5", "1 2", "4 5"),
        ("0.5 2 2.5 3.5 4.5 unsure", "0.5 2", "4.5"),
        ("1star 3stars 5stars", "1star", "5stars"),
        ("1/5 3/5 4/5", "1/5", "4/5"),
        ("1/10 5/10", "", ""),
        ("billing bug", "", ""),
        ("1 2 3", "", ""),
        ("1 5 10", "", ""),
    ],
)
def test_the_guess(found, negative, positive):
    expected = dict.fromkeys(negative.split(), "negative")
    expected |= dict.fromkeys(positive.split(), "positive")
    assert guess_mapping(found.split(), SENTIMENT) == expected


@pytest.mark.parametrize(
    ("found", "neutral"), [("-1 0 1", "0"), ("1 3 5", "3"), ("0 1", ""), ("neg neu pos", "neu")]
)
def test_what_is_neutral_for_a_model_that_can_say_so(found, neutral):
    mapping = guess_mapping(found.split(), THREE_WAY_SENTIMENT)
    assert list(mapping) == found.split()
    assert [name for name in mapping if mapping[name] == "neutral"] == neutral.split()


def test_numbers_are_sentiment_only_under_a_fitting_name_or_none():
    assert all(map(may_be_sentiment, ["Label", "star_rating", "column 2", "1"]))
    assert not any(map(may_be_sentiment, ["verified purchase", "is_spam", "priority"]))


def test_pairs_are_spelled_as_the_files_labels_are():
    assert written_mapping(["1", "up"], ["1.0=Bad", " UP =good"]) == {"1": "bad", "up": "good"}
    assert written_mapping(["4 stars", "1/5"], ["4=good"]) == {"4 stars": "good"}
    with pytest.raises(TfvisError, match="one of the file's labels"):
        written_mapping(["1", "up"], ["down=bad"])


def test_ranges_group_ratings_for_training_and_leave_out_the_rest():
    own = OwnTexts.from_lists(list("abcde"), ["0.7", "4", "5.5", "10", "spam"])
    grouped = renamed(own, written_mapping(labels_of(own), ["..4=low", "7..10=high"]))
    assert grouped.labels.tolist() == ["low", "low", "", "high", "spam"]
    assert "0.7, 4 as low, 10 as high, which leaves out 1 row(s)" in grouped.summary()
