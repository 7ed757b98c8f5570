from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from tfvis.corpus.accuracy import class_scores, evaluate, interval
from tfvis.corpus.scored import score
from tfvis.errors import TfvisError
from tfvis.tables import OwnTexts, find_columns, read_table
from tfvis.text.labelled import THREE_WAY_SENTIMENT

AS_NAMED = {label: label for label in THREE_WAY_SENTIMENT}
CONTENT = b"id,text,label\na,it is not so good,0\nb,,1\nc,it is good,1\nd,zzz is good,0\n"


def scored_by(model):
    table = read_table(CONTENT, "mine.csv")
    return score(model, OwnTexts.of(table, find_columns(table)))


def test_known_answers_and_their_accuracy(known_model):
    scored = scored_by(known_model)
    assert scored.table["label"].tolist() == ["negative", "", "positive", "positive"]
    assert scored.unknown_share == 1 / 11
    result = evaluate(scored, {"0": "negative", "1": "positive"})
    assert result.mistakes().index.tolist() == [3]
    assert result.by_negation()["accuracy"].tolist() == [1, 0.5]
    assert result.majority == 2 / 3


def test_any_table_of_rows_gets_the_files_other_columns(known_model):
    rows = scored_by(known_model).identified(pd.DataFrame({"id": [7, 8]}, index=[2, 0]))
    assert rows.to_dict("list") == {"id": [7, 8], "file_id": ["c", "a"], "label": ["1", "0"]}


def test_copies_count_once_with_their_commonest_label(known_model):
    texts = ["Good", "good", " GOOD", "not so good"]
    own = OwnTexts.from_lists(texts, ["negative", "positive", "positive", "positive"])
    result = evaluate(score(known_model, own), AS_NAMED)
    assert (result.accuracy, len(result.rows), result.copies) == (0.5, 2, 2)
    assert "leaves out 2 row(s)" in result.notes[0]


def test_a_learned_text_counts_only_with_its_held_out_answer(known_model):
    own = OwnTexts.from_lists(["good", "so good", "very good"], ["positive"] * 3)
    first, second, _ = map(known_model.row_hash, own.texts)
    model = replace(
        known_model, seen=frozenset({first, second}), held_out={second: np.array([0.9, 0.1])}
    )
    result = evaluate(score(model, own), AS_NAMED)
    assert result.rows["label"].to_dict() == {1: "negative", 2: "positive"}
    assert (result.seen, result.held_out, result.rows["confidence"][1]) == (1, 1, 0.9)
    assert evaluate(score(model, own, "none"), AS_NAMED).rows.index.tolist() == [2]
    with pytest.raises(TfvisError, match="trained on them all"):
        evaluate(score(model, OwnTexts.from_lists(["good"], ["positive"])), AS_NAMED)


def test_a_file_with_two_classes_is_scored_between_them(random_model, texts):
    model = random_model("mccnn", "pointer", THREE_WAY_SENTIMENT, band=30)
    answers = model.predict(texts)
    assert set(answers["label"]) == {"neutral"}
    ends = np.where(answers["p_positive"] > answers["p_negative"], "positive", "negative").tolist()
    two = evaluate(score(model, OwnTexts.from_lists(texts, ends)), AS_NAMED)
    assert (two.accuracy, two.labels) == (1, ("negative", "positive"))
    assert "no neutral label" in two.notes[0]
    labels = ["neutral", "negative", *["positive"] * 5]
    three = evaluate(score(model, OwnTexts.from_lists(texts, labels)), AS_NAMED)
    assert (three.accuracy, three.notes) == (1 / 7, ())


def test_labels_are_written_as_people_spelled_them(known_model):
    model = replace(known_model, spellings={"positive": "Positive"})
    table = score(model, OwnTexts.from_lists(["good", "good"], ["POSITIVE", "So So"])).table
    assert table[["label", "true_label"]].to_numpy().tolist() == [
        ["Positive", "Positive"],
        ["Positive", "So So"],
    ]


@pytest.mark.parametrize(("right", "total"), [(0, 1), (7, 9), (300, 314), (50, 50)])
def test_the_interval_is_scipys(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert interval(np.arange(total) < right) == pytest.approx(tuple(expected), abs=1e-6)


def test_the_scores_of_each_class_are_scikit_learns():
    truth, answers = np.random.default_rng(0).choice(list("abc"), (2, 50))
    expected = np.transpose(precision_recall_fscore_support(truth, answers))
    scores = class_scores(truth, answers, "abc")
    np.testing.assert_allclose(scores[["precision", "recall", "f1", "texts"]], expected)
