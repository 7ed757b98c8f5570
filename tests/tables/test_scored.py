import pandas as pd

from tfvis.corpus.accuracy import evaluate
from tfvis.corpus.scored import score
from tfvis.tables.columns import find_columns
from tfvis.tables.opening import read_table
from tfvis.tables.own import OwnTexts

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
    assert result.by_group()["accuracy"].tolist() == [0.5, 1, 1, 0.5]
    assert result.majority == 2 / 3


def test_any_table_of_rows_gets_the_files_ids(known_model):
    rows = scored_by(known_model).identified(pd.DataFrame({"id": [7, 8, 9]}, index=[2, 0, 2]))
    assert rows.to_dict("list") == {"id": [7, 8, 9], "file_id": ["c", "a", "c"]}
