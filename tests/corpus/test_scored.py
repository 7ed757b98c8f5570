from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

import tfvis
from tfvis.corpus.accuracy import class_scores, evaluate, interval
from tfvis.corpus.scored import Scored
from tfvis.errors import TfvisError
from tfvis.tables import Rows, read_table
from tfvis.text.labelled import THREE_WAY_SENTIMENT

CONTENT = b"id,text,label\na,it is not so good,0\nb,,1\nc,it is good,1\nd,zzz is good,0\n"


def score(model, rows, offsets="all"):
    return Scored.of(model, rows, offsets=offsets, explain=False)


def scored_by(model):
    table = read_table(CONTENT, "mine.csv")
    return score(model, Rows.of(table))


def test_known_answers_and_their_accuracy(known_model):
    scored = scored_by(known_model)
    assert scored.table["label"].tolist() == ["negative", "", "positive", "positive"]
    assert scored.unknown_share == 1 / 11
    result = evaluate(scored)
    assert result.mistakes().index.tolist() == [3]
    assert result.by_negation()["accuracy"].tolist() == [1, 0.5]
    assert result.majority == 2 / 3


def test_a_files_own_columns_keep_their_cells_and_corrections_come_last():
    table = read_table(b"note,text,read_as\na,a terible film,b\nc,qqq zzz xxx vvv,d\n", "mine.csv")
    found = score(tfvis.load("sentiment-tf-mccnn"), Rows.of(table, ["text"], "")).table
    assert [*found][-5:] == ["problem", "note", "file_note", "file_read_as", "read_as"]
    assert found["file_read_as"].tolist() == ["b", "d"]


def test_copies_count_once_with_their_commonest_label(known_model):
    texts = ["Good", "good", " GOOD", "not so good"]
    own = Rows.from_lists(texts, ["negative", "positive", "positive", "positive"])
    result = evaluate(score(known_model, own))
    assert (result.accuracy, len(result.rows), result.copies) == (0.5, 2, 2)
    assert "leaves out 2 row(s)" in result.notes[0]


def test_texts_that_the_model_reads_alike_are_copies(known_model):
    model = replace(known_model, tokenizer=known_model.tokenizer.ignoring("very so"))
    texts = ["good 4711", "good 815", "goood zzz very so", "good"]
    result = evaluate(score(model, Rows.from_lists(texts, ["positive"] * 4)))
    assert result.rows.index.tolist() == [0, 3]


def test_an_older_checkpoints_held_out_text_does_not_count_if_it_learned_a_copy(known_model):
    texts = ["good very so", "good", "bad very so", "bad"]
    hashes, answer = [*map(known_model.row_hash, texts)], np.array([0.9, 0.1])
    model = replace(
        known_model,
        tokenizer=known_model.tokenizer.ignoring("very so"),
        seen=frozenset(hashes),
        held_out=dict.fromkeys(hashes[1:], answer),
    )
    result = evaluate(score(model, Rows.from_lists(texts, ["positive"] * 4)))
    assert result.rows["label"].to_dict() == {2: "negative"}


def test_a_learned_text_counts_only_with_its_held_out_answer(known_model):
    own = Rows.from_lists(["good", "so good", "very good"], ["positive"] * 3)
    first, second, _ = map(known_model.row_hash, own.texts)
    model = replace(
        known_model, seen=frozenset({first, second}), held_out={second: np.array([0.9, 0.1])}
    )
    result = evaluate(score(model, own))
    assert result.rows["label"].to_dict() == {1: "negative", 2: "positive"}
    assert (result.seen, result.held_out, result.rows["confidence"][1]) == (1, 1, 0.9)
    assert evaluate(score(model, own, "none")).rows.index.tolist() == [2]
    with pytest.raises(TfvisError, match="trained on them all"):
        evaluate(score(model, Rows.from_lists(["good"], ["positive"])))


def test_a_file_with_two_classes_is_scored_between_them(random_model, texts):
    model = random_model("mccnn", "pointer", THREE_WAY_SENTIMENT, band=30)
    answers = model.predict(texts)
    assert set(answers["label"]) == {"neutral"}
    ends = np.where(answers["p_positive"] > answers["p_negative"], "positive", "negative").tolist()
    two = evaluate(score(model, Rows.from_lists(texts, ends)))
    assert (two.accuracy, two.labels) == (1, ("negative", "positive"))
    assert "no neutral label" in two.notes[0]
    labels = ["neutral", "negative", *["positive"] * 5]
    three = evaluate(score(model, Rows.from_lists(texts, labels)))
    assert (three.accuracy, three.notes) == (1 / 7, ())


def test_labels_are_written_as_people_spelled_them(known_model):
    model = replace(known_model, spellings={"positive": "Positive"})
    table = score(model, Rows.from_lists(["good", "good"], ["POSITIVE", "So So"])).table
    assert table[["label", "true_label"]].to_numpy().tolist() == [
        ["Positive", "Positive"],
        ["Positive", "So So"],
    ]


def test_the_interval_is_wilsons():
    assert interval(np.arange(263) < 81) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_scores_of_each_class_are_scikit_learns():
    truth, answers = np.random.default_rng(0).choice(list("abc"), (2, 50))
    expected = np.transpose(precision_recall_fscore_support(truth, answers))
    scores = class_scores(truth, answers, "abc")
    np.testing.assert_allclose(scores[["precision", "recall", "f1", "texts"]], expected)
