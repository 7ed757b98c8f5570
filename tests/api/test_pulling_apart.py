"""`known_model`'s filter 0 points one tap from "not" at "good", up to four tokens further on."""

import pytest

from tfvis import TfvisError
from tfvis.negation import joint_table, opening_pair, pull_apart, summary

FILLERS = ["so very", "so", " so ", "", "so so so so so so so so so"]


def test_a_tap_follows_as_far_as_it_reaches(known_model):
    rows = pull_apart(known_model, "it is not good", 2, 3, FILLERS)
    assert [row.gap for row in rows] == [0, 1, 2, 9]
    assert [
        row.trace.view(None, 0, row.position).taps["location"][4] for row in rows[:3]
    ] == pytest.approx([3, 4, 5], abs=0.3)
    assert summary(rows, "negative") == (
        "Filter 0 reads both words in 3 of 4 rows, up to a gap of 2, with a tap that moves to "
        "follow. The model fails in 1 of 4 rows: it should say negative."
    )


def test_a_tap_that_crosses_one_gap_is_not_said_to_follow(known_model):
    rows = pull_apart(known_model, "it is not good", 2, 3, ["so"])
    assert summary(rows) == "Filter 0 reads both words in 2 of 2 rows, up to a gap of 1."


def test_nothing_follows_with_dynamic_offsets_off_or_the_filter_off(known_model):
    rows = pull_apart(known_model, "not good", 0, 1, ["so"], offsets="static")
    assert [row.pair.together for row in rows] == [True, False]
    rows = pull_apart(known_model, "not good", 0, 1, ["so"], mute=[("conv1", 0)])
    assert summary(rows) == "These words do not act together at any gap."


@pytest.mark.parametrize(
    ("text", "words", "filler", "filled"),
    [
        ("It isn't good!", (2, 3), ", in fact,", "It isn't, in fact, good!"),
        ("not, so good", (0, 3), ", in fact,", "not, in fact, so good"),
        ("good good good", (2, 1), "good", "good good good good"),
        ("👍👎", (0, 1), "so", "👍 so 👎"),
    ],
)
def test_a_filler_goes_after_the_first_word(known_model, text, words, filler, filled):
    bare, row = pull_apart(known_model, text, *words, [filler])
    assert row.text == filled
    assert row.pair.first == min(words)
    assert row.pair.second - max(words) == len(row.trace.tokens) - len(bare.trace.tokens)


def test_the_twins_effects_count_towards_the_same_class(known_model, random_model):
    twin, rows = random_model("mccnn"), pull_apart(known_model, "it is not good", 2, 3, ["so"])
    links = [twin.trace(row.text).link(2, 3 + row.gap, "negative") for row in rows]
    joints = joint_table(rows, twin)["joint"].tolist()
    assert joints[2:] == pytest.approx([link["joint"].sum() for link in links], abs=1e-4)


@pytest.mark.parametrize("fillers", [list("abcdefghi"), ["so " * 100]])
def test_too_many_or_too_long_fillers_are_refused(known_model, fillers):
    with pytest.raises(TfvisError, match="limit"):
        pull_apart(known_model, "not good", 0, 1, fillers)


@pytest.mark.parametrize(
    ("text", "words"),
    [("it is not so good", (2, 4)), ("not good", (0, 1)), ("good , very good", None), ("it", None)],
)
def test_a_page_opens_only_on_words_that_act_together(known_model, text, words):
    pair = opening_pair(known_model.trace(text))
    assert (pair and (pair.first, pair.second)) == words
