import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA
from sklearn.metrics import balanced_accuracy_score

from tfvis.research.sentiment import scorecard
from tfvis.research.training.real_captures import commonest_patterns
from tfvis.text.labelled import Labelled

SCORES = {"awful": [3, 1, -3], "meh": [0.2, 1, -0.2], "okay": [-0.2, 1, 0.2], "okay.": [1, 0, -1]}


def system(texts):
    return np.array([SCORES.get(text, [-3, 1, 3]) for text in texts])


def test_mean_recall_is_balanced_accuracy():
    texts, labels = ["awful", "meh", "meh", "okay", "lovely", "awful"], [0, 0, 0, 1, 2, 2]
    expected = 100 * balanced_accuracy_score(labels, system(texts).argmax(1))
    rows = list(map(Labelled, texts, labels))
    assert scorecard.mean_recall(system, rows) == pytest.approx(expected)


def test_a_neutral_answer_is_judged_by_its_stronger_end():
    rows = [Labelled("meh", 0), Labelled("okay", 2), Labelled("okay", 0), Labelled("lovely", 2)]
    assert scorecard.side_accuracy(system, rows) == 75


def test_a_texts_own_ending_is_taken_off_before_the_stop_is_added():
    assert scorecard.stop_flips(system, ["okay!", "okay.", "okay", "lovely."]) == 750


@given(st.lists(st.text("abc", min_size=1, max_size=9), min_size=1), st.integers())
def test_only_long_words_slip_and_by_one_edit_at_most(words, seed):
    slipped = scorecard.with_slips(" ".join(words), random.Random(seed)).split()
    for word, typed in zip(words, slipped, strict=True):
        assert OSA.distance(word, typed) <= (len(word) >= 5)


def test_a_capture_counts_under_its_commoner_word():
    pairs = [("not", "good"), ("not", "bad"), ("fine", "but"), ("not", "fine"), ("dull", "but")]
    assert commonest_patterns(pairs) == {"not …": 3, "… but": 2}
